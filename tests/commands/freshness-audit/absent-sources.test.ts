import { expect, test } from 'vitest';
import { creation, findings, states, write } from '../../helpers/cli';
import { frontmatter, items, verdicts } from '../../helpers/notes';
import { GitRepo, project } from '../../helpers/repo';

test('what a sparse checkout leaves out is read from git', async () => {
  const { repo, vault, first } = project({ 'a/x.ts': 'x\n', 'b/y.ts': 'export const y = 1;\n' });
  const on = (source) => ({ source_commit: first, sources: [source] });
  vault.write(items({ file: on('b/y.ts'), folder: on('b'), symbol: on('b/y.ts#y') }));
  const all = (state) => ({ file: state, folder: state, symbol: state });
  repo.git('sparse-checkout', 'set', 'a');
  expect(await states(vault)).toEqual(all('fresh'));
  await write(vault, 'verify', 'file', 'folder', 'symbol');
  expect(frontmatter(vault, 'Backlog/symbol.md').source_hashes).toHaveLength(1);

  repo.git('sparse-checkout', 'disable');
  expect(await states(vault)).toEqual(all('fresh'));
  repo.commit('Change', { 'b/y.ts': 'export const y = 2;\n' });
  repo.git('sparse-checkout', 'set', 'a');
  expect(verdicts(await findings(vault))).toEqual(all('stale content_changed'));
});

test('a source in a submodule that is not checked out is unknown, and is not dropped', async () => {
  const { repo, vault } = project();
  const inner = new GitRepo();
  inner.commit('Start', { 'x.ts': 'x\n' });
  repo.git('-c', 'protocol.file.allow=always', 'submodule', 'add', '-q', inner.path, 'vendor');
  repo.commit('Vendor');
  await write(vault.write(items({ a: {} })), 'verify', 'a', '--source', 'vendor/x.ts');
  repo.git('submodule', 'deinit', '-f', 'vendor');
  const { state, reasons } = (await findings(vault)).a;
  expect([state, reasons[0].message]).toEqual(['unknown', expect.stringContaining('git submodule update')]);
  expect((await creation(vault, 'verify', 'a')).error.type).toBe('SourceError');
});

test('a file that git ignores is unknown until it is pinned, and a folder of them is no source', async () => {
  const { repo, vault, first } = project({ '.gitignore': '.env\nbuild/\n' });
  repo.write({ '.env': 'A=1\n', 'build/x': 'x' });
  const on = (source) => ({ source_commit: first, sources: [source] });
  vault.write(items({ file: on('.env'), folder: on('build') }));
  expect(await states(vault)).toEqual({ file: 'unknown', folder: 'unknown' });
  await write(vault, 'hash-sources');
  expect(await states(vault)).toEqual({ file: 'fresh', folder: 'unknown' });
  repo.write({ '.env': 'A=2\n' });
  expect((await states(vault)).file).toBe('stale');
});

test('a glob is followed with its folder', async () => {
  const { repo, vault, first } = project({ 'old/a.sql': 'select 1\n' });
  vault.write(items({ a: { source_commit: first, sources: ['old/*.sql'] } }));
  repo.git('mv', 'old', 'new');
  repo.commit('Move');
  expect((await findings(vault)).a.reasons).toMatchObject([{ moved_to: 'new/*.sql' }]);
  await write(vault, 'verify', 'a');
  expect(frontmatter(vault, 'Backlog/a.md').sources).toEqual(['new/*.sql']);
});
