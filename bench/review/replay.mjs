// Replays the commits that followed a reading, with the document held as the reader left it.
// Usage: node bench/review/replay.mjs SET ANSWERS [COMMITS]
import { readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { cloneOf, git, isFalse, moveTo, queueOf, readRows, share, withVerdicts } from './sets.mjs';

const [set, answers, commitCount = 40] = process.argv.slice(2);
const listOf = (text) => text.split('\n').filter(Boolean);

/** The commits of the main line that build on one, oldest first. */
function commitsAfter({ repo, at }) {
  const list = (flag) => listOf(git(cloneOf(repo), 'rev-list', '--reverse', flag, `${at}..HEAD`));
  const descendants = new Set(list('--ancestry-path'));
  return list('--first-parent').filter((sha) => descendants.has(sha));
}

/** Gives a test of whether a commit touches a file that any evidence could cover. Only then need obsx be asked. */
function touchTest(copy) {
  const store = join(copy, '.obsx/reviews');
  const evidence = readdirSync(store).flatMap((name) =>
    readRows(join(store, name)).flatMap((row) => row.evidence),
  );
  const baseOf = (place) => place.replace(/^\.$|[*?[{].*/, '');
  const texts = evidence.filter((one) => !one.glob).map((one) => baseOf(one.path ?? one.in));
  const lists = evidence.filter((one) => one.glob).map((one) => baseOf(one.glob));
  return (commit) =>
    listOf(git(copy, 'diff-tree', '-r', '-M', '--name-status', `${commit}^`, commit)).filter((line) => {
      const [status, ...paths] = line.split('\t');
      const isUnder = (bases) => bases.some((base) => paths.some((path) => path.startsWith(base)));
      if (isUnder(texts)) return texts.push(...paths);
      return status !== 'M' && isUnder(lists);
    }).length > 0;
}

function replay(document) {
  const { folder, path, at, corrections } = document;
  const copy = withVerdicts(set, document);
  const asHandedOut = queueOf(copy, path).blocks;
  const covers = (line) => (block) => block.line <= line && line <= block.end_line;

  // A line that the reader called false at once was never passed, and one that was left out was never watched.
  const passed = corrections.filter(
    ({ line, wrong_at }) => wrong_at !== at && !asHandedOut.some(covers(line)),
  );
  const original = readFileSync(join(copy, path));
  const blocksAt = (commit, text) => {
    moveTo(copy, commit);
    git(copy, 'checkout', '-q', at, '--', path);
    writeFileSync(join(copy, path), text);
    return queueOf(copy, path).blocks.filter((block) => block.why === 'evidence_changed' && !isFalse(block));
  };
  const missed = passed.filter(({ line, wrong_at }) => !blocksAt(wrong_at, original).some(covers(line)));

  // A block counts again whenever another commit is named as the cause, as if it had been confirmed in between.
  const mended = readFileSync(join(set, folder, path));
  const seen = new Set();
  const commits = commitsAfter(document).slice(0, Number(commitCount));
  const reopening = commits.filter(touchTest(copy)).filter((commit) => {
    const causes = blocksAt(commit, mended).map(({ id, hints }) => `${id} ${hints[0].split('\n')[0]}`);
    return causes.filter((cause) => !seen.has(cause) && seen.add(cause)).length > 0;
  });
  rmSync(copy, { recursive: true });
  console.log(
    `${folder} ${path}: reopened in ${reopening.length} of ${commits.length} commits (${seen.size} blocks);`,
    `${passed.length - missed.length} of ${passed.length} stale lines${missed.map(({ line }) => `, missed ${line}`).join('')}`,
  );
  return [passed.length - missed.length, passed.length, reopening.length, commits.length];
}

const results = readRows(answers).map(replay);
const [caught, stale, reopening, commits] = [0, 1, 2, 3].map((at) =>
  results.reduce((sum, one) => sum + one[at], 0),
);
console.log(`\nLines that went stale and were reopened: ${share(caught, stale)}`);
console.log(`Commits that reopened a document: ${share(reopening, commits)}`);
