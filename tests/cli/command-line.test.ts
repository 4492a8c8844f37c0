import { execFileSync } from 'node:child_process';
import { chmodSync, statSync, utimesSync } from 'node:fs';
import { expect, test } from 'vitest';
import { operations } from '../../shared/commands';
import { built, creation, obsx, text, write } from '../helpers/cli';
import { items, snapshot } from '../helpers/notes';
import { daysAgo, Folder, GitRepo, NOW, project } from '../helpers/repo';

const OLD = { last_verified_at: daysAgo(30) };

test('the envelope is all that --json prints, wherever the flag stands', async () => {
  const vault = new Folder().write(items({ a: OLD }));
  for (const at of [0, 1, 2, 3]) {
    const { code, envelope, stderr } = await obsx(
      vault,
      ['creation', 'backlog', 'list'].toSpliced(at, 0, '--json'),
    );
    expect([code, stderr]).toEqual([0, '']);
    expect(envelope).toEqual({
      ok: true,
      command: 'creation backlog list',
      vault: vault.path,
      duration_ms: expect.any(Number),
      data: expect.any(Object),
    });
  }
});

test.each([
  [['freshnes-audit'], 'UsageError', 'Did you mean freshness-audit?'],
  [['start'], 'UsageError', 'Did you mean obsx sync start?'],
  [['audit', '--no-such'], 'UsageError', 'See obsx audit --help.'],
  [['freshness-audit', '--strcit'], 'UsageError', 'Did you mean --strict?'],
  [['status', 'extra'], 'UsageError', 'too many arguments'],
  [['status', '--now', 'noon'], 'UsageError', '--now'],
  [['status', '--include', ''], 'UsageError', 'empty'],
  [['verify'], 'UsageError', 'no note'],
  [['can-complete'], 'UsageError', 'NOTE is required'],
  [['can-complete', 'a', '--id', 'b'], 'UsageError', 'twice'],
  [['backlog', 'show', 'logn'], 'NoteNotFound', 'Did you mean login?'],
  [['backlog', 'show', '../outside.md'], 'NoteNotFound', 'outside.md'],
  [['backlog', 'add', '--title', 'T'], 'UsageError', '--project is required'],
  [['backlog', 'update', 'login'], 'UsageError', 'nothing to update'],
  [['backlog', 'update', 'login', '--priority', 'P9'], 'UsageError', 'P0, P1, P2, P3'],
  [['backlog', 'update', 'login', '--confidence', 'high'], 'UsageError', '0 to 1'],
  [['backlog', 'update', 'login', '--source-pr', 'soon'], 'UsageError', 'owner/repo#42'],
  [['sync', 'checkpoint', '--summary', ' '], 'UsageError', 'blank'],
  [['context-pack', '--budget', '5'], 'UsageError', '--budget'],
])('%j exits 2 with one clear error, as JSON and as text', async (args, type, words) => {
  const vault = new Folder(new Folder().write({ 'outside.md': '' }).at('vault')).write(items({ login: {} }));
  const { code, envelope } = await obsx(vault, ['creation', ...args, '--json']);
  expect([code, envelope]).toMatchObject([
    2,
    { ok: false, error: { type, exit_code: 2, hint: expect.stringMatching(/\S/) } },
  ]);
  expect(envelope).not.toHaveProperty('data');
  const plain = await obsx(vault, ['creation', ...args]);
  expect(plain).toMatchObject({ code: 2, stdout: '', stderr: expect.stringContaining(words) });
  expect(plain.stderr).toMatch(/^error: .+\n.+\n$/);
});

test.each([[[]], [['creation']], [['creation', 'backlog']], [['creation', 'sync']]])(
  'the group %j prints its usage and exits 1',
  async (args) => {
    expect(await obsx(new Folder(), args)).toMatchObject({
      code: 1,
      stdout: '',
      stderr: expect.stringMatching(/^Usage:/),
    });
  },
);

test('every command has help with examples, and needs no vault for it', async () => {
  for (const { name } of Object.values(operations)) {
    const short = `obsx ${name.replace('freshness-', '')}`;
    for (const words of [['creation', ...name.split(' ')], short.split(' ').slice(1)]) {
      const { code, stdout } = await obsx(new Folder(), [...words, '--help']);
      expect([code, stdout]).toEqual([0, expect.stringContaining(`Examples:\n  ${short}`)]);
      expect(stdout).toMatch(new RegExp(`^Usage: ${short} `));
    }
  }
});

test('the help leads with the commands of every day, and names all the others on one screen', async () => {
  const { stdout } = await obsx(new Folder(), ['--help']);
  expect(stdout).toMatch(/Every day:\n {2}check /);
  expect(stdout.split('\n').length).toBeLessThan(42);
  const names = Object.values(operations).map(({ name }) => name.replace('freshness-', '').split(' ')[0]);
  for (const name of [...names, 'install', 'uninstall', 'doctor', 'mcp', 'hook', 'lsp'])
    expect(stdout).toMatch(new RegExp(`(?: {2}|, )${name}(?: {2}|,|\n)`));
});

test('check --fix is repair', async () => {
  const repo = new GitRepo();
  repo.commit('Start', { 'README.md': 'See `src/a.ts`.\n', 'src/a.ts': 'export const answer = 42;\n' });
  repo.git('mv', 'src/a.ts', 'src/b.ts');
  const repaired = await obsx(repo, ['repair', 'README.md']);
  expect((await obsx(repo, ['check', '--fix', 'README.md'])).stdout).toBe(repaired.stdout);
  expect(repo.read('README.md')).toContain('src/a.ts');
  expect((await obsx(repo, ['check', '--fix', '--all'])).stderr).toContain('--fix does not go with --all');
  await obsx(repo, ['check', '--fix', '--allow-write']);
  expect(repo.read('README.md')).toBe('See `src/b.ts`.\n');
});

test.each([
  ['audit --fail-on stale', 'creation freshness-audit --fail-on stale'],
  ['freshness-audit', 'creation freshness-audit'],
  ['backlog show a', 'creation backlog show a'],
  ['verify a', 'creation verify a'],
  ['verify a --no-such', 'creation verify a --no-such'],
  ['sync', 'creation sync'],
])('obsx %s answers exactly as obsx %s', async (short, long) => {
  const vault = new Folder().write(items({ a: OLD }));
  const answer = async (line) => {
    const { code, envelope } = await obsx(vault, ['--json', '--now', NOW, ...line.split(' ')]);
    return { code, ...envelope, duration_ms: 0 };
  };
  expect(await answer(short)).toEqual(await answer(long));
  expect((await answer(short)).command).toMatch(/^creation \w/);
});

test('colour is only for a terminal without NO_COLOR', async () => {
  const vault = new Folder().write(items({ a: OLD }));
  const isColoured = async (tty, NO_COLOR) =>
    (
      await obsx(vault, ['creation', 'freshness-audit'], { tty, env: { NO_COLOR, TERM: 'xterm' } })
    ).stdout.includes('\x1b[');
  expect([await isColoured(true), await isColoured(false), await isColoured(true, '1')]).toEqual([
    true,
    false,
    false,
  ]);
});

test("a note's text cannot steer the terminal", async () => {
  const steer = '"\\e[2J\\x9b1m\\r\\u202e"';
  const vault = new Folder().write(
    items({
      'a\x1b[2J': { ...OLD, id: undefined, title: steer, status: steer, next_action: steer, body: '\x1b[2J' },
    }),
  );
  const path = 'Backlog/a\x1b[2J.md';
  for (const args of [
    ['freshness-audit'],
    ['status'],
    ['context-pack'],
    ['backlog', 'list'],
    ['backlog', 'show', path],
    ['verify', path],
    ['sync', 'start'],
  ]) {
    expect((await text(vault, ...args)).replaceAll('\n', ''), args[0]).toMatch(/^[^\p{Cc}\u202e]+$/u);
  }
});

test('a reader that closes the pipe is no failure', async () => {
  const vault = new Folder().write(
    items(Object.fromEntries(Array.from({ length: 1200 }, (_, id) => [id, OLD]))),
  );
  const run = built(vault, ['creation', 'freshness-audit', '--json']);
  run.child.stdout.destroy();
  expect(await run).toMatchObject({ code: 0, stderr: '' });
});

test('reading and dry runs change nothing, in .git either; the write then follows the same plan', async () => {
  const repo = new GitRepo();
  const first = repo.commit('Start', { 'a.ts': '1' });
  repo.commit('Plan', {
    'a.ts': '2',
    ...items({
      a: { source_commit: first, sources: 'a.ts' },
      b: OLD,
      c: { status: 'done', source_commit: first },
    }),
  });
  // An index that is out of date tempts git to refresh it.
  utimesSync(repo.at('a.ts'), 1, 1);
  for (const args of [
    ['verify', 'a'],
    ['freshness-audit', '--label'],
    ['backlog', 'add', '--title', 'T', '--project', 'p'],
    ['backlog', 'update', 'b', '--status', 'blocked'],
    ['context-pack'],
    ['sync', 'start'],
    ['sync', 'checkpoint', '--summary', 'Half'],
    ['sync', 'end', '--report', 'All'],
  ]) {
    const before = snapshot(repo);
    const dry = (await creation(repo, ...args, '--allow-write', '--dry-run')).data;
    expect(await text(repo, ...args)).toMatch(
      args[0] === 'context-pack' ? /^# Context pack/ : /^\[dry-run\].*\n--- /m,
    );
    expect(snapshot(repo)).toEqual(before);
    expect(dry.changes).not.toEqual([]);
    expect({ ...(await write(repo, ...args)), dry_run: true }).toEqual(dry);
  }
  const before = snapshot(repo);
  for (const args of [
    ['status'],
    ['freshness-audit', '--strict'],
    ['can-complete', 'c'],
    ['backlog', 'list'],
    ['backlog', 'show', 'a'],
    ['context-pack', '--check'],
  ]) {
    expect((await creation(repo, ...args, '--allow-write')).envelope.ok).toBe(true);
  }
  expect(snapshot(repo)).toEqual(before);
});

test('git runs no more often for 200 notes than for 5', async () => {
  const { repo, vault } = project();
  const shas = Array.from({ length: 12 }, (_, n) =>
    repo.commit(`Step (#${n + 1})`, { [`src/${n}.ts`]: `${n}`, 'src/app.ts': `${n}` }),
  );
  const realGit = execFileSync('sh', ['-c', 'command -v git'], { encoding: 'utf8' }).trim();
  const bin = new Folder();
  chmodSync(
    bin.write({ git: `#!/bin/sh\necho "$*" >> '${bin.at('calls')}'\nexec '${realGit}' "$@"\n` }).at('git'),
    0o755,
  );
  const kinds = [
    (n) => ({ source_commit: shas[n], body: 'See src/app.ts' }),
    (n) => ({ source_commit: shas[n], sources: ['src/app.ts', `src/${n}.ts`] }),
    (n) => ({ status: 'done', source_commit: shas[n] }),
    (n) => ({ status: 'done', source_pr: n + 1 }),
    (n) => ({ source_commit: `${n}`.padEnd(40, 'a') }),
  ];
  const calls = async (count) => {
    vault.write(
      items(Object.fromEntries(Array.from({ length: count }, (_, id) => [id, kinds[id % 5](id % 11)]))),
    );
    bin.write({ calls: '' });
    const env = { PATH: `${bin.path}:${process.env.PATH}` };
    expect(
      (await built(vault, ['--json', '--now', NOW, 'creation', 'freshness-audit'], { env })).data,
    ).toMatchObject({ checked: count, unknown: [] });
    return bin.read('calls').match(/\n/g).length;
  };
  const few = await calls(5);
  expect(await calls(200)).toBeLessThanOrEqual(few);
});

test('a hook that has nothing to say loads a small part of what an audit loads', async () => {
  const probe = `process.on('exit', () => console.error(JSON.stringify(Object.keys(require.cache))));`;
  const vault = new Folder().write({ ...items({ a: OLD }), 'probe.cjs': probe });
  const bytesLoaded = async (args, input) => {
    const { stderr } = await built(vault, args, { input, nodeFlags: ['--require', vault.at('probe.cjs')] });
    return JSON.parse(stderr).reduce((sum, file) => sum + statSync(file).size, 0);
  };
  const audit = await bytesLoaded(['audit']);
  for (const [event, tool] of [
    ['pre-write', 'Write'],
    ['post-read', 'Read'],
  ]) {
    const payload = { tool_name: tool, tool_input: { file_path: vault.at('a.ts'), content: '' } };
    expect(await bytesLoaded(['hook', event], JSON.stringify(payload)), event).toBeLessThan(audit / 3);
  }
});
