import { statSync, utimesSync } from 'node:fs';
import { expect } from 'vitest';
import { states } from '../helpers/cli';
import { daysAgo } from '../helpers/repo';
import { backlog, eventually, item, obsidian, test } from './helpers';

const PATH = 'Backlog/a.md';
const old = { last_verified_at: daysAgo(30) };

test('a double-click writes one note, though the next row has slid under the pointer', async () => {
  const done = (id) => item(id, { status: 'done' });
  const { vault } = backlog(() => ({ a: done('A'), b: done('B'), c: done('C') }));
  const app = await obsidian(vault);
  const { mouse } = app.page;
  await app.act(PATH, 'Archive');
  await eventually(() => app.rows()).toEqual(['Backlog/b.md', 'Backlog/c.md']);
  await app.page.locator('[data-path="Backlog/b.md"] [aria-label="Archive"]:hover').waitFor();
  await mouse.down({ clickCount: 2 });
  await mouse.up({ clickCount: 2 });
  await app.command('audit');
  await app.sees('3 notes: 2 unproven, 1 deprecated');
  expect(await app.call('activePath')).toBeUndefined();
});

test('Undo puts a note back with its age, and refuses once the note has been edited', async () => {
  const { vault } = backlog(() => ({
    a: item('A', { last_verified_at: undefined }),
    b: item('B', { ...old, verification_source: 'asked the customer' }),
  }));
  const longAgo = new Date(daysAgo(30));
  utimesSync(vault.at(PATH), longAgo, longAgo);
  const original = vault.read(PATH);
  const app = await obsidian(vault);
  await app.call('openNote', PATH);
  await app.banner.getByRole('button', { name: 'Verify' }).click();
  await eventually(() => vault.read(PATH)).toContain('verification_source: checked in Obsidian');
  await app.undo('Verified “Item A”');
  await app.sees('Undone.');
  expect([vault.read(PATH), statSync(vault.at(PATH)).mtime]).toEqual([original, longAgo]);
  expect(await states(vault)).toEqual({ A: 'stale', B: 'stale' });

  await app.call('openNote', 'Backlog/b.md');
  await app.command('verify');
  await eventually(() => app.call('editorText')).toContain('verified_current');
  await app.typeOver('Item B', 'Renamed');
  await app.undo('Verified “Item B”');
  await app.sees('changed after it was read, so it was not overwritten');
  expect(vault.read('Backlog/b.md')).toMatch(/Renamed[^]*verification_source: asked the customer/);
});

test('Show changes leads with the cause on the row, scrolls by key, and verifies only what it showed', async () => {
  const lines = (word) =>
    Array.from({ length: 30 }, (_, index) => `export const ${word}${index} = 1;\n`).join('');
  const { vault, repo } = backlog(({ repo }) => {
    const before = repo.commit('Add limits', {
      'src/app.ts': lines('old'),
      'src/max.ts': 'export const maxItems = 1;\n',
    });
    const fields = { ...old, source_commit: `"${before}"` };
    return { a: item('A', fields, 'See src/app.ts. The `maxItems` in src/max.ts is low.\n') };
  });
  repo.commit('Raise the limit', {
    'src/app.ts': lines('new'),
    'src/max.ts': 'export const maxItems = 2;\n',
  });
  const original = vault.read(PATH);
  const app = await obsidian(vault);
  await app.act(PATH, 'Show changes');
  const firstCause = await app.dialog.locator('.fg-cause-title').first().textContent();
  expect((await app.row(PATH).locator('.fg-row-cause').textContent()).startsWith(firstCause)).toBe(true);
  expect((await app.dialog.locator('blockquote').allTextContents()).join()).not.toMatch(
    /last_verified|source_commit/,
  );
  await app.page.keyboard.press('PageDown');
  await eventually(() =>
    app.dialog.locator('.fg-dialog-body').evaluate((body) => body.scrollTop),
  ).toBeGreaterThan(0);

  const head = repo.commit('Raise it again', { 'src/max.ts': 'export const maxItems = 3;\n' });
  await app.press('Still true: verify');
  await app.sees('nothing was written');
  expect(await app.dialog.textContent()).toContain('Raise it again');
  expect(vault.read(PATH)).toBe(original);
  await app.page.keyboard.press('Control+Enter');
  await app.sees('All fresh');
  expect(vault.read(PATH)).toContain(head);
});

test('a dialog that is writing shows its progress, and offers no way out that it could not honour', async () => {
  const { vault, repo } = backlog(({ first }) => {
    const unchanged = (id) => item(id, { ...old, source_commit: `"${first}"` }, 'See src/app.ts.\n');
    return { a: unchanged('A-1'), b: unchanged('B-2') };
  });
  const app = await obsidian(vault);
  await app.command('verify-unchanged');
  await app.call('holdWrites');
  await app.press('Verify 2 notes');
  await app.sees('Writing files: 1 of 3');
  expect(await app.dialog.getByRole('button', { name: 'Cancel' }).isDisabled()).toBe(true);
  await app.page.keyboard.press('Escape');
  expect(await app.dialog.count()).toBe(1);
  await app.call('releaseWrites');
  await app.sees('Verified 2 notes');

  repo.commit('A-1 Fix the login', { 'src/login.ts': 'fixed' });
  await app.call('openNote', PATH);
  await app.typeOver('ready', 'done');
  await app.dialog.getByLabel('Commit or pull request').fill('HEAD');
  await app.call('holdWrites');
  await app.page.keyboard.press('Enter');
  await app.page.keyboard.press('Escape');
  await app.call('releaseWrites');
  await app.sees('Completed “Item A-1”');
  await app.command('audit');
  await app.sees('2 notes:');
  expect(await app.notice('again').count()).toBe(0);
  expect(vault.read(PATH)).toContain('status: done');
});

test('an action is offered only for a note that it fits', async () => {
  const { vault } = backlog(({ first }) => ({
    'archive/old': item('O'),
    'shop/open': item('S'),
    done: item('D', { status: 'done', source_commit: `"${first}"`, closed_because: 'It does the work.' }),
  }));
  vault.write({ 'Journal/today.md': '# Today\n' });
  const app = await obsidian(vault);
  const proposedProject = async (path) => {
    await app.call('openNote', path);
    await app.command('new-item');
    const project = await app.dialog.getByLabel('Project').inputValue();
    await app.page.keyboard.press('Escape');
    return project;
  };
  expect(await proposedProject('Backlog/archive/old.md')).toBe('erp');
  expect(await proposedProject('Backlog/shop/open.md')).toBe('shop');

  await app.call('openNote', 'Journal/today.md');
  for (const id of ['archive', 'complete', 'verify']) expect(await app.call('command', id)).toBe(false);
  await app.call('openNote', 'Backlog/done.md');
  expect(await app.call('command', 'complete')).toBe(false);
});
