import { symlinkSync } from 'node:fs';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { built, creation, obsx, write } from '../../helpers/cli';
import { brief, codeOf } from '../../helpers/references';
import { Folder, GitRepo } from '../../helpers/repo';

const LINE = 'Read `src/old.ts`.\n';

/** A repo in which some documents name a file, which a second commit deletes. */
function afterDeletion(files) {
  const repo = new GitRepo();
  repo.commit('Start', { 'src/old.ts': 'export function parseOrder() {}\n', ...files });
  repo.commit('Drop the old parser', { 'src/old.ts': null });
  return repo;
}

const all = (paths, text) => Object.fromEntries(paths.map((path) => [path, text]));
const pathsOf = (entries) => entries.map(({ path }) => path);

describe('the files that it reads', () => {
  const live = [
    '.claude/skills/own/SKILL.md',
    '.cursor/rules/a.mdc',
    '.cursorrules',
    'README.md',
    'docs/a.mdx',
  ];
  const leftOut = {
    '.agents/skills/locked/SKILL.md': 'vendored',
    '.claude/skills/licensed/SKILL.md': 'vendored',
    'CHANGELOG.md': 'record',
    'parser/resources/doctests/a.md': 'fixture',
    'templates/task.md': 'template',
    'tests/fixtures/a.md': 'fixture',
  };
  const files = {
    ...all([...live, ...Object.keys(leftOut)], LINE),
    '.claude/skills/licensed/LICENSE.txt': 'MIT',
    'skills-lock.json': '{"skills": {"locked": {}}}',
  };

  test('are the live Markdown that the repo tracks, and a symlink counts once', async () => {
    const repo = afterDeletion(files);
    symlinkSync('README.md', repo.at('CLAUDE.md'));
    repo.commit('Link');
    const { data } = await creation(repo.write({ 'untracked.md': '[a](none.md)' }), 'check');
    expect(pathsOf(data.broken)).toEqual(live);
    expect(Object.fromEntries(data.skipped.map(({ path, reason }) => [path, reason]))).toEqual(leftOut);
  });

  test('are those of a folder that is named, and any file that is named', async () => {
    const repo = afterDeletion(files);
    const { data } = await creation(repo, 'check', 'docs', 'templates', 'CHANGELOG.md');
    expect(pathsOf(data.broken)).toEqual(['CHANGELOG.md', 'docs/a.mdx']);
    for (const typed of ['docs/none.md', 'doc'])
      expect((await creation(repo, 'check', typed)).error.message).toContain('is not a file');
  });
});

test('instructions that move to AGENTS.md, and leave a pointer behind, are not renewed by that', async () => {
  const repo = afterDeletion({ 'CLAUDE.md': LINE });
  repo.commit('Share the instructions', { 'AGENTS.md': LINE, 'CLAUDE.md': '@AGENTS.md\n' });
  expect(pathsOf((await creation(repo, 'check')).data.broken)).toEqual(['AGENTS.md']);
  expect((await creation(repo, 'check', '--since', 'HEAD~')).data.broken).toEqual([]);
});

test('a document that is moved without git keeps its warnings, and they are not new', async () => {
  const repo = afterDeletion({ 'docs/guide.md': LINE });
  repo.write({ 'docs/guide.md': null, 'docs/manual.md': LINE });
  expect((await creation(repo, 'check')).data.broken).toMatchObject([
    { path: 'docs/manual.md', confidence: 'certain' },
  ]);
  expect((await creation(repo, 'check', '--since', 'HEAD')).data.broken).toEqual([]);
});

test('in a repo that tracks nothing yet, the Markdown on disk is read', async () => {
  const repo = new GitRepo().write({ 'README.md': '[a](none.md)\n' });
  expect((await creation(repo, 'check')).data.broken.map(brief)).toEqual(['none.md missing']);
});

describe('its text', () => {
  test("shows each line with its cause and its way out, and agents' files first", async () => {
    const repo = afterDeletion({
      'ABOUT.md': LINE,
      'CLAUDE.md': '请看 src/a.ts\n',
      'CHANGELOG.md': LINE,
      'src/a.ts': codeOf('a'),
    });
    repo.write({ 'src/a.ts': null, 'src/b.ts': codeOf('a') });
    const { code, stdout } = await built(repo, ['check']);
    expect(code).toBe(1);
    expect(stdout.trimEnd().split('\n')).toEqual([
      'CLAUDE.md:1:4: src/a.ts moved to src/b.ts',
      '    请看 src/a.ts',
      '         ^^^^^^^^',
      '    broken by changes that are not committed',
      '    repair: src/b.ts',
      '',
      'ABOUT.md:1:7: src/old.ts is gone',
      '    Read `src/old.ts`.',
      '          ^^^^^^^^^^',
      `    broken by ${repo.head.slice(0, 7)} 2026-03-11 Drop the old parser`,
      '',
      '2 broken references in 2 files.',
      'Checked 2 references in 2 files. Left out 1 file (1 about the past).',
      'To repair the 1 that moved: obsx repair --allow-write',
      'Edit the other lines, or keep a mention that is meant: obsx repair FILE --keep TEXT --allow-write',
      "Reviewed in the agents' files: 0 of 1 block. Only a reader can tell whether the rest is true: obsx review",
    ]);
  });

  test('says what a clean run checked', async () => {
    const { code, stdout } = await obsx(afterDeletion({ 'README.md': 'See a.ts.\n', 'a.ts': '1' }), [
      'check',
    ]);
    expect([code, stdout]).toEqual([0, 'Nothing is broken.\nChecked 1 reference in 1 file.\n']);
  });

  test('shows progress on a terminal once a run is long, and clears it', async () => {
    const repo = afterDeletion({ 'README.md': LINE });
    let now = Date.now();
    const clock = vi.spyOn(Date, 'now').mockImplementation(() => (now += 600));
    onTestFinished(() => clock.mockRestore());
    const { stderr } = await obsx(repo, ['check'], { tty: true });
    const lines = stderr.split('\r\x1b[K').map((line) => line.replace(/ \(\d+ s\)$/, ''));
    const moves = lines.filter((line, index) => line !== lines[index - 1]);
    expect(moves.slice(-3)).toEqual(['Finding references: 0 of 1', 'Reading history: 1 MB', '']);
    expect(new Set(moves.slice(1)).size).toBe(moves.length - 1);
  });

  test('tells a log once that it is filling the cache, and not when that is full', async () => {
    const pages = Array.from({ length: 120 }, (_, index) => [`page${index}.md`, `Page ${index}\n`]);
    const repo = afterDeletion({ 'README.md': LINE, ...Object.fromEntries(pages) });
    const env = { XDG_CACHE_HOME: new Folder().path };
    let now = Date.now();
    const clock = vi.spyOn(Date, 'now').mockImplementation(() => (now += 600));
    onTestFinished(() => clock.mockRestore());
    expect((await obsx(repo, ['check'], { env })).stderr).toMatch(/^obsx is filling its cache\..*\n$/);
    expect((await obsx(repo, ['check'], { env })).stderr).toBe('');
  });
});

describe('what it cannot check is never passed', () => {
  const files = {
    'AGENTS.md': 'Call `parseOrder` of `src/old.ts`.\n',
    'links.md': '[a](none.md) [b](AGENTS.md)\n',
  };

  /** The dead link is found all the same. Without it, the exit still says that something is unchecked. */
  async function expectOnlyLinksChecked(folder, options) {
    const { code, data } = await obsx(folder, ['check', '--json'], options);
    expect([code, data.broken.map(brief)]).toEqual([1, ['none.md missing']]);
    expect(pathsOf(data.unchecked)).toContain('AGENTS.md');
    const alone = await obsx(folder, ['check', 'AGENTS.md'], options);
    expect(alone.code).toBe(2);
    expect(alone.stdout).toContain('Not fully checked: AGENTS.md');
  }

  test('in a folder that is no repo', () => expectOnlyLinksChecked(new Folder().write(files)));

  test('where git is not installed', async () => {
    const { code, data } = await built(afterDeletion(files), ['check', '--json'], { env: { PATH: '' } });
    expect([code, data.broken.map(brief)]).toEqual([1, ['none.md missing']]);
    expect(pathsOf(data.unchecked)).toContain('AGENTS.md');
  });

  test('in a shallow clone', () => expectOnlyLinksChecked(afterDeletion(files).clone('--depth=1')));

  test('in a partial clone', async () => {
    const repo = afterDeletion({ ...files, 'AGENTS.md': 'Call `parseOrder`.\n' });
    repo.git('config', 'uploadpack.allowFilter', 'true');
    await expectOnlyLinksChecked(repo.clone('--filter=blob:none'));
  });

  test('in a file that is not text', () =>
    expectOnlyLinksChecked(afterDeletion({ ...files, 'AGENTS.md': Buffer.from([0, 1, 2, 0, 255]) })));
});

test('Markdown outside a sparse checkout is checked from git, and is not repaired', async () => {
  const repo = new GitRepo();
  repo.commit('Start', {
    'src/a.ts': codeOf('a'),
    'docs/guide.md': 'See `src/a.ts`.\n',
    'old.md': 'See `src/a.ts`.\n',
  });
  repo.commit('Move', { 'src/a.ts': null, 'src/b.ts': codeOf('a') });
  repo.git('sparse-checkout', 'set', 'src');
  repo.write({ 'old.md': null });
  expect((await creation(repo, 'check')).data.broken).toMatchObject([
    { path: 'docs/guide.md', successor: 'src/b.ts' },
  ]);
  expect((await write(repo, 'repair')).warnings).toEqual([expect.stringMatching(/guide\.md is not on disk/)]);
});

test('text in and after a list that is nested very deeply is checked', async () => {
  const list = Array.from({ length: 70 }, (_, depth) => `${'  '.repeat(depth)}- Step\n`).join('');
  const repo = new GitRepo();
  repo.commit('Start', {
    'README.md': `${list.trimEnd()} [a](a.md)\n\n${'> '.repeat(120)}[b](b.md)\n\nSee [c](c.md).\n`,
  });
  expect((await creation(repo, 'check')).data.broken.map(({ text }) => text)).toEqual([
    'a.md',
    'b.md',
    'c.md',
  ]);
});
