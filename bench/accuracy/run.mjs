// Measures how right `obsx check` and `obsx repair` are, on any clone with its whole history. Alarms are
// sampled and labelled with ../corpus.
//   repairs  draws a sample of the edits of a plain repair, to be labelled: is the line right with it?
//   removed  counts the mentions of removed things that check finds, and draws a sample of the rest to be labelled.
//   mended   checks just before each commit in which the maintainers mended a reference, and compares the repairs.
//   alongside does the same for references that were mended in the very commit that changed the code.
// The samples quote the repository, so keep them out of this one.
import { spawnSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { parseArgs } from 'node:util';
import { git, gitOrPart } from './history.mjs';
import { findMended } from './mended.mjs';
import { alarmFor } from './mentions.mjs';
import { findRemoved } from './removed.mjs';

const USAGE =
  'Usage: node bench/accuracy/run.mjs repairs|removed|mended|alongside[,…] REPO… [--sample COUNT] [--seed TEXT] [--keep FOLDER] [--obsx OBSX]';
/** No commit gives more cases than this, so that one sweeping rename does not decide the figure. */
const MAX_CASES_OF_COMMIT = 5;

const { values: options, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    sample: { type: 'string', default: '20' },
    seed: { type: 'string', default: '1' },
    // A folder in which to keep what was mined, for the next run.
    keep: { type: 'string' },
    obsx: { type: 'string', default: fileURLToPath(new URL('../../dist/cli/obsx.js', import.meta.url)) },
  },
});

/** The same seed draws the same items, also after others have come or gone. */
function sample(items, keyOf, count = Number(options.sample)) {
  const rankOf = (item) =>
    createHash('sha1')
      .update(`${options.seed} ${keyOf(item)}`)
      .digest('hex');
  return items
    .map((item) => [rankOf(item), item])
    .sort(([a], [b]) => a.localeCompare(b))
    .slice(0, count)
    .map(([, item]) => item);
}

function mined(repo, mine) {
  if (!options.keep) return mine(repo);
  const file = join(options.keep, `${mine.name}-${git(repo, 'rev-parse', 'HEAD').trim()}.json`);
  mkdirSync(options.keep, { recursive: true });
  if (!existsSync(file)) writeFileSync(file, JSON.stringify(mine(repo)));
  return JSON.parse(readFileSync(file, 'utf8'));
}

/** The reply of `check`, or of a dry run of `repair`. */
function obsx(repo, command) {
  const run = { cwd: repo, encoding: 'utf8', maxBuffer: 2 ** 28 };
  const { stdout, stderr } = spawnSync(process.execPath, [resolve(options.obsx), command, '--json'], run);
  const { data } = JSON.parse(stdout || '{}');
  if (!data) throw new Error(`obsx ${command} failed in ${repo}: ${stdout}${stderr}`);
  return data;
}

/** A mention with what it takes to label it: its heading, the line above it, and its own line. */
function inContext(repo, { path, line, text }, verdict) {
  const lines = readFileSync(join(repo, path), 'utf8').split('\n').slice(0, line);
  const own = lines.pop();
  const from = Math.max(0, own.indexOf(text) - 120);
  const above = [lines.findLast((one) => /^#+ /.test(one)), lines.findLast((one) => one.trim())];
  const shown = [...new Set(above)].flatMap((one) => one?.trim().slice(0, 100) ?? []);
  const quoted = [...shown, own.slice(from, from + 240 + text.length).trim()];
  return `  ${path}:${line} ${text}: ${verdict}\n${quoted.map((one) => `    | ${one}`).join('\n')}`;
}

const placeOf = ({ path, line, text }) => `${path}:${line} ${text}`;

const RESULTS = ['same_repair', 'same_if_likely', 'other_repair', 'same_guess', 'no_successor', 'no_alarm'];

/** Whether a plain repair makes the maintainers' edit, or else what stands in its way. */
function resultOf({ lineText, next }, alarm) {
  if (!alarm) return 'no_alarm';
  const gives = (text) => text !== undefined && lineText.replaceAll(alarm.text, text).includes(next.text);
  if (gives(alarm.successor)) return alarm.confidence === 'likely' ? 'same_if_likely' : 'same_repair';
  if (alarm.successor !== undefined) return 'other_repair';
  return gives(alarm.guess) ? 'same_guess' : 'no_successor';
}

/** Checks the documents as they were just before each mend, against the code as the mend found or left it. */
function replay(repo, isLate) {
  const all = mined(repo, findMended).filter((one) => one.isLate === isLate);
  const counts = Object.fromEntries(['mended', ...RESULTS].map((name) => [name, 0]));
  if (all.length === 0) return counts;
  const clone = join(mkdtempSync(join(tmpdir(), 'obsx-accuracy-')), basename(repo));
  git(repo, 'clone', '--shared', '--no-checkout', '.', clone);
  for (const commit of sample([...new Set(all.map((one) => one.commit))], String)) {
    const ofCommit = all.filter((one) => one.commit === commit);
    const cases = sample(ofCommit, placeOf, MAX_CASES_OF_COMMIT);
    const { parent } = cases[0];
    // git fails here when the clone lacks a large file, but checks out all the others.
    gitOrPart(clone, 'checkout', '--force', '--detach', isLate ? parent : commit);
    git(clone, 'checkout', parent, '--', ...cases.map(({ path }) => path));
    const { broken } = obsx(clone, 'check');
    for (const one of cases) {
      const alarm = alarmFor(broken, one);
      const result = resultOf(one, alarm);
      counts.mended++;
      counts[result]++;
      const said = alarm
        ? ` (${[alarm.confidence ?? 'certain', ...(alarm.signals ?? [])]}) ${alarm.message}`
        : '';
      if (result !== 'same_repair')
        console.log(inContext(clone, one, `${result}${said}; ${commit.slice(0, 8)} wrote ${one.next.text}`));
    }
  }
  rmSync(join(clone, '..'), { recursive: true });
  return counts;
}

const MEASURES = {
  repairs(repo) {
    const { repaired } = obsx(repo, 'repair');
    // A file that repeats one edit counts once.
    const distinct = [
      ...new Map(repaired.toReversed().map((one) => [`${one.path} ${one.text}`, one])).values(),
    ];
    for (const edit of sample(distinct, placeOf)) console.log(inContext(repo, edit, edit.successor));
    return { edits: repaired.length, distinct: distinct.length };
  },

  removed(repo) {
    const { broken, skipped } = obsx(repo, 'check');
    const all = mined(repo, findRemoved);
    const rest = all.filter((one) => !one.lines.some((line) => alarmFor(broken, { ...one, line })));
    for (const one of sample(rest, placeOf)) {
      const reason = skipped.find(({ path }) => path === one.path)?.reason;
      console.log(inContext(repo, one, reason ? `left out (${reason})` : 'not reported'));
    }
    return { removed: all.length, reported: all.length - rest.length, not_reported: rest.length };
  },

  mended: (repo) => replay(repo, true),
  alongside: (repo) => replay(repo, false),
};

const [names = '', ...repos] = positionals;
const measures = names.split(',');
if (repos.length === 0 || !measures.every((name) => name in MEASURES)) {
  console.error(USAGE);
  process.exit(2);
}

const tables = Object.fromEntries(measures.map((name) => [name, {}]));
for (const repo of repos.map((path) => resolve(path))) {
  for (const name of measures) {
    console.log(`${basename(repo)}: ${name}`);
    tables[name][basename(repo)] = MEASURES[name](repo);
  }
}
for (const [name, rows] of Object.entries(tables)) {
  const total = {};
  for (const [key, count] of Object.values(rows).flatMap(Object.entries))
    total[key] = (total[key] ?? 0) + count;
  console.log(name);
  console.table({ ...rows, total });
}
