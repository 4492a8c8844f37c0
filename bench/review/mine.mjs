// Lists commits that may have corrected a stale document, each with its diff, for a reader to pick rows from.
// Usage: node bench/review/mine.mjs CLONE [MAX_BYTES]
import { execFileSync } from 'node:child_process';

const [clone, maxBytes = 9500] = process.argv.slice(2);
const SAYS_STALE =
  /stale|outdated|out.of.date|incorrect|inaccura|wrong|no longer|obsolete|drift|mismatch|\bcorrect|to match|reflect|non-?existent|actual/i;
const MAX_REMOVED_LINES = 8;

const git = (...args) =>
  execFileSync('git', ['-C', clone, ...args], { encoding: 'utf8', maxBuffer: 1 << 28, stdio: 'pipe' });
const isDocument = (path) => /\.md[cx]?$/.test(path);
const isLive = (path) => !/change(?:log|set)|backlog\/|tasks?\/|archive|specs?\/|plans?\/|blog/i.test(path);

for (const entry of git('log', '--no-merges', '--format=%x00%H %P %s').split('\0').slice(1)) {
  const [fix, commit, ...words] = entry.trim().split(' ');
  if (!SAYS_STALE.test(words.join(' '))) continue;
  const paths = git('diff-tree', '-r', '--name-only', '--no-commit-id', fix).trim().split('\n');
  if (!paths.every(isDocument)) continue;
  for (const path of paths.filter(isLive)) {
    const size = Number(git('ls-tree', '-l', commit, '--', path).split(/\s+/)[3]);
    if (!(size <= maxBytes)) continue;
    const diff = git('diff-tree', '-p', '-U0', commit, fix, '--', path).split('\n').slice(4);
    const removed = diff.filter((line) => line.startsWith('-')).length;
    if (removed === 0 || removed > MAX_REMOVED_LINES) continue;
    console.log(`## ${commit} ${fix} ${path} (${size} bytes) ${words.join(' ')}\n${diff.join('\n')}`);
  }
}
