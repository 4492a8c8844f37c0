import { expect } from 'vitest';
import { states } from '../helpers/cli';
import { daysAgo, Folder, GitRepo, project } from '../helpers/repo';
import { backlog, eventually, item, obsidian, test } from './helpers';

const CONFIG = '.obsx/config.json';
const PLUGIN_DATA = '.obsidian/plugins/freshness-guard/data.json';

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
  await enter(app, 'Words for open', 'implemented');
  await enter(app, 'Documents', 'Design/**');
  await enter(app, 'References to keep', 'legacy.py');
  await app.dialog.locator('.setting-item', { hasText: 'Require tied' }).getByRole('checkbox').check();
  await app.dialog.locator('.setting-item', { hasText: 'Require verified' }).getByRole('checkbox').check();

  await eventually(() => JSON.parse(vault.read(CONFIG))).toEqual({
    repos: { erp: '../erp' },
    maxAgeDays: 14,
    statuses: { open: ['implemented'], done: ['released', 'live'] },
    documents: ['Design/**'],
    keep: ['legacy.py'],
    requireTiedEvidence: true,
    requireVerifiedEvidence: true,
  });
  expect(await states(vault)).toEqual({ A: 'fresh', B: 'unproven' });
  await eventually(() => app.rows()).toEqual(['Backlog/b.md']);
  expect(await app.status.textContent()).toBe('1 urgent');
});

test('a value is kept when the settings are closed while it is being typed', async () => {
  const { vault } = backlog(() => ({ a: item('A') }));
  const app = await obsidian(vault);
  await app.call('openSettings');
  await app.dialog.getByLabel('Generated files').pressSequentially('dist/**');
  await app.page.keyboard.press('Escape');
  await eventually(() => JSON.parse(vault.read(CONFIG)).generated).toEqual(['dist/**']);
});

test('a bad value is explained, keeps the dialog open, and costs no good one', async () => {
  const { vault } = backlog(() => ({ a: item('A') }));
  const shop = new GitRepo(vault.at('../shop'));
  const stored = () => JSON.parse(vault.read(CONFIG));
  const app = await obsidian(vault);
  await app.command('settings');
  await eventually(() => app.dialog.getByLabel('Repos').inputValue()).toBe('erp = ../erp');
  await app.dialog.getByLabel('Age limit in days').fill('14 days');
  await app.press('Done');
  await app.sees('Age limit in days: "14 days" is not a number above 0');

  await enter(app, 'Repos', `erp = ../typo\nshop = ${shop.path}\nShop = ../erp\n../nameless\nweb = ../web`);
  await app.sees('The name Shop is given twice');
  await app.sees('"../nameless" needs a name and a folder');
  await app.sees(`There is no folder ${vault.at('../web')}`);
  await enter(app, 'More words for done', 'parked');
  await enter(app, 'More words for dropped', 'Parked, shelved');
  await app.sees('"Parked" already means done');
  expect(stored()).toEqual({
    repos: { erp: '../erp', shop: shop.path },
    statuses: { done: ['parked'], dropped: ['shelved'] },
  });

  await app.page.keyboard.press('Escape');
  await app.notice('Not everything was saved').getByText('14 days').waitFor();
});

test('a broken file leaves a banner, and is mended from the tab with its comments kept', async () => {
  const { vault } = backlog(() => ({ a: item('A') }));
  const app = await obsidian(vault);
  await app.call('openNote', 'Backlog/a.md');
  vault.write({
    [CONFIG]: '{\n  // Ours\n  "repos": { "erp": "../erp" },\n  "maxAgeDays": "22",\n  "maxAge": 3\n}\n',
  });
  await eventually(() => app.status.textContent()).toBe('Not checked');
  expect(await app.banner.textContent()).toContain('maxAgeDays must be a number');

  await app.call('openSettings');
  await app.press('Remove maxAge');
  await app.press('Mend maxAgeDays');
  await eventually(() => app.status.textContent()).toBe('Fresh');
  expect(vault.read(CONFIG)).toMatch(/\/\/ Ours[^]*"maxAgeDays": 22\s*}/);
  expect([await app.banner.count(), await app.page.locator('.fg-mistake').count()]).toEqual([0, 0]);
});

test('a second device says that the settings did not come with the sync, and restores them', async () => {
  const { vault } = backlog(() => ({ a: item('A', { last_verified_at: daysAgo(10) }) }));
  const settings = vault.configure({ repos: { erp: '../erp' }, maxAgeDays: 30 }).read(CONFIG);
  await (await obsidian(vault)).call('unload');
  vault.write({ '.obsx': null });

  const app = await obsidian(vault);
  expect(await app.status.textContent()).toBe('Settings missing');
  await app.panel.getByRole('button', { name: 'Restore…' }).click();
  await app.press('Restore');
  await app.sees('All fresh');
  expect(vault.read(CONFIG)).toBe(settings);

  const copy = JSON.stringify({ settings: settings.replace('30', '60') });
  vault.write({ [PLUGIN_DATA]: copy });
  await app.call('syncPluginData');
  await app.sees('Another device has other settings');
  await app.panel.getByRole('button', { name: 'Keep these' }).click();
  await eventually(() => app.panel.locator('.fg-message-title').allTextContents()).toEqual(['All fresh']);
  expect([vault.read(CONFIG), vault.read(PLUGIN_DATA)]).toEqual([settings, copy]);

  vault.configure({ maxAgeDays: 90 });
  await eventually(() => vault.read(PLUGIN_DATA)).toContain('90');
});

test('the first run proposes settings from the vault, takes the repo from a picker, and writes what it showed', async () => {
  const { vault } = project();
  const tasks = ['ready', 'ready', 'released'].map((status, index) => [
    `Tasks/t${index}.md`,
    item(`T-${index}`, { status }),
  ]);
  vault.write({ '.obsx': null, ...Object.fromEntries(tasks) });
  const app = await obsidian(vault);
  await app.call('holdReads');
  await app.panel.getByRole('button', { name: 'Propose settings' }).click();
  expect(await app.dialog.getByRole('button', { name: 'Save settings' }).isDisabled()).toBe(true);
  await app.call('releaseReads');
  await app.sees('3 tasks');
  await app.press('Choose the repo…');
  await app.press('erp');
  await app.press('Use this repo');
  await app.dialog.locator('[data-repo="erp"]').waitFor();
  expect(vault.has(CONFIG)).toBe(false);

  await app.press('Save settings');
  await eventually(() => app.rows()).toEqual(['Tasks/t2.md']);
  expect(JSON.parse(vault.read(CONFIG))).toEqual({
    include: ['Tasks/**/*.md'],
    statuses: { done: ['released'] },
    repos: { erp: '../erp' },
  });
  expect(await app.panel.locator('.fg-message').count()).toBe(0);
});

test('a repo that is renamed with a mistyped folder is not lost, and a glob that matches nothing is pointed out', async () => {
  const { vault } = backlog(() => ({ a: item('A') }));
  const app = await obsidian(vault);
  await app.call('openSettings');
  await eventually(() => app.dialog.getByLabel('Repos').inputValue()).toBe('erp = ../erp');
  await enter(app, 'Repos', 'shop = ../epr');
  await app.sees('There is no folder');
  await enter(app, 'Documents', 'Desing/**');
  await app.sees('"Desing/**" matches no note.');
  await eventually(() => JSON.parse(vault.read(CONFIG))).toEqual({
    repos: { erp: '../erp' },
    documents: ['Desing/**'],
  });
});

test('set-up proposes a repo for each folder, asks for the one that it cannot find, and rows name theirs', async () => {
  const root = new Folder();
  const vault = new Folder(root.at('vault'));
  for (const [project, folder] of [
    ['api', 'api'],
    ['web', 'web'],
    ['shop', 'storefront'],
  ]) {
    const repo = new GitRepo(root.at(folder));
    repo.commit('Start', { 'src/cart.ts': `export const ${project} = 1;\n`, 'src/main.ts': 'start();\n' });
    repo.write({ 'src/cart.ts': null });
    vault.write({ [`Backlog/${project}/cart.md`]: item(project.toUpperCase(), {}, 'Fix `src/cart.ts`.\n') });
  }
  const app = await obsidian(vault);
  await app.call('holdReads');
  await app.panel.getByRole('button', { name: 'Propose settings' }).click();
  expect(await app.dialog.getByRole('button', { name: 'Save settings' }).isDisabled()).toBe(true);
  await app.call('releaseReads');
  await app.dialog.locator('[data-repo="shop"]').getByRole('button', { name: 'Choose…' }).click();
  await app.press('storefront');
  await app.press('Use this repo');
  await app.dialog.locator('[data-repo="shop"]', { hasText: '../storefront' }).waitFor();
  await app.press('Save settings');
  await eventually(() => app.panel.locator('[data-group="wrong"] .fg-row-meta').allTextContents()).toEqual([
    'api · line 7 of API',
    'shop · line 7 of SHOP',
    'web · line 7 of WEB',
  ]);
  expect(JSON.parse(vault.read(CONFIG)).repos).toEqual({
    api: '../api',
    web: '../web',
    shop: '../storefront',
  });
});
