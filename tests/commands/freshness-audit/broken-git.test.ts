import { execFileSync } from 'node:child_process';
import { chmodSync } from 'node:fs';
import { delimiter } from 'node:path';
import { describe, expect, test } from 'vitest';
import { built, byId, creation, findings } from '../../helpers/cli';
import { daysAgo, Folder, GitRepo, note, NOW, project } from '../../helpers/repo';

const REAL_GIT = execFileSync('sh', ['-c', 'command -v git'], { encoding: 'utf8' }).trim();

function script(folder, name, body) {
  folder.write({ [name]: `#!/bin/sh\n${body}\n` });
  chmodSync(folder.at(name), 0o755);
  return folder.at(name);
}

/** A backlog with a note for each kind of question that git is asked, and two that need none. */
function backlog() {
  const { repo, vault, first } = project({ 'src/app.ts': 'export const maxAge = 1;\n' });
  const second = repo.commit('Raise the age (#7)', { 'src/app.ts': 'export const maxAge = 2;\n' });
  const recent = { last_verified_at: daysAgo(1) };
  vault.write({
    'Backlog/moved.md': note({ id: 'moved', source_commit: first, ...recent }),
    'Backlog/source.md': note(
      { id: 'source', source_commit: first, sources: ['src/app.ts'], ...recent },
      '`maxAge`',
    ),
    'Backlog/done.md': note({ id: 'done', status: 'done', source_commit: second }),
    'Backlog/old.md': note({ id: 'old', last_verified_at: daysAgo(30) }),
    'Backlog/young.md': note({ id: 'young', ...recent }),
  });
  return { repo, vault };
}

async function auditWithGit(vault, body) {
  const bin = new Folder();
  script(bin, 'git', `${body}\nexec '${REAL_GIT}' "$@"`);
  const env = { PATH: bin.path + delimiter + process.env.PATH, OBSX_GIT_TIMEOUT_MS: '3000' };
  const run = await built(vault, ['creation', 'freshness-audit', '--json', '--now', NOW], { env });
  expect(run.code).toBe(0);
  expect(run.stderr).toBe('');
  return run.data;
}

describe.skipIf(process.platform === 'win32')('when git cannot answer', () => {
  test.each([
    ['hangs', 'trap "" INT TERM; exec sleep 150', /gave no answer for 3 s/],
    ['is too old', 'echo "error: unknown option" >&2; echo "usage: git" >&2; exit 129', /2\.20 or later/],
    ['is killed', 'kill -9 $$', /failed/],
    ['says no in silence', 'exit 1', /failed/],
    [
      'fails midway through the history',
      `case "$*" in *rev-list*) '${REAL_GIT}' "$@" | head -c 70; echo "fatal: bad object" >&2; exit 128;; esac`,
      /rev-list failed: bad object/,
    ],
  ])('git %s: commit checks are unknown, and the age rule still runs', async (_name, body, cause) => {
    const report = await auditWithGit(backlog().vault, body);
    const found = byId(report);
    for (const id of ['moved', 'source', 'done']) {
      expect(found[id], id).toMatchObject({
        state: 'unknown',
        codes: expect.arrayContaining(['git_unavailable']),
      });
    }
    expect([found.old.state, found.young.state]).toEqual(['stale', 'fresh']);
    expect(JSON.stringify(report.warnings)).toMatch(cause);
  });

  test('a diff that is cut short never reads as "nothing changed"', async () => {
    const report = await auditWithGit(
      backlog().vault,
      'case "$*" in *diff-tree*) cat >/dev/null; exit 128;; esac',
    );
    // What a commit changed also decides whether it is tied to a done note.
    expect(report.fresh.map(({ id }) => id)).toEqual(['young']);
    expect(report.unknown.map(({ id }) => id)).toEqual(['done', 'moved', 'source']);
  });

  test('a .git that is no repo is repo_unavailable', async () => {
    const { repo, vault } = backlog();
    repo.write({ '.git/HEAD': null });
    expect((await findings(vault)).moved).toMatchObject({ state: 'unknown', codes: ['repo_unavailable'] });
  });

  test('a broken .git inside another repo is not answered for by that one', async () => {
    const outer = new GitRepo();
    const sha = outer.commit('Outer', { 'a.txt': 'a', 'inner/.git/junk': '' });
    const vault = new Folder().configure({ repos: { inner: outer.at('inner') } });
    vault.write({
      'Backlog/a.md': note({ id: 'a', status: 'done', source_repo: 'inner', source_commit: sha }),
    });
    expect((await findings(vault)).a.state).toBe('unknown');
  });
});

test('a repo without commits judges by age, and finds no commit', async () => {
  const repo = new GitRepo().write({
    'Backlog/young.md': note({ id: 'young', updated: daysAgo(1) }, 'See src/app.ts'),
    'Backlog/done.md': note({ id: 'done', status: 'done', source_commit: 'abc1234' }),
  });
  const { data } = await creation(repo, 'freshness-audit');
  expect([byId(data).young.state, byId(data).done.state]).toEqual(['fresh', 'unproven']);
  expect(data.repos).toMatchObject([{ head: null }]);
});

test('a partial clone is judged from what it has, and fetches nothing', async () => {
  const lines = (word) =>
    Array.from({ length: 30 }, (_, index) => `export const ${word}${index} = ${index};\n`).join('');
  const origin = new GitRepo();
  origin.git('config', 'uploadpack.allowFilter', 'true');
  const first = origin.commit('Start', {
    'src/a.ts': lines('a'),
    'src/b.ts': lines('b'),
    'src/c.ts': lines('c'),
  });
  origin.commit('Edit and move', {
    'src/a.ts': lines('z'),
    'src/b.ts': null,
    'lib/b.ts': `${lines('b')}//\n`,
  });
  const clone = origin.clone('--filter=blob:none');
  const at = (id, fields, body) =>
    note({ id, source_commit: first, last_verified_at: daysAgo(1), ...fields }, body);
  const vault = new Folder().configure({ repos: { erp: clone.path } }).write({
    'Backlog/changed.md': at('changed', { sources: ['src/a.ts'] }),
    'Backlog/same.md': at('same', { sources: ['src/c.ts'] }),
    'Backlog/symbol.md': at('symbol', { sources: ['src/a.ts#z1'] }),
    'Backlog/gone.md': at('gone', {}, 'See src/b.ts'),
    'Backlog/invented.md': at('invented', { status: 'done', source_commit: 'a'.repeat(40) }),
  });
  const objects = clone.git('count-objects', '-v');

  const found = await findings(vault);
  expect(found.changed).toMatchObject({ state: 'stale', codes: ['content_changed'] });
  expect(found.same.state).toBe('fresh');
  expect(found.symbol).toMatchObject({ state: 'unknown', codes: ['git_unavailable'] });
  expect(found.gone).toMatchObject({ state: 'stale', impact: 'gone' });
  expect(found.invented.state).toBe('unproven');
  expect(clone.git('count-objects', '-v')).toBe(objects);
});

test.skipIf(process.platform === 'win32')('no program that the config of a repo names is run', async () => {
  const repo = new GitRepo();
  const first = repo.commit('Start', {
    '.gitattributes': '* diff=x filter=x\n',
    'src/a.ts': 'const maxAge = 1;\n',
    'src/b.ts': 'const minAge = 1;\n',
  });
  repo.git('checkout', '-qb', 'work');
  const side = repo.commit('A-1 Work', { 'src/a.ts': 'const maxAge = 2;\n' });
  repo.git('checkout', '-q', 'main');
  repo.commit('A-1 Work (#1)', { 'src/a.ts': 'const maxAge = 2;\n' });
  repo.commit('Notes', {
    'src/b.ts': null,
    'Backlog/open.md': note(
      { id: 'open', source_commit: first, sources: ['src/'] },
      '`maxAge`, `minAge` in src/b.ts',
    ),
    'Backlog/mended.md': note({ id: 'mended', source_commit: first, sources: ['src/'] }, '`maxAge`'),
    'Backlog/done.md': note({ id: 'done', status: 'done', source_commit: side }),
    'Backlog/bare.md': note({ id: 'A-1', status: 'done' }),
  });
  repo.write({ 'src/a.ts': 'const maxAge = 3;\n' });
  const tools = new Folder();
  const program = script(tools, 'program', `touch '${tools.at('ran')}'`);
  const keys = [
    'core.fsmonitor',
    'core.pager',
    'diff.external',
    'diff.x.textconv',
    'diff.x.command',
    'filter.x.clean',
    'filter.x.smudge',
    'gpg.program',
  ];
  for (const key of keys) repo.git('config', key, program);
  repo.git('config', 'log.showSignature', 'true');

  for (const command of [
    'freshness-audit',
    'status',
    'check-stale',
    'affected --staged',
    `affected --since ${first}`,
    'explain open',
    'check',
    'verify mended',
  ]) {
    expect((await creation(repo, ...command.split(' '))).envelope.ok, command).toBe(true);
  }
  expect(tools.has('ran')).toBe(false);
});

test.skipIf(process.platform === 'win32')(
  'a program named git in the audited repo is never run',
  async () => {
    const { repo, vault } = backlog();
    script(repo, 'git', `touch '${repo.at('ran')}'; exit 1`);
    const env = { PATH: ['.', '', process.env.PATH].join(delimiter) };
    const { data } = await built(vault, ['creation', 'freshness-audit', '--json', '--now', NOW], { env });
    expect(data.warnings).toEqual([]);
    expect(repo.has('ran')).toBe(false);
  },
);
