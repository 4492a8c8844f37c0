// Replays a repo that holds its own backlog: triages every open item at each first-parent commit, and
// holds each call to close an item against what history did next. Exit 1 when one came before its work.
//   node bench/triage-replay.mjs REPO [--all] [--last COMMITS] [--vault FOLDER] [--include GLOB]...
import { execFileSync, spawnSync } from 'node:child_process';
import { existsSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { parseArgs } from 'node:util';

const { values: options, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    all: { type: 'boolean' },
    last: { type: 'string', default: '-1' },
    vault: { type: 'string', default: '.' },
    include: { type: 'string', multiple: true, default: [] },
  },
});
if (positionals.length !== 1) {
  console.error(
    'Usage: node bench/triage-replay.mjs REPO [--all] [--last COMMITS] [--vault FOLDER] [--include GLOB]...',
  );
  process.exit(2);
}

const OBSX = fileURLToPath(new URL('../dist/cli/obsx.js', import.meta.url));
const MAX_NOTES_CHANGED = 4;
const clone = mkdtempSync(join(tmpdir(), 'obsx-replay-'));
const env = { ...process.env, NODE_EXTRA_CA_CERTS: undefined };
const run = (program, args) =>
  execFileSync(program, args, { cwd: clone, env, encoding: 'utf8', maxBuffer: 2 ** 30, stdio: 'pipe' });
const git = (...args) => run('git', args).trim();

function notesMatching(sha, pattern) {
  const args = ['grep', '-ilE', pattern, sha, '--', `${options.vault}/*.md`];
  const { status, stdout } = spawnSync('git', args, { cwd: clone, encoding: 'utf8', maxBuffer: 2 ** 30 });
  return status <= 1 ? stdout.split('\n').slice(0, -1) : null;
}

/** No rule closes an item that has no ticked box, done_when or sources. Without --all, such commits are passed over. */
function hasCandidate(sha) {
  const patterns = ['\\[x\\]|^done.when:|^source(s|s.of.truth)?:', '^status:', '^status: *.?done.?\\s*$'];
  const [marked, items, done] = patterns.map((pattern) => notesMatching(sha, pattern));
  if (!marked || !items || !done) return true;
  return marked.some((path) => items.includes(path) && !done.includes(path) && !/\/archive\//i.test(path));
}

/** The open items at a commit, which is made the tip of the only branch. Null if it cannot be checked out. */
function triageAt(sha) {
  try {
    git('checkout', '-qf', '-B', 'main', sha);
  } catch {
    return null;
  }
  if (!existsSync(join(clone, options.vault))) return [];
  const where = ['--vault', options.vault, ...options.include.flatMap((glob) => ['--include', glob])];
  const output = run(process.execPath, [OBSX, 'creation', 'triage', '--idle-days', '0', '--json', ...where]);
  return JSON.parse(output).data.verdicts;
}

const isSameItem = (a, b) => a.path === b.path || a.title === b.title;

/**
 * The yardstick, which shares no code with the guard: a commit is work on an item when it changes more than
 * Markdown, and either has the id in its subject or closes the item among few notes and is not
 * another item's commit, by the id that its subject starts with.
 */
function isWorkOn({ id }, { sha, subject }, closesIt) {
  const words = subject.toLowerCase().match(/\w+(?:[-.]\w+)*/g) ?? [];
  const isNamed = words.includes(id.toLowerCase());
  if (!isNamed && (!closesIt || /^\W*[a-z]+-\d/i.test(subject))) return false;
  const paths = git('diff', '--name-only', '--no-renames', '-z', `${sha}^`, sha).split('\0').slice(0, -1);
  const notes = paths.filter((path) => /\.md$/i.test(path)).length;
  return notes < paths.length && (isNamed || notes <= MAX_NOTES_CHANGED);
}

function replay(commits) {
  const calls = [];
  const totals = { steps: 0, verdicts: 0 };
  for (const [index, commit] of commits.entries()) {
    if (index % 50 === 0) console.error(`${index} of ${commits.length} commits, ${calls.length} calls`);
    const watched = calls.filter(({ closed }) => !closed);
    if (!options.all && watched.length === 0 && !hasCandidate(commit.sha)) continue;
    const open = triageAt(commit.sha);
    if (!open) {
      console.log(`${commit.sha.slice(0, 7)} cannot be checked out, and was left out`);
      continue;
    }
    totals.steps++;
    totals.verdicts += open.length;
    for (const call of watched) {
      const now = open.find((item) => isSameItem(item, call.item));
      if (isWorkOn(call.item, commit, !now)) call.laterWork.push(commit);
      if (now) call.item = now;
      else call.closed = commit;
    }
    for (const item of open.filter(({ verdict }) => verdict !== 'fresh')) {
      if (!calls.some((call) => call.item === item))
        calls.push({ first: item, item, at: commit, laterWork: [] });
    }
  }
  return { calls, ...totals };
}

function report({ calls, steps, verdicts }, total) {
  const label = ({ sha, subject }) => `${sha.slice(0, 7)} ${subject}`;
  for (const { first, at, closed, laterWork } of calls) {
    console.log(`${laterWork.length > 0 ? 'EARLY' : 'ok'}  ${first.id}  ${first.title}`);
    console.log(`    ${first.verdict} at ${at.sha.slice(0, 7)}: ${first.reason}`);
    for (const commit of laterWork) console.log(`    more work in ${label(commit)}`);
    console.log(closed ? `    left the open items in ${label(closed)}` : '    still open');
  }
  const early = calls.filter(({ laterWork }) => laterWork.length > 0).length;
  console.log(
    `${total} commits, ${steps} triaged, ${verdicts} verdicts, ${calls.length} items called done or obsolete, ${early} early`,
  );
  return early === 0;
}

try {
  git('clone', '-q', '--shared', '--no-checkout', resolve(positionals[0]), '.');
  const commits = git('log', '--first-parent', '--reverse', '--format=%H %s', `--max-count=${options.last}`)
    .split('\n')
    .map((line) => ({ sha: line.split(' ', 1)[0], subject: line.slice(line.indexOf(' ') + 1) }));
  // With origin's branches there, all that was still to come would count as landed.
  git('remote', 'remove', 'origin');
  process.exitCode = report(replay(commits), commits.length) ? 0 : 1;
} finally {
  rmSync(clone, { recursive: true, force: true });
}
