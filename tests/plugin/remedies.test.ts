import { expect } from 'vitest';
import { backlog, eventually, fakeGit, item, obsidian, test } from './helpers';

const PATH = 'Backlog/a.md';
const COMMAND_LINE = /obsx |\s--\w|Run git/;

const withCommit = () => backlog(({ first }) => ({ a: item('A', { source_commit: `"${first}"` }) }));

test.for([
  [
    'distrusts the repo',
    'echo "fatal: detected dubious ownership in repository" >&2; exit 128',
    'another user owns',
  ],
  ['gives no answer', 'exec sleep 600', 'Git was too slow'],
])('when git %s, the panel and the banner give the remedy for that', async ([, script, remedy]) => {
  const { vault } = withCommit();
  const app = await obsidian(vault, fakeGit(vault, script));
  await app.call('openNote', PATH);
  for (const surface of [app.banner, app.panel]) {
    expect(await surface.textContent()).toContain(remedy);
    expect(await surface.textContent()).not.toMatch(COMMAND_LINE);
  }
});

test('a source that is a note outside git is pinned by Verify, and no repo is blamed', async () => {
  const { vault } = backlog(() => ({ a: item('A', { sources: ['[[Design]]'] }) }));
  vault.write({ 'Design.md': '# Design\n' });
  const app = await obsidian(vault);
  await app.call('openNote', PATH);
  for (const surface of [app.banner, app.panel]) {
    expect(await surface.textContent()).toContain('Verify the note');
    expect(await surface.textContent()).not.toMatch(/obsx |folder of the repo|repo cannot be reached/);
  }
  await app.banner.getByRole('button', { name: 'Verify' }).click();
  await app.sees('All fresh');
});

test("a Mac's stand-in for git is not started again when the window regains the focus", async () => {
  const { vault } = withCommit();
  const log = vault.at('.starts');
  const stub = `echo >> '${log}'; echo "xcode-select: note: No developer tools were found" >&2; exit 1`;
  const app = await obsidian(vault, fakeGit(vault, stub));
  await app.sees('Command Line Tools');
  const starts = vault.read('.starts');
  await app.call('leaveApp');
  await app.call('returnToApp');
  vault.write({ 'Backlog/b.md': item('B', { status: 'done' }) });
  await eventually(() => app.rows()).toContain('Backlog/b.md');
  expect(vault.read('.starts')).toBe(starts);
});
