// Installs a packed obsx under the Node that runs this file, and uses it from a shell as a person would.
// Usage: node test-vault/build-repo.mjs && node .ci/installed-package.mjs TARBALL
import assert from 'node:assert/strict';
import { exec } from 'node:child_process';
import fs from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, dirname, join, resolve } from 'node:path';
import { after, before, test } from 'node:test';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';

const IS_WINDOWS = process.platform === 'win32';
const IS_WINE = IS_WINDOWS && !!process.env.WINEPREFIX;
const SAMPLE = fileURLToPath(new URL('../test-vault', import.meta.url));
const SAMPLE_DAY = '2026-03-16T12:00:00Z';
const OLD_NOTE = '---\nlast_verified_at: 2020-01-01\n---\nText\n';
/** Undefined stands for the platform's own shell: sh, or cmd. */
const SHELLS = IS_WINDOWS && !IS_WINE ? [undefined, 'powershell', 'pwsh'] : [undefined];

const scratch = fs.realpathSync.native(fs.mkdtempSync(join(tmpdir(), 'obsx-')));
const prefix = join(scratch, 'Program Files (x86)');
process.env.PATH = [
  IS_WINDOWS ? prefix : join(prefix, 'bin'),
  dirname(process.execPath),
  process.env.PATH,
].join(delimiter);
process.env.XDG_CACHE_HOME = join(scratch, 'cache');

const run = (line, cwd, shell) => promisify(exec)(line, { cwd, shell });

/** The `data` of a command that must print no warning. Exit 1 only says that it found something. */
async function obsx(line, cwd) {
  const { stdout, stderr } = await run(`obsx ${line} --json`, cwd).catch((error) =>
    error.code === 1 ? error : Promise.reject(error),
  );
  assert.equal(stderr, '');
  return JSON.parse(stdout).data;
}

function copyOfSample(name) {
  fs.cpSync(SAMPLE, join(scratch, name), { recursive: true });
  return join(scratch, name);
}

function vaultWith(folder, noteName) {
  const vault = fs.mkdtempSync(join(scratch, folder));
  fs.mkdirSync(join(vault, 'Backlog'));
  fs.writeFileSync(join(vault, 'Backlog', noteName), OLD_NOTE);
  return vault;
}

before(async () => {
  await run(`npm install --global --offline --prefix "${prefix}" "${resolve(process.argv[2])}"`, scratch);
  // Wine's cmd gives up at a `goto` in the script that npm writes, so it gets a plainer one.
  if (IS_WINE)
    fs.writeFileSync(join(prefix, 'obsx.cmd'), '@node "%~dp0node_modules\\obsx\\dist\\cli\\obsx.js" %*');
});
after(() => fs.rmSync(scratch, { recursive: true, force: true, maxRetries: 5 }));

test(`it audits the sample on ${process.platform}, with Node ${process.version}`, async () => {
  const vault = copyOfSample('sample');
  // If this file in the repo were taken for git, every answer from git would be missing.
  fs.writeFileSync(join(vault, '.sample-repo', IS_WINDOWS ? 'git.exe' : 'git'), 'exit 1', { mode: 0o755 });
  const report = await obsx(`audit --now ${SAMPLE_DAY}`, vault);
  assert.deepEqual(
    report.warnings.filter(({ code }) => code === 'git_unavailable'),
    [],
  );
  assert.equal(report.stale.find(({ id }) => id === 'ERP-5')?.impact, 'gone');
  for (const state of ['fresh', 'unproven', 'conflicting', 'invalid'])
    assert.ok(report[state].length > 0, state);
  // This one needs the parsers, which are WebAssembly.
  assert.ok(report.stale.some(({ impact }) => impact === 'direct'));
});

test('it records a review, and reopens the block when its evidence changes', async () => {
  const repo = join(copyOfSample('review'), '.sample-repo');
  fs.writeFileSync(join(repo, 'README.md'), 'Sessions last a quarter of an hour.\n');
  const evidence = [{ path: 'src/auth/session.ts', quote: 'SESSION_MINUTES = 15' }];
  const row = { path: 'README.md', line: 1, verdict: 'holds', evidence };
  fs.writeFileSync(join(scratch, 'verdicts.jsonl'), `${JSON.stringify(row)}\r\n`);
  const recording = await obsx(`review --record "${join(scratch, 'verdicts.jsonl')}" --allow-write`, repo);
  assert.deepEqual(recording.rejected, []);
  assert.deepEqual((await obsx('check README.md', repo)).broken, []);
  fs.writeFileSync(join(repo, 'src/auth/session.ts'), 'export const SESSION_MINUTES = 20;\n');
  assert.equal((await obsx('check README.md', repo)).broken[0]?.code, 'statement_changed');
});

for (const shell of SHELLS) {
  test(`a printed fix runs in ${shell ?? 'the default shell'}, with spaces and apostrophes in its paths`, async () => {
    const vault = vaultWith("Ana's notes (old) ", "Bob's café & more.md");
    const audit = () => obsx(`audit --vault "${vault}"`, scratch);
    await run((await audit()).stale[0].fix, scratch, shell);
    assert.equal((await audit()).fresh.length, 1);
  });
}

test('a note that another program has open for a moment is written', async () => {
  const vault = vaultWith('held', 'a.md');
  const held = fs.openSync(join(vault, 'Backlog/a.md'), 'r');
  let isOver = false;
  const writing = obsx('verify a --allow-write', vault).finally(() => (isOver = true));
  while (!isOver && fs.readdirSync(join(vault, 'Backlog')).length === 1) await sleep(20);
  await sleep(1000);
  fs.closeSync(held);
  await writing;
  assert.equal((await obsx('audit', vault)).fresh.length, 1);
});

test('it installs the plugin', async () => {
  const vault = vaultWith('plugin', 'a.md');
  await obsx('install plugin --allow-write', vault);
  assert.ok(fs.statSync(join(vault, '.obsidian/plugins/freshness-guard/main.js')).size > 0);
});
