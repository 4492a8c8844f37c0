import { rmSync, symlinkSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { creation, findings, states, write } from '../../helpers/cli';
import { frontmatter, items, snapshot, verdicts } from '../../helpers/notes';
import { daysAgo, Folder, GitRepo, project } from '../../helpers/repo';

const messages = async (vault, ...args) =>
  Object.fromEntries(
    Object.values(await findings(vault, ...args)).map(({ id, state, reasons }) => [
      id,
      reasons[0]?.message ?? state,
    ]),
  );

/** The notes `pinned` and `loose` rest on one source at HEAD. Only the first has a pin. */
async function restOn(source, { repo, vault }) {
  const fields = { source_commit: repo.head, sources: [source] };
  await write(vault.write(items({ pinned: fields, loose: fields })), 'hash-sources', 'pinned');
}

const both = (value) => ({ pinned: value, loose: value });

describe('a line whose old text stands elsewhere', () => {
  test('is changed, even when that copy came with the change', async () => {
    const { repo, vault } = project({ 'a.txt': 'a\nlimit = 30\nb\nc\nd\n' });
    await restOn('a.txt:2', { repo, vault });
    repo.commit('Edit', { 'a.txt': 'a\nlimit = 15\nb\nc\nlimit = 30\nd\n' });
    expect(await states(vault)).toEqual(both('stale'));
    await write(vault, 'verify', 'pinned');
    expect(frontmatter(vault, 'Backlog/pinned.md').sources).toEqual(['a.txt:2']);
  });

  test('is told from its copy when it was pinned before it was committed', async () => {
    const { repo, vault } = project({ 'a.txt': 'a\nb\nreturn;\n' });
    repo.write({ 'a.txt': 'return;\na\nb\nreturn;\n' });
    await write(vault.write(items({ a: {} })), 'verify', 'a', '--source', 'a.txt:1');
    repo.commit('Add the line');
    repo.write({ 'a.txt': 'new\nreturn;\na\nb\nreturn;\n' });
    expect(await states(vault)).toEqual({ a: 'fresh' });
    repo.write({ 'a.txt': 'throw;\na\nb\nreturn;\n' });
    expect(await states(vault)).toEqual({ a: 'stale' });
  });

  test('is never fresh without the earlier file, while several lines are still followed', async () => {
    const vault = new Folder().write({
      'a.txt': 'x\na\nb\nx\n',
      ...items({ one: { sources: ['a.txt:1'] }, two: { sources: ['a.txt:2-3'] } }),
    });
    await write(vault, 'hash-sources');
    vault.write({ 'a.txt': 'y\nz\na\nb\nx\n' });
    expect(await messages(vault)).toEqual({ one: expect.stringContaining('at line 5'), two: 'fresh' });
  });

  test('is unknown in a shallow clone', async () => {
    const { repo, vault } = project({ 'a.txt': 'x\na\nx\n' });
    await write(vault.write(items({ a: {} })), 'verify', 'a', '--source', 'a.txt:1');
    repo.from(daysAgo(-1)).commit('Edit', { 'a.txt': 'y\na\nx\n' });
    const found = await findings(vault, '--repo', `erp=${repo.clone('--depth', '1').path}`);
    expect(verdicts(found)).toEqual({ a: 'unknown shallow_clone' });
  });
});

describe.skipIf(process.platform === 'win32')('a symlink that is given another target', () => {
  test.each([
    ['current.json', 'current.json', 'v1/a.json', 'v2/a.json'],
    ['current/a.json:1', 'current', 'v1', 'v2'],
  ])('changes %s, and verify clears that before the commit', async (source, link, first, second) => {
    const { repo, vault } = project({ 'v1/a.json': '1\n', 'v2/a.json': '1\n' });
    symlinkSync(first, repo.at(link));
    repo.commit('Link');
    await restOn(source, { repo, vault });
    expect(await states(vault)).toEqual(both('fresh'));
    rmSync(repo.at(link));
    symlinkSync(second, repo.at(link));
    expect(await messages(vault)).toEqual(both(`${source} changed: the symlink ${link} has another target`));
    await write(vault, 'verify', 'pinned');
    repo.commit('Link again');
    expect(await states(vault)).toEqual({ pinned: 'fresh', loose: 'stale' });
  });
});

test('a submodule that moves to another commit changes its folder, whose pin is of its files alone', async () => {
  const { repo, vault } = project({ 'lib/a.js': 'a\n' });
  await write(vault.write(items({ early: {} })), 'verify', 'early', '--source', 'lib');
  const inner = new GitRepo(repo.at('lib/vendor'));
  inner.commit('Start', { 'x.js': '1' });
  repo.commit('Add the submodule');
  await restOn('lib', { repo, vault });
  const pinsOf = (id) => frontmatter(vault, `Backlog/${id}.md`).source_hashes;
  expect(pinsOf('pinned')).toEqual(pinsOf('early'));
  expect(await states(vault)).toEqual({ early: 'stale', ...both('fresh') });

  inner.commit('Change', { 'x.js': '2' });
  const changed = both('lib changed: the submodule lib/vendor is at another commit');
  expect(await messages(vault)).toMatchObject(changed);
  await write(vault, 'verify', 'early');
  repo.commit('Move the submodule on');
  expect(await messages(vault)).toEqual({ early: 'fresh', ...changed });
});

describe('a source that never was a file', () => {
  test('is a bad field, and no command removes its line', async () => {
    const { repo, vault, first } = project();
    repo.commit('Add', { 'src/brief.ts': '1' });
    repo.commit('Remove', { 'src/brief.ts': null });
    const on = (source) => ({ source_commit: first, sources: [source] });
    const never = { words: 'RFC 6749', typo: 'scr/app.ts', glob: 'src/*.py', link: '[[Nothing]]' };
    vault.write(items(Object.fromEntries(Object.entries(never).map(([id, source]) => [id, on(source)]))));
    vault.write(items({ brief: on('src/brief.ts') }));
    expect(verdicts(await findings(vault))).toEqual({
      ...Object.fromEntries(Object.keys(never).map((id) => [id, 'unknown bad_field'])),
      brief: 'stale source_deleted',
    });
    const before = snapshot(vault);
    expect((await creation(vault, 'verify', 'words', '--allow-write')).error.message).toContain(
      'the source "RFC 6749" matches no file',
    );
    expect(snapshot(vault)).toEqual(before);
  });

  test('may have been one before a shallow clone begins', async () => {
    const { repo, vault } = project();
    repo.commit('Second');
    vault.write(items({ a: { sources: ['src/old.ts'] } }));
    const flags = ['--repo', `erp=${repo.clone('--depth', '1').path}`];
    expect(verdicts(await findings(vault, ...flags))).toEqual({ a: 'unknown shallow_clone' });
    expect((await creation(vault, 'verify', 'a', ...flags)).error.hint).toContain('--unshallow');
  });
});

test.each(['the vault', 'one of the repos'])(
  'with two repos, a source is found in the one that has it, when run from %s',
  async (where) => {
    const { repo, vault } = project({ 'api.ts': '1', 'README.md': 'a', 'twin.ts': '1' });
    const web = new GitRepo(repo.at('../web'));
    web.commit('Start', { 'page.ts': '1', 'README.md': 'b', 'twin.ts': '2', 'old.ts': '3' });
    web.from(daysAgo(0.5)).commit('Remove', { 'twin.ts': null, 'old.ts': null });
    const sources = {
      page: ['page.ts'],
      both: ['README.md'],
      twin: ['twin.ts'],
      old: ['old.ts'],
      narrowed: ['README.md', 'page.ts'],
      split: ['api.ts', 'page.ts'],
    };
    vault.configure({ repos: { erp: '../erp', web: '../web' } });
    vault.write(
      items(Object.fromEntries(Object.entries(sources).map(([id, list]) => [id, { sources: list }]))),
    );
    const [place, flags] = [where === 'the vault' ? vault : repo, ['--vault', vault.path]];
    expect(verdicts(await findings(place, ...flags))).toEqual({
      page: 'fresh',
      both: 'unknown repo_unavailable',
      twin: 'unknown repo_unavailable',
      old: 'stale source_deleted',
      narrowed: 'fresh',
      split: 'fresh',
    });
    await write(place, 'verify', 'page', 'split', ...flags);
    expect(frontmatter(vault, 'Backlog/page.md')).toMatchObject({ source_repo: 'web', sources: ['page.ts'] });
    expect(frontmatter(vault, 'Backlog/split.md').sources).toEqual(['api.ts', 'web/page.ts']);
    expect((await creation(place, 'verify', 'both', ...flags)).error.hint).toContain('source_repo');
  },
);
