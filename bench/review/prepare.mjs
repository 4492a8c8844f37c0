// Makes a scratch repo for each document that some rows name, for a reader who gets only the skill and obsx.
// Usage: node bench/review/prepare.mjs ROWS SET ANSWERS [--as-written]
import { appendFileSync, cpSync, existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { BIN, checkOut, cloneOf, git, readRows, ROOT } from './sets.mjs';

const [rowsFile, set, answersFile, mode] = process.argv
  .slice(2)
  .map((word) => (word[0] === '-' ? word : resolve(word)));

/** Stands in for `obsx`, and logs the size of each call in the repo that it runs in. */
const COUNTER = `#!/usr/bin/env node
const { spawnSync } = require('node:child_process');
const { appendFileSync, readFileSync } = require('node:fs');
const args = process.argv.slice(2);
const input = args.includes('-') ? readFileSync(0, 'utf8') : '';
const build = process.env.OBSX_BUILD ?? ${JSON.stringify(BIN)};
const { stdout, stderr, status } = spawnSync(process.execPath, [build, ...args], { input, encoding: 'utf8', maxBuffer: 1 << 28 });
const gitDir = spawnSync('git', ['rev-parse', '--git-dir'], { encoding: 'utf8' }).stdout.trim();
const file = args[args.indexOf('--record') + 1];
const sent = input || (args.includes('--record') && status !== 2 ? readFileSync(file, 'utf8') : '');
const call = { args, sent: sent.length, printed: stdout.length + stderr.length, rejected: stdout.match(/^rejected.*/gm) ?? [] };
if (gitDir) appendFileSync(gitDir + '/obsx-calls.jsonl', JSON.stringify(call) + '\\n');
process.stdout.write(stdout);
process.stderr.write(stderr);
process.exitCode = status;
`;

/** A line that went stale, in the commit that wrote it. */
function asWritten(row) {
  const blame = git(
    cloneOf(row.repo),
    'blame',
    '-w',
    '--porcelain',
    `-L${row.line},+1`,
    row.commit,
    '--',
    row.path,
  );
  const [at, line] = blame.split(' ');
  return { ...row, at, line: Number(line), path: /^filename (.*)/m.exec(blame)[1] };
}

const all = readRows(rowsFile);
const rows =
  mode === '--as-written'
    ? all.filter((row) => row.went_stale).map(asWritten)
    : all.map((row) => ({ ...row, at: row.commit }));
const documents = new Map();
for (const { repo, at, path, line, commit, class: kind } of rows) {
  const key = `${repo} ${at} ${path}`;
  const folder = `${String(documents.size + 1).padStart(2, '0')}-${repo.split('/')[1]}`;
  if (!documents.has(key)) documents.set(key, { folder, repo, at, path, corrections: [] });
  documents.get(key).corrections.push({ line, kind, wrong_at: commit });
}

for (const { folder, repo, at } of documents.values()) {
  const place = join(set, folder);
  if (!existsSync(place))
    appendFileSync(
      join(checkOut(repo, at, place), '.git/info/exclude'),
      '/.claude/skills/freshness-guard/\n',
    );
  cpSync(join(ROOT, 'skills/freshness-guard'), join(place, '.claude/skills/freshness-guard'), {
    recursive: true,
  });
}
mkdirSync(join(set, 'bin'), { recursive: true });
writeFileSync(join(set, 'bin/obsx'), COUNTER, { mode: 0o755 });
const linesOf = (show) => [...documents.values()].map((one) => `${show(one)}\n`).join('');
writeFileSync(
  join(set, 'LIST.txt'),
  linesOf(({ folder, path }) => `${join(set, folder)} ${path}`),
);
writeFileSync(answersFile, linesOf(JSON.stringify));
console.log(`${documents.size} documents, with ${rows.length} corrections`);
