import { chmodSync, readFileSync, renameSync, symlinkSync } from 'node:fs';
import { expect } from 'vitest';
import { states } from '../helpers/cli';
import { daysAgo, GitRepo } from '../helpers/repo';
import { backlog, eventually, fakeGit, item, obsidian, test } from './helpers';

const PATH = 'Backlog/a.md';

test('a commit turns a note stale unprompted; its changes show; Verify rewrites it and the row leaves', async () => {
  const { vault, repo } = backlog(({ first }) => ({
    a: item('A', { source_commit: `"${first}"` }, 'The `maxItems` in src/app.ts is one.\n'),
  }));
  const before = repo.commit('Add a limit', { 'src/app.ts': 'export const maxItems = 1;\n' });
  vault.write({ [PATH]: vault.read(PATH).replace(/"\w{40}"/, `"${before}"`) });
  const app = await obsidian(vault);
  await app.sees('All fresh');
  await app.call('openNote', PATH);
  expect(await app.banner.count()).toBe(0);

  const head = repo.commit('Raise the limit', { 'src/app.ts': 'export const maxItems = 20;\n' });
  await eventually(() => app.rows('direct')).toEqual([PATH]);
  expect(await app.status.textContent()).toBe('1 urgent');
  for (const mode of ['preview', 'source']) {
    await app.call('setMode', mode);
    expect(await app.banner.getByText('maxItems changed in src/app.ts').isVisible()).toBe(true);
  }

  await app.act(PATH, 'Show changes');
  await app.dialog.getByText('Raise the limit').first().waitFor();
  expect(await app.dialog.locator('blockquote').first().textContent()).toContain('in src/app.ts is one.');
  expect(await app.dialog.locator('del, ins').allTextContents()).toEqual(['1', '20']);
  await app.press('Close');

  await app.act(PATH, 'Verify');
  await app.sees('All fresh');
  expect([await app.rows(), await app.banner.count()]).toEqual([[], 0]);
  expect(vault.read(PATH)).toContain(`source_commit: "${head}"`);
  expect(await states(vault)).toEqual({ A: 'fresh' });
});

test('after an edit only that note is read again; new, renamed and deleted notes follow', async () => {
  const { vault } = backlog(() => ({ a: item('A'), b: item('B'), c: item('C') }));
  const app = await obsidian(vault);
  await app.call('takeReads');
  vault.write({ [PATH]: item('A', { status: 'done' }) });
  await eventually(() => app.rows()).toEqual([PATH]);
  expect(new Set(await app.call('takeReads'))).toEqual(new Set([PATH]));

  renameSync(vault.at(PATH), vault.at('Backlog/z.md'));
  vault.write({ 'Backlog/new/d.md': item('D', { status: 'done' }), 'Backlog/b.md': null });
  await eventually(() => app.rows()).toEqual(['Backlog/z.md', 'Backlog/new/d.md']);
  await app.sees('2 of 3 urgent');
});

test('an uncommitted edit of a pinned symbol shows when the window regains the focus', async () => {
  const { vault, repo } = backlog(() => ({ a: item('A', { sources: ['src/app.ts#app'] }) }));
  const app = await obsidian(vault);
  await app.call('openNote', PATH);
  await app.command('verify-and-pin');
  await app.sees('Verified “Item A”');
  expect(await states(vault)).toEqual({ A: 'fresh' });

  repo.write({ 'src/app.ts': 'export const app = 2;\n' });
  await app.page.evaluate(() => window.dispatchEvent(new Event('focus')));
  await eventually(() => app.rows('direct')).toEqual([PATH]);
});

test('notes in a dot folder, which Obsidian does not watch, are looked at when the window regains the focus', async () => {
  const { vault } = backlog(() => ({}));
  vault.configure({ repos: { erp: '../erp' }, include: ['.beans/**/*.md'] });
  vault.write({ '.beans/a.md': item('A'), '.beans/b.md': item('B') });
  const app = await obsidian(vault);
  await app.sees('All fresh');

  const done = { status: 'done' };
  vault.write({ '.beans/a.md': item('A', done), '.beans/b.md': null, '.beans/new/c.md': item('C', done) });
  await app.page.evaluate(() => window.dispatchEvent(new Event('focus')));
  await app.sees('2 of 2 urgent');
  await app.row('.beans/a.md').locator('.fg-row-name').click();
  await app.notice('lies in a dot folder').waitFor();
});

test('an edit has no repo read again, nor has the focus while the code is as it was', async () => {
  const body = 'See `src/app.ts` and `src/more.ts`.\n';
  const { vault, repo } = backlog(({ repo }) => {
    repo.commit('Add more', { 'src/more.ts': 'export const more = 1;\n' });
    return { a: item('A', { last_verified_at: daysAgo(0) }, body) };
  });
  const app = await obsidian(vault, fakeGit(vault, `echo "$*" >> '${vault.at('.calls')}'`));
  const callsOf = (command) => vault.read('.calls').split(command).length - 1;
  let edits = 0;
  const refresh = async () => {
    vault.write({ [PATH]: item('A', { authority_level: 'conflicting', title: `Edit ${++edits}` }, body) });
    await app.sees(`Edit ${edits}`);
  };
  const comeBack = () => app.page.evaluate(() => window.dispatchEvent(new Event('focus')));
  const listings = callsOf('ls-files -v');
  expect(listings).toBeGreaterThan(0);
  await refresh();
  expect(callsOf('ls-files -v')).toBe(listings);

  await comeBack();
  await refresh();
  const trees = callsOf('ls-tree');
  expect(trees).toBeGreaterThan(0);
  await comeBack();
  await refresh();
  expect(callsOf('ls-tree')).toBe(trees);

  repo.write({ 'src/more.ts': null });
  await comeBack();
  await app.sees('src/more.ts is gone');
});

test('in a vault that is its repo, a link follows the file that it leads to as that goes and comes', async () => {
  const repo = new GitRepo().configure({});
  repo.commit('Start', {
    'src/app.ts': 'export const app = 1;\n',
    [PATH]: item('A', {}, 'See [it](../src/app.ts).\n'),
  });
  const app = await obsidian(repo);
  const underlines = () => app.page.locator('.fg-broken').count();
  await app.call('openNote', PATH);
  repo.write({ 'src/app.ts': null });
  await eventually(underlines).toBe(1);
  repo.write({ 'src/app.ts': 'export const app = 2;\n' });
  await eventually(underlines).toBe(0);
});

test('while new settings are audited, the panel shows that it is at work, and drops its message about the old ones', async () => {
  const { vault, repo } = backlog(() => ({ a: item('A') }));
  const app = await obsidian(
    vault,
    fakeGit(vault, `while [ -e '${vault.at('.hold')}' ]; do sleep 0.1; done`),
  );
  await app.sees('All fresh');
  const settings = { repos: { erp: repo.path }, maxAgeDays: 0.5 };
  vault.write({ '.hold': '', '.obsx/config.json': JSON.stringify(settings) });
  await app.panel.locator('.is-auditing').waitFor();
  expect(await app.panel.locator('.fg-message').count()).toBe(0);

  vault.write({ '.hold': null });
  await app.sees('1 stale');
  expect(await app.panel.locator('.is-auditing').count()).toBe(0);
});

test('Verify keeps a byte order mark and CRLF, and text that was not yet saved', async () => {
  const stale = (id) => item(id, { last_verified_at: daysAgo(30) }, 'Draft\n');
  const { vault } = backlog(() => ({ a: `\uFEFF${stale('A').replaceAll('\n', '\r\n')}`, b: stale('B') }));
  const app = await obsidian(vault);
  await app.call('openNote', PATH);
  await app.banner.getByRole('button', { name: 'Verify' }).click();
  await app.sees('Verified “Item A”');
  expect(vault.read(PATH)).toMatch(/^\uFEFF---\r\n(?:[^\r\n]*\r\n)+$/);

  await app.call('openNote', 'Backlog/b.md');
  await app.typeOver('Draft', 'Final');
  await app.command('verify');
  await app.sees('Verified “Item B”');
  expect(vault.read('Backlog/b.md')).toMatch(/verified_current[^]*---\nFinal\n$/);
});

test('a note that is not UTF-8 is left as it is, and a symlink loop adds no notes', async () => {
  const bytes = Buffer.from(item('A', { last_verified_at: daysAgo(30) }, 'Café\n'), 'latin1');
  const { vault } = backlog(() => ({ a: bytes }));
  symlinkSync(vault.at('Backlog'), vault.at('Backlog/again'));
  const app = await obsidian(vault);
  await app.sees('Nothing urgent in 1 note');
  await app.call('openNote', PATH);
  await app.command('verify');
  await app.sees('is not UTF-8, so an edit would damage it');
  expect(readFileSync(vault.at(PATH))).toEqual(bytes);
});

test('loading only registers, and unloading leaves no timer, listener, process or element', async () => {
  const { vault } = backlog(() => ({ a: item('A', { status: 'done' }) }));
  const app = await obsidian(vault, { layoutReady: false });
  await app.call('openNote', PATH);
  const listeners = await app.call('listenerCount');
  expect([await app.call('takeReads'), await app.call('timerCount'), app.processCount()]).toEqual([[], 0, 0]);

  await app.call('finishLayout');
  await app.command('open-panel');
  await app.banner.waitFor();
  vault.write({ 'hung-git': '#!/bin/sh\nexec sleep 600\n' });
  chmodSync(vault.at('hung-git'), 0o755);
  await app.command('settings');
  await app.dialog.getByLabel('Git path').fill(vault.at('hung-git'));
  await app.page.keyboard.press('Tab');
  await eventually(app.processCount).toBeGreaterThan(0);

  await app.call('unload');
  await eventually(app.processCount).toBe(0);
  await eventually(() => app.call('timerCount')).toBe(0);
  // Loading had added two listeners, for the editor's menu.
  expect(await app.call('listenerCount')).toBe(listeners - 2);
  expect(await app.page.locator('[class*="fg-"], .notice').count()).toBe(0);
});
