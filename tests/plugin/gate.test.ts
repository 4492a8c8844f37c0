import { expect } from 'vitest';
import { findings, states } from '../helpers/cli';
import { GitRepo } from '../helpers/repo';
import { backlog, eventually, item, obsidian, test } from './helpers';

const PATH = 'Backlog/a.md';

/** An open item in the editor, a commit that names it, and a merged pull request that does not. */
async function openItem(fields = {}) {
  const { vault, repo } = backlog(() => ({ a: item('A-1', fields, 'Body\n') }));
  const work = repo.commit('A-1 Fix the login', { 'src/login.ts': 'fixed' });
  repo.commit('Tidy up (#42)', { 'src/tidy.ts': 'tidy' });
  const app = await obsidian(vault);
  await app.call('openNote', PATH);
  return { app, vault, work, original: vault.read(PATH) };
}

test('typing done brings the dialog, and a likely commit completes the item', async () => {
  const { app, vault, work } = await openItem();
  await app.typeOver('ready', 'done');
  await app.dialog.getByLabel('A-1 Fix the login').check();
  await app.sees(`Accepted: commit ${work.slice(0, 7)} has landed`);
  await app.press('Complete');
  await app.sees('Completed “Item A-1”');
  expect(vault.read(PATH)).toContain(`source_commit: "${work}"`);
  expect((await findings(vault))['A-1']).toMatchObject({ status: 'done', state: 'fresh' });
  await eventually(() => app.call('editorText')).toBe(vault.read(PATH));
});

test('the dialog refuses an invented commit, and takes a pull request', async () => {
  const { app, vault } = await openItem();
  await app.typeOver('ready', 'Shipped');
  const evidence = app.dialog.getByLabel('Commit or pull request');
  await evidence.fill('abcdef1');
  await evidence.press('Enter');
  await app.sees('Refused: commit abcdef1 was not found in erp');
  expect(vault.read(PATH)).not.toContain('abcdef1');

  await evidence.fill('#42');
  await evidence.press('Enter');
  await app.sees('Completed “Item A-1”');
  expect((await findings(vault))['A-1']).toMatchObject({ status: 'Shipped', state: 'fresh' });
});

test('restoring, and dismissing, bring back the earlier status and change nothing else', async () => {
  const { app, vault, original } = await openItem({ status: 'in_progress' });
  await app.typeOver('in_progress', 'doen');
  await eventually(() => vault.read(PATH)).toContain('status: doen');
  await app.typeOver('doen', 'done');
  await app.press('Restore “in_progress”');
  await eventually(() => app.call('editorText')).toBe(original);

  await app.call('setMode', 'preview');
  await app.page.getByLabel('status', { exact: true }).fill('done');
  await app.page.keyboard.press('Enter');
  await app.dialog.waitFor();
  expect(vault.read(PATH)).toContain('status: done');
  await app.page.keyboard.press('Escape');
  await eventually(() => vault.read(PATH)).toBe(original);
});

test('a done that arrives from disk is flagged and never reverted, also after further typing', async () => {
  const { app, vault, original } = await openItem();
  vault.write({ [PATH]: original.replace('ready', 'done') });
  await eventually(() => app.rows('unproven')).toEqual([PATH]);
  expect(await app.banner.textContent()).toContain('completion requires repo evidence');

  await app.typeOver('Body', 'More');
  await eventually(() => vault.read(PATH)).toBe(original.replace('ready', 'done').replace('Body', 'More'));
  await app.command('audit');
  await app.sees('1 note: 1 unproven');
  expect(await app.dialog.count()).toBe(0);
});

test('dismissing leaves a completion alone whose evidence arrived while the dialog was open', async () => {
  const { app, vault, work } = await openItem();
  await app.typeOver('ready', 'done');
  await app.dialog.waitFor();
  vault.write({ [PATH]: item('A-1', { status: 'done', source_commit: `"${work}"` }) });
  await eventually(() => app.call('editorText')).toContain(work);
  await app.page.keyboard.press('Escape');
  await app.command('audit');
  await app.sees('1 note: 1 fresh');
  expect(vault.read(PATH)).toContain('status: done');
});

test('an item with only its baseline is asked for evidence too, and stays done when that is put off', async () => {
  const { app, vault } = await openItem();
  vault.write({ [PATH]: item('A-1', { sources: ['src/app.ts'] }) });
  await eventually(() => app.call('editorText')).toContain('sources');
  await app.command('verify');
  await eventually(() => app.call('editorText')).toContain('baseline_commit');
  await app.typeOver('ready', 'done');
  await app.sees('Accepted with a warning');
  await app.press('Not now');
  await app.command('audit');
  await app.sees('1 note: 1 unknown');
  expect(vault.read(PATH)).toContain('status: done');
});

test('no dialog comes for a note with evidence, or one that is not audited', async () => {
  const { app, vault } = await openItem({ source_pr: '42' });
  vault.write({ 'Shopping.md': item('S') });
  await app.typeOver('ready', 'done');
  await eventually(() => app.call('openNote', 'Shopping.md').then(() => true)).toBe(true);
  await app.typeOver('ready', 'done');
  await eventually(() => vault.read('Shopping.md')).toContain('status: done');
  await app.command('audit');
  await app.sees('1 note: 1 fresh');
  expect(await app.dialog.count()).toBe(0);
  expect(vault.read(PATH)).toContain('status: done');
});

test('the Complete command takes any git revision, and cancelling it writes nothing', async () => {
  const { app, vault, work, original } = await openItem();
  await app.command('complete');
  await app.press('Cancel');
  expect(vault.read(PATH)).toBe(original);

  await app.command('complete');
  await app.dialog.getByLabel('Commit or pull request').fill('HEAD~1');
  await app.press('Complete');
  await app.sees('Completed “Item A-1”');
  expect(vault.read(PATH)).toContain(work);
  expect(await states(vault)).toEqual({ 'A-1': 'fresh' });
});

test('text that is typed on after done goes into the note, also when the dialog has just opened', async () => {
  const { app } = await openItem();
  // With the clock stopped, no dialog has stood long enough to be noticed.
  await app.page.evaluate(() => void (performance.now = () => 1));
  await app.typeOver('ready', 'done');
  const typed = '\nowner: someone with a long name';
  await app.page.keyboard.type(typed, { delay: 90 });
  await app.dialog.waitFor();
  await app.page.keyboard.type('d');
  await app.dialog.waitFor();
  expect(await app.call('editorText')).toContain(`status: done${typed}d\n`);
  expect(await app.dialog.getByLabel('Commit or pull request').inputValue()).toBe('');
});

test('with two repos the dialog offers the commits of both, and asks whose HEAD is meant', async () => {
  const { vault, repo } = backlog(() => ({ a: item('A-1') }));
  const shop = new GitRepo(vault.at('../shop'));
  shop.commit('Start');
  shop.commit('A-1 Fix the cart', { 'cart.ts': 'fixed' });
  repo.commit('A-1 Fix the login', { 'src/login.ts': 'fixed' });
  const app = await obsidian(vault.configure({ repos: { erp: '../erp', shop: '../shop' } }));
  await app.call('openNote', PATH);
  await app.command('complete');
  await app.dialog.getByLabel('A-1 Fix the cart').waitFor();
  await app.dialog.getByLabel('Commit or pull request').fill(repo.head);
  await app.sees('Accepted');

  await app.dialog.getByLabel('Commit or pull request').fill('HEAD');
  await app.sees('Choose the repo in which to look for “HEAD”');
  expect(await app.dialog.textContent()).not.toMatch(/Accepted|--repo/);
  await app.dialog.getByLabel('Repo', { exact: true }).selectOption('shop');
  await app.press('Complete');
  await app.sees('Completed “Item A-1”');
  expect(vault.read(PATH)).toContain(shop.head);
  expect(vault.read(PATH)).toContain('source_repo: shop');
});

test('a done from the Properties sidebar brings an offer of evidence, while the window has the focus', async () => {
  const { vault, repo } = backlog(() => ({ a: item('A-1'), b: item('B-2') }));
  repo.commit('A-1 Fix the login', { 'src/login.ts': 'fixed' });
  const app = await obsidian(vault);
  await app.call('openNote', PATH);
  await app.call('leaveApp');
  await app.call('setProperty', 'Backlog/b.md', 'status', 'done');
  await eventually(() => app.rows()).toEqual(['Backlog/b.md']);
  await app.call('returnToApp');
  await app.call('setProperty', PATH, 'status', 'done');

  await app
    .notice('“Item A-1” is done without evidence')
    .getByRole('button', { name: 'Add evidence' })
    .click();
  expect(await app.notice('without evidence').count()).toBe(0);
  await app.dialog.getByLabel('A-1 Fix the login').check();
  await app.press('Complete');
  await eventually(() => app.rows()).toEqual(['Backlog/b.md']);
});

test('a commit that has nothing to do with the item is warned of, until the user says how it did the work', async () => {
  const { app, vault } = await openItem();
  await app.command('complete');
  await app.dialog.getByLabel('Commit or pull request').fill('HEAD');
  await app.sees('Accepted with a warning');
  await app.dialog.getByLabel('If it is the work, say how').fill('The tidying removed the bug');
  await app.sees('Accepted:');
  await app.press('Complete');
  await app.sees('Completed “Item A-1”');
  expect((await findings(vault))['A-1']).toMatchObject({
    state: 'fresh',
    authority_level: 'verified_current',
  });
});

test('Undo after "Archive instead" goes back to the status from before the typing', async () => {
  const { app, vault, original } = await openItem();
  await app.typeOver('ready', 'done');
  await app.press('Archive instead');
  await app.undo('Archived');
  await app.sees('Undone.');
  expect(vault.read(PATH)).toBe(original);
  await eventually(() => app.call('editorText')).toBe(original);
});
