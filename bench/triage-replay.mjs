// Replays a repo that holds its own backlog: triages every open item at each first-parent commit, and
// holds each call to close an item against what history did next. Exit 1 when one came before its work.
//   node bench/triage-replay.mjs REPO [--all] [--last COMMITS] [--vault FOLDER] [--include GLOB]...
// With --last, give --all too: otherwise only the notes that those commits change are followed.
import { execFileSync } from 'node:child_process';
import { existsSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, join, posix, resolve } from 'node:path';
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

/** The first-parent commits, oldest first, each with the files that it changed and their new blobs. */
function readCommits() {
  const flags = ['--first-parent', '-m', '--reverse', '--raw', '--no-abbrev', '--no-renames'];
  const log = git(
    '-c',
    'core.quotePath=false',
    'log',
    ...flags,
    '--format=%x01%H %P%n%B%x02',
    `--max-count=${options.last}`,
  );
  return log
    .split('\x01')
    .slice(1)
    .map((record) => {
      const [head, raw] = record.split('\x02');
      const [shas, subject] = head.split('\n');
      const files = [...raw.matchAll(/^:\d+ \d+ \w+ (\w+) \w\t"?(.*?)"?$/gm)].map(([, blob, path]) => ({
        path,
        blob,
      }));
      const [sha, ...parents] = shas.split(' ');
      return { sha, subject, message: head.slice(shas.length), isMerge: parents.length > 1, files };
    });
}

/** For each version of a note that is an open item with done_when, sources or ticked criteria, which of those it has. */
function readCandidates(commits) {
  const isNote = ({ path }) => /\.md$/i.test(path) && !/\/archive\//i.test(path);
  const absent = new Set(git('rev-list', '--objects', '--missing=print', '--all').match(/(?<=^\?)\w+/gm));
  const blobs = new Set(commits.flatMap(({ files }) => files.filter(isNote).map(({ blob }) => blob)));
  const input = [...blobs].filter((blob) => !absent.has(blob)).join('\n');
  const output = execFileSync('git', ['cat-file', '--batch=\x01%(objectname)'], {
    cwd: clone,
    input,
    maxBuffer: 2 ** 30,
  });
  const candidates = new Map();
  for (const text of output.toString().split('\x01')) {
    if (!/^status:/im.test(text) || /^status: *.?done.?\s*$/im.test(text)) continue;
    const criteria = /^#+ .*\bacceptance\b.*\n([^]*?)(?=^#|(?![^]))/im.exec(text)?.[1] ?? text;
    const isTicked = /\[x\]/i.test(text) && !/^[-*] \[ \]/m.test(criteria);
    const kind = /^done.when:|^source(s|s.of.truth)?:/im.test(text) ? 'listing' : isTicked && 'ticked';
    if (kind) candidates.set(text.split('\n', 1)[0], kind);
  }
  return candidates;
}

/**
 * Whether a commit can make the rules close an item. Without --all, the other commits are passed over. An item
 * needs done_when or sources, or else ticked criteria and a commit that changes its note or has its number.
 */
function mayCloseAnItem({ sha, message, isMerge, files }, kindsByPath) {
  if (kindsByPath.size === 0) return false;
  const messages = isMerge ? git('log', '--format=%B', `${sha}^..${sha}`) : message;
  const numbers = new Set(messages.match(/\d+/g)?.map(Number));
  const mayBeNamed = (path) => !/\d/.test(basename(path)) || numbers.has(Number(/\d+/.exec(basename(path))));
  return [...kindsByPath].some(
    ([path, kind]) => kind === 'listing' || mayBeNamed(path) || files.some((file) => file.path === path),
  );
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
function isWorkOn({ id }, { subject, files }, closesIt) {
  const words = subject.toLowerCase().match(/\w+(?:[-.]\w+)*/g) ?? [];
  const isNamed = words.includes(id.toLowerCase());
  if (!isNamed && (!closesIt || /^\W*[a-z]+-\d/i.test(subject))) return false;
  const paths = files.map(({ path }) => path);
  const notes = paths.filter((path) => /\.md$/i.test(path)).length;
  return notes < paths.length && (isNamed || notes <= MAX_NOTES_CHANGED);
}

function replay(commits) {
  const calls = [];
  const [candidates, kindsByPath] = [readCandidates(commits), new Map()];
  const totals = { steps: 0, verdicts: 0 };
  for (const [index, commit] of commits.entries()) {
    if (index % 50 === 0) console.error(`${index} of ${commits.length} commits, ${calls.length} calls`);
    const watched = calls.filter(({ closed }) => !closed);
    for (const { path, blob } of commit.files) {
      if (candidates.has(blob) && !/\/archive\//i.test(path)) kindsByPath.set(path, candidates.get(blob));
      else kindsByPath.delete(path);
    }
    const mayLeave = ({ item }) =>
      commit.files.some(({ path }) => path === posix.join(options.vault, item.path));
    if (!options.all && !watched.some(mayLeave) && !mayCloseAnItem(commit, kindsByPath)) {
      for (const call of watched) if (isWorkOn(call.item, commit, false)) call.laterWork.push(commit);
      continue;
    }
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
  const commits = readCommits();
  // With origin's branches there, all that was still to come would count as landed.
  git('remote', 'remove', 'origin');
  process.exitCode = report(replay(commits), commits.length) ? 0 : 1;
} finally {
  rmSync(clone, { recursive: true, force: true });
}
