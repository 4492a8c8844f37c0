import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { BIN, built, creation, obsx, states } from '../helpers/cli';
import { git, installedEnv, snapshot, writeScripts } from '../helpers/hooks';
import { GitRepo, note, project } from '../helpers/repo';

const ITEM = 'notes/Backlog/login.md';
const item = (fields = {}, body = '# Fix login\n') =>
  note({ id: 'ERP-1', status: 'ready', last_touched: new Date().toISOString(), ...fields }, body);
const app = (value) => ({ 'src/app.ts': `export const app = ${value};\n` });
const DONE = { [ITEM]: item({ status: 'done' }) };

const install = async (repo, ...flags) =>
  (await built(repo, ['install', 'git', '--allow-write', '--json', ...flags])).data;
const uninstall = (repo) => built(repo, ['uninstall', 'git', '--allow-write']);
const times = (said, word) => said.split(word).length - 1;

/** A repo with its vault inside it, and a note that rests on `app`. */
function inRepo(files = {}) {
  const repo = new GitRepo();
  const first = repo.commit('Start', app(1));
  repo.commit('Plan', { [ITEM]: item({ source_commit: first, sources: ['src/app.ts#app'] }), ...files });
  return { repo, first };
}

describe('pre-commit', () => {
  test('a completion written from a shell is flagged by the audit, the pack and the commit hook', async () => {
    const { repo, first } = inRepo();
    await install(repo);
    const { head } = repo.write(DONE);
    expect(await states(repo)).toEqual({ 'ERP-1': 'unproven' });
    expect((await creation(repo, 'context-pack')).data.markdown).toMatch(/1 unproven completion[^]*ERP-1/);
    for (const how of [['-a'], [ITEM]]) {
      const { code, said } = git(repo, 'commit', '-m', 'Close', ...how);
      expect([code, repo.head]).toEqual([1, head]);
      expect(said).toContain('ERP-1 (Backlog/login.md): completion requires repo evidence');
    }
    repo.write({ [ITEM]: item({ status: 'done', source_commit: first, closed_because: 'It is the work' }) });
    expect(git(repo, 'commit', '-qam', 'Close')).toEqual({ code: 0, said: '' });
  });

  test('judges the staged text, and not the file', async () => {
    const { repo } = inRepo();
    repo.write(DONE).git('add', '-A');
    repo.write({ [ITEM]: item() });
    expect((await obsx(repo, ['hook', 'pre-commit'])).code).toBe(1);
    repo.git('add', '-A');
    repo.write(DONE);
    expect((await obsx(repo, ['hook', 'pre-commit'])).code).toBe(0);
  });

  test('refuses in a first commit, and warns of evidence that it cannot confirm', async () => {
    const repo = new GitRepo().write(DONE);
    repo.git('add', '-A');
    expect((await obsx(repo, ['hook', 'pre-commit'])).code).toBe(1);
    repo.write({ [ITEM]: item({ status: 'done', source_pr: 42 }) }).git('add', '-A');
    expect(await obsx(repo, ['hook', 'pre-commit'])).toMatchObject({
      code: 0,
      stdout: expect.stringContaining('unconfirmed evidence'),
    });
  });

  test('an old unproven completion blocks neither other commits nor its own edit, move or merge', async () => {
    const { repo } = inRepo(DONE);
    repo.git('switch', '-qc', 'topic');
    repo.commit('Close another', { 'notes/Backlog/b.md': item({ id: 'ERP-2', status: 'done' }) });
    repo.git('switch', '-q', 'main');
    await install(repo);
    repo.commit('Unrelated', app(2));
    repo.commit('Edit', { [ITEM]: item({ status: 'done' }, 'More.\n') });
    repo.write({ [ITEM]: null, 'notes/Backlog/old/a.md': item({ status: 'done' }, 'Other words.\n') });
    repo.git('add', '-A');
    expect((await obsx(repo, ['hook', 'pre-commit'])).code).toBe(0);
    repo.commit('Move');
    repo.git('merge', '--no-commit', 'topic');
    expect(git(repo, 'commit', '-qm', 'Merge')).toEqual({ code: 0, said: '' });
  });

  test('mentions the affected notes of a vault outside the repo, from a worktree too', async () => {
    const { repo, vault, first } = project();
    vault.write({ 'Backlog/a.md': item({ source_commit: first, sources: ['src/app.ts#app'] }) });
    await install(repo, '--vault', '../vault');
    repo.git('worktree', 'add', '-q', '../trees/topic');
    const worktree = new GitRepo(join(repo.path, '../trees/topic')).write(app(2));
    const { code, said } = git(worktree, 'commit', '-qam', 'Change');
    expect(code).toBe(0);
    expect(said).toMatch(/direct: ERP-1 .*src\/app\.ts#app changed/);
    expect(said).toContain(`obsx audit --vault ${vault.path}`);
  });

  test('lets the commit through when the settings are broken or obsx is gone', async () => {
    const { repo } = inRepo();
    await install(repo);
    repo.write({ ...DONE, 'notes/.obsx/config.json': '{' });
    expect(git(repo, 'commit', '-qam', 'One')).toEqual({
      code: 0,
      said: expect.stringContaining('config.json'),
    });
    const hook = repo.read('.git/hooks/pre-commit');
    repo.write({ '.git/hooks/pre-commit': hook.replaceAll(BIN, '/gone').replace('else obsx', 'else /gone') });
    expect(git(repo, 'commit', '--allow-empty', '-qm', 'Two')).toEqual({
      code: 0,
      said: expect.stringContaining('/gone'),
    });
  });
});

describe('after a move', () => {
  test.each([
    ['a pull', false, ['pull', '-q']],
    ['a merge', true, ['pull', '-q', '--no-rebase', '--no-edit']],
    ['a pull that rebases', true, ['pull', '-q', '--rebase']],
    ['a rebase with nothing to replay', false, ['rebase', '-q', 'origin/main']],
    ['a checkout', false, ['checkout', '-q', 'origin/main']],
  ])('%s names what it made stale, once', async (_name, hasOwnCommit, args) => {
    const old = { 'notes/Backlog/old.md': item({ id: 'OLD', last_touched: '2020-01-01' }) };
    const { repo: origin } = inRepo(old);
    const repo = origin.clone();
    origin.commit('Change', app(2));
    if (hasOwnCommit) repo.commit('Mine', { 'README.md': 'Mine\n' });
    repo.git('fetch', '-q');
    await install(repo);
    const { code, said } = git(repo, ...args);
    expect([code, times(said, 'direct: ERP-1'), said.includes('OLD')]).toEqual([0, 1, false]);
  });

  test('an amend reports; a new branch, a restored file and a new wording do not', async () => {
    const { repo } = inRepo();
    await install(repo);
    expect(git(repo, 'switch', '-qc', 'topic')).toEqual({ code: 0, said: '' });
    expect(git(repo.write(app(2)), 'checkout', '-q', '--', 'src')).toEqual({ code: 0, said: '' });
    expect(git(repo, 'commit', '-q', '--amend', '-m', 'Reworded')).toEqual({ code: 0, said: '' });
    expect(git(repo.write(app(2)), 'commit', '-qa', '--amend', '-m', 'More').said).toContain(
      'made 1 note stale',
    );
  });

  test('keeps to a few lines, the worst first, and counts the rest', async () => {
    const { repo, first } = inRepo();
    for (let n = 0; n < 60; n++) {
      const sources = n < 20 ? ['src/app.ts'] : undefined;
      repo.write({
        [`notes/Backlog/${n}.md`]: item({ id: `N-${n}`, source_commit: first, sources }, '`app_x`'),
      });
    }
    const from = repo.commit('More notes');
    const to = repo.commit('Change', { 'src/app.ts': null, ...DONE });
    const { code, stdout } = await obsx(repo, ['hook', 'post-checkout', from, to, '1']);
    const lines = stdout.trimEnd().split('\n');
    expect([code, lines.length]).toEqual([0, 9]);
    expect(lines[0]).toBe('obsx: this made 60 notes stale and brought in 1 unproven or in conflict');
    expect(lines[1]).toContain('unproven: ERP-1');
    expect(lines.slice(6, 8)).toEqual(['  and 16 more', '  40 of lower impact']);
    const later = repo.commit('Again', { 'README.md': 'More\n' });
    expect((await obsx(repo, ['hook', 'post-checkout', to, later, '1'])).stdout).toBe('');
  });
});

describe('installing beside other hooks', () => {
  /** Installs twice, commits a change that our hook mentions, and removes the hooks again. */
  async function expectBothRun(repo, folder, from = repo) {
    const [before, config] = [snapshot(repo.at(folder)), repo.read('.git/config')];
    expect((await built(from, ['install', 'git'])).stdout).toContain('[dry-run]');
    expect(snapshot(repo.at(folder))).toEqual(before);
    await install(from);
    expect((await install(from)).changes).toEqual([]);
    const { code, said } = git(from.write(app(2)), 'commit', '-qam', 'Change');
    expect([code, times(said, 'direct: ERP-1'), times(said, 'theirs: pre-commit')]).toEqual([0, 1, 1]);
    expect(git(from.write(DONE), 'commit', '-qam', 'Close').code).toBe(1);
    await uninstall(from);
    expect([snapshot(repo.at(folder)), repo.read('.git/config')]).toEqual([before, config]);
  }

  const THEIRS = 'echo "theirs: $(basename "$0")"\nexit 0';

  test.each([
    ['a shell script that exits', `#!/usr/bin/env bash\nset -eu\n${THEIRS}`],
    ['a script without a first line', THEIRS],
    ['a script in another language', '#!/usr/bin/env node\nconsole.log("theirs: pre-commit");\n'],
  ])('%s', async (_name, script) => {
    const { repo } = inRepo();
    writeScripts(repo, { '.git/hooks/pre-commit': script });
    await expectBothRun(repo, '.git/hooks');
  });

  test('a link to a tracked script, from a worktree', async () => {
    const { repo } = inRepo();
    writeScripts(repo, { 'tools/hook': `#!/bin/sh\n${THEIRS}` });
    repo.commit('Add a hook');
    symlinkSync('../../tools/hook', repo.at('.git/hooks/pre-commit'));
    repo.git('worktree', 'add', '-q', '../topic');
    await expectBothRun(repo, '.git/hooks', new GitRepo(join(repo.path, '../topic')));
    expect(repo.isClean).toBe(true);
  });

  test('husky 9, whose own folder is left alone', async () => {
    const { repo } = inRepo({ '.husky/pre-commit': THEIRS, '.husky/_/.gitignore': '*' });
    writeScripts(repo, { '.husky/_/pre-commit': '#!/bin/sh\nexec sh -e .husky/pre-commit "$@"\n' });
    repo.git('config', 'core.hooksPath', '.husky/_');
    await expectBothRun(repo, '.husky');
    const { data } = await built(repo, ['install', 'git', '--json'], { env: installedEnv() });
    expect(data.changes[0].path).toBe('.husky/pre-commit');
    expect(data.changes[0].diff).toContain('+obsx hook pre-commit');
    expect(data.changes[0].diff).not.toContain(BIN);
  });

  test('husky 8, which runs each script twice', async () => {
    const { repo } = inRepo({
      '.husky/_/husky.sh': 'if [ -z "$AGAIN" ]; then AGAIN=1 sh -e "$0" "$@"; exit $?; fi\n',
    });
    writeScripts(repo, {
      '.husky/pre-commit': `#!/usr/bin/env sh\n. "$(dirname -- "$0")/_/husky.sh"\n\n${THEIRS}`,
    });
    repo.git('config', 'core.hooksPath', '.husky');
    await expectBothRun(repo, '.husky');
  });

  test('theirs keeps its stdin and its veto, and one that was off stays off', async () => {
    const { repo } = inRepo({});
    writeScripts(repo, { '.git/hooks/post-rewrite': '#!/bin/sh\necho "$1 $(cat)"\n' });
    repo.write({ '.git/hooks/post-checkout': '#!/bin/sh\necho off\n' });
    await install(repo);
    const { head } = repo;
    expect(git(repo, 'commit', '-q', '--amend', '-m', 'Reworded').said).toBe(`amend ${head} ${repo.head}\n`);
    expect(git(repo, 'switch', '-qc', 'topic')).toEqual({ code: 0, said: '' });
    repo.write({ '.git/hooks/pre-commit': `${repo.read('.git/hooks/pre-commit')}exit 1\n` });
    expect(git(repo, 'commit', '--allow-empty', '-m', 'Vetoed').code).toBe(1);
    await uninstall(repo);
    expect(repo.read('.git/hooks/pre-commit')).toBe('#!/bin/sh\nexit 1\n');
  });
});

test('a linked hook still finds its files, and a program its name', async () => {
  const { repo } = inRepo();
  writeScripts(repo, {
    'scripts/lib.sh': 'echo "library for $(basename "$0")"\n',
    'scripts/hook': '#!/bin/sh\n. "$(dirname "$0")/../../scripts/lib.sh"\n',
    '.git/hooks/post-checkout':
      '#!/usr/bin/env node\nconsole.log("I am", require("path").basename(process.argv[1]));\n',
  });
  symlinkSync('../../scripts/hook', repo.at('.git/hooks/pre-commit'));
  const before = snapshot(repo.at('.git'));
  await install(repo);
  await uninstall(repo);
  expect(snapshot(repo.at('.git'))).toEqual(before);
  await install(repo);
  expect(git(repo, 'commit', '-q', '--allow-empty', '-m', 'x')).toEqual({
    code: 0,
    said: 'library for pre-commit\n',
  });
  expect(git(repo, 'switch', '-qc', 'other').said).toBe('I am post-checkout\n');
});

test("a variable that names another vault does not turn off the gate on the repo's own", async () => {
  const { repo } = inRepo();
  repo.write(DONE).git('add', '-A');
  const env = { OBSIDIAN_VAULT_PATH: project().vault.path };
  expect((await obsx(repo, ['hook', 'pre-commit'], { env })).code).toBe(1);
});
