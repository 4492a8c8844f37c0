import { expect } from 'vitest';
import { states } from '../helpers/cli';
import { daysAgo } from '../helpers/repo';
import { backlog, eventually, item, obsidian, test } from './helpers';

const CONFIG = '.obsx/config.json';

async function enter(app, name, text) {
  await app.dialog.getByLabel(name).fill(text);
  await app.page.keyboard.press('Tab');
}

test.for([
  ['from their definitions', true],
  ['as before Obsidian 1.13', false],
])('settings drawn %s reach the panel and the command line', async ([, isDeclarative]) => {
  const { vault } = backlog(() => ({
    a: item('A', { last_verified_at: daysAgo(10) }),
    b: item('B', { status: 'released' }),
  }));
  const app = await obsidian(vault);
  await app.call('openSettings', isDeclarative);
  await eventually(() => app.dialog.getByLabel('Repos').inputValue()).toBe('erp = ../erp');
  await enter(app, 'Age limit in days', '14');
  await enter(app, 'More words for done', 'released, live');
  await app.dialog.locator('.setting-item', { hasText: 'Require verified' }).getByRole('checkbox').check();

  await eventually(() => JSON.parse(vault.read(CONFIG))).toEqual({
    repos: { erp: '../erp' },
    maxAgeDays: 14,
    statuses: { done: ['released', 'live'] },
    requireVerifiedEvidence: true,
  });
  expect(await states(vault)).toEqual({ A: 'fresh', B: 'unproven' });
  await eventually(() => app.rows()).toEqual(['Backlog/b.md']);
  expect(await app.status.textContent()).toBe('1 warning');
});

test('a value is kept when the settings are closed while it is being typed', async () => {
  const { vault } = backlog(() => ({ a: item('A') }));
  const app = await obsidian(vault);
  await app.call('openSettings');
  await app.dialog.getByLabel('Generated files').pressSequentially('dist/**');
  await app.page.keyboard.press('Escape');
  await eventually(() => JSON.parse(vault.read(CONFIG)).generated).toEqual(['dist/**']);
});

test('a bad value is explained and not saved; a broken file is reported, never replaced', async () => {
  const { vault } = backlog(() => ({ a: item('A') }));
  const before = vault.read(CONFIG);
  const app = await obsidian(vault);
  await app.call('openSettings');
  await eventually(() => app.dialog.getByLabel('Age limit in days').inputValue()).toBe('7');
  await enter(app, 'Age limit in days', 'soon');
  await app.sees('maxAgeDays must be a number above 0');
  await enter(app, 'Repos', '../erp');
  await app.sees('"../erp" needs a name and a folder');
  expect(vault.read(CONFIG)).toBe(before);

  vault.configure({ maxAge: 3 });
  await eventually(() => app.status.textContent()).toBe('Not checked');
  expect(await app.panel.textContent()).toContain('unknown key "maxAge"');
  await enter(app, 'Age limit in days', '3');
  await app.dialog.getByText('unknown key "maxAge"').waitFor();
  expect(vault.read(CONFIG)).toBe('{"maxAge":3}');

  vault.write({ [CONFIG]: before });
  await eventually(() => app.status.textContent()).toBe('Fresh');
});
