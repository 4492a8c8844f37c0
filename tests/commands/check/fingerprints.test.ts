import { describe, expect, test } from 'vitest';
import { creation, obsx, write } from '../../helpers/cli';
import { conversation } from '../../helpers/hosts';
import { brokenIn, codeOf } from '../../helpers/references';
import { GitRepo, note } from '../../helpers/repo';

const limit = (value) => ({ 'src/limits.ts': `export const MAX_TRIES = ${value};\n` });
const fingerprints = async (repo) =>
  (await creation(repo, 'check')).data.broken.map((one) => one.fingerprint);

function started(files) {
  const repo = new GitRepo();
  repo.commit('Start', { 'src/a.ts': codeOf('a'), ...files });
  return repo;
}

test('a fingerprint outlasts a commit, an edit above it, a move of its file and a squash', async () => {
  const text = `${codeOf('prose')}\nRead \`src/a.ts\`.\n`;
  const repo = started({ 'a.md': text });
  const base = repo.head;
  repo.write({ 'src/a.ts': null });
  const first = await fingerprints(repo);
  expect(first).toHaveLength(1);
  repo.commit('Remove');
  repo.commit('Move and edit', { 'a.md': null, 'docs/b.md': `# Title\n\n${text}` });
  expect(await fingerprints(repo)).toEqual(first);
  repo.git('reset', '-q', '--soft', base);
  repo.commit('Squashed');
  expect(await fingerprints(repo)).toEqual(first);
});

describe('after it was acknowledged', () => {
  test('a value that changes again is new, whether or not its line was mended', async () => {
    const repo = started({ 'a.md': '`MAX_TRIES` is 3.\n', ...limit(3) });
    repo.commit('Raise', limit(4));
    await write(repo, 'acknowledge');
    expect(await brokenIn(repo)).toEqual([]);
    repo.commit('Raise again', limit(5));
    expect(await brokenIn(repo)).toEqual(['MAX_TRIES changed']);
    repo.commit('Mend', { 'a.md': '`MAX_TRIES` is 5.\n' });
    repo.commit('Lower', limit(4));
    expect(await brokenIn(repo)).toEqual(['MAX_TRIES changed']);
  });

  test.each([
    ['path', 'Read `src/b.ts`.', { 'src/b.ts': codeOf('b') }, { 'src/b.ts': null }],
    ['folder', 'Read `src/b/`.', { 'src/b/c.ts': '1', 'src/b/d.ts': '2' }, { 'src/b': null }],
    ['link', 'Read [it](src/b.ts).', { 'src/b.ts': codeOf('b') }, { 'src/b.ts': null }],
    ['anchor', 'Read [it](b.md#set-up).', { 'b.md': '# Set up\n' }, { 'b.md': 'Text\n' }],
    ['name', 'Call `parseOrder`.', { 'b.ts': 'function parseOrder() {}\n' }, { 'b.ts': '\n' }],
    [
      'script',
      'Run `npm run lint`.',
      { 'package.json': '{"scripts":{"lint":"x"}}' },
      { 'package.json': '{}' },
    ],
    ['value', '`MAX_TRIES` is 3.', limit(3), limit(4)],
  ])('a %s that holds again and then breaks again is new', async (_kind, line, holding, breaking) => {
    const repo = started({ 'a.md': `${line}\n`, ...holding });
    repo.commit('Break', breaking);
    await write(repo, 'acknowledge');
    expect(await brokenIn(repo)).toEqual([]);
    repo.commit('Restore', holding);
    repo.commit('Break again', breaking);
    expect(await brokenIn(repo)).toHaveLength(1);
  });

  test('by 0.2, which wrote no fingerprint, it stays acknowledged', async () => {
    const repo = started({ 'a.md': 'Read `src/a.ts`.\n' });
    const entry = { path: 'a.md', cause: 'broken_path', about: 'src/a.ts' };
    repo.commit('Remove', { 'src/a.ts': null, '.obsx/acknowledged/old.jsonl': `${JSON.stringify(entry)}\n` });
    expect((await creation(repo, 'check')).data).toMatchObject({ broken: [], acknowledged: [{ line: 1 }] });
  });
});

describe('the hooks and --since agree', () => {
  const placesIn = (said) => (said ?? '').match(/[\w/]+\.md:\d+/g) ?? [];
  const since = async (repo, ...paths) =>
    (await creation(repo, 'check', ...paths, '--since', 'HEAD')).data.broken.map(
      ({ path, line }) => `${path}:${line}`,
    );
  async function beforeCommit(repo) {
    const { stdout, stderr } = await obsx(repo, ['hook', 'pre-commit']);
    return placesIn(stdout + stderr);
  }

  test.each([
    ['a removal', { 'src/a.ts': null }, ['docs/a.md:1']],
    [
      'a new line that cites a path which is dead already',
      { 'docs/b.md': 'Read `src/old.ts`.\n' },
      ['docs/b.md:1'],
    ],
    [
      'a second such line in a file that has one',
      { 'README.md': 'Edit `src/old.ts`.\n\nStart at `src/old.ts`.\n' },
      ['README.md:1'],
    ],
    ['an old fault that only moves down', { 'README.md': '# Shop\n\nStart at `src/old.ts`.\n' }, []],
    [
      'a respelling with the removal',
      { 'src/a.ts': null, 'docs/a.md': 'Read `./src/a.ts`.\n' },
      ['docs/a.md:1'],
    ],
    [
      'a line that moves to another file with the removal',
      { 'src/a.ts': null, 'docs/a.md': 'Text\n', 'docs/b.md': 'Read `src/a.ts`.\n' },
      ['docs/b.md:1'],
    ],
    [
      'a note that is reopened',
      { 'docs/done.md': note({ status: 'todo' }, 'Fix `src/old.ts`.') },
      ['docs/done.md:4'],
    ],
  ])('on %s', async (_what, change, expected) => {
    const repo = started({
      'src/old.ts': codeOf('old'),
      'README.md': 'Start at `src/old.ts`.\n',
      'docs/a.md': 'Read `src/a.ts`.\n',
      'docs/done.md': note({ status: 'done' }, 'Fix `src/old.ts`.'),
    });
    repo.commit('Drop the old code', { 'src/old.ts': null });
    const agent = conversation(repo);
    await agent.start();
    repo.write(change).git('add', '-A');
    expect(await since(repo)).toEqual(expected);
    expect(await since(repo, 'docs', 'README.md')).toEqual(expected);
    expect(await beforeCommit(repo)).toEqual(expected);
    expect(placesIn(await agent.stop())).toEqual(expected);
    expect(await agent.stop()).toBeNull();
  });

  test('but a commit has only what is staged, of the Markdown as of the code', async () => {
    const repo = started({ 'a.md': 'Read `src/a.ts`.\n' });
    repo.git('mv', 'src/a.ts', 'src/b.ts');
    repo.write({ 'a.md': 'Read `src/b.ts`.\n' });
    expect([await beforeCommit(repo), await since(repo)]).toEqual([['a.md:1'], []]);
    repo.git('add', 'a.md');
    repo.write({ 'a.md': 'Read `src/a.ts`.\n' });
    expect([await beforeCommit(repo), await since(repo)]).toEqual([[], ['a.md:1']]);
  });
});
