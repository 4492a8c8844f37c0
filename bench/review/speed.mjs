// Times a cached check with 5,000 recorded blocks, and with none. Each block has a row and evidence of its own.
// Usage: node bench/review/speed.mjs [OWNER/NAME]; without a repository, a small one is made, which is the worst case.
import { spawnSync } from 'node:child_process';
import { cpSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { BIN, checkOut, cloneOf, git } from './sets.mjs';

const BLOCKS = 5000;
const RUNS = 9;
const range = (count) => [...Array(count).keys()];
const scratch = mkdtempSync(join(tmpdir(), 'obsx-review-'));
const [repo, plain] = ['repo', 'plain'].map((name) => join(scratch, name));
const env = { ...process.env, XDG_CACHE_HOME: join(scratch, 'cache'), NODE_EXTRA_CA_CERTS: undefined };

function commit() {
  git(repo, 'add', '--ignore-removal', '.');
  git(repo, '-c', 'user.name=Bench', '-c', 'user.email=bench@example.com', 'commit', '-qm', 'Work');
}

function makeSmallRepo() {
  for (const folder of ['docs', 'src']) mkdirSync(join(repo, folder), { recursive: true });
  for (const file of range(50)) {
    const names = range(BLOCKS / 50).map((line) => `LIMIT_${file}_${line}`);
    writeFileSync(
      join(repo, `src/part${file}.ts`),
      names.map((name, at) => `export const ${name} = ${at};\n`).join(''),
    );
    const claims = names.map((name) => `The limit ${name.slice(6)} is set in \`src/part${file}.ts\`.\n\n`);
    writeFileSync(join(repo, `docs/guide${file}.md`), claims.join(''));
  }
  git(repo, 'init', '-q');
  commit();
}

function obsx(args, input) {
  const options = { cwd: repo, env, input, encoding: 'utf8', maxBuffer: 1 << 28 };
  return JSON.parse(spawnSync(process.execPath, [BIN, ...args, '--json'], options).stdout).data;
}

/** Of ten blocks, eight get a quote, one a glob and one a search. */
function rowsFor(blocks) {
  const files = git(repo, 'ls-files').match(/^[\w/.-]+\.(?:ts|js|rs|py|go|kt)$/gm);
  return blocks.map(({ id }, index) => {
    const path = files[(index * 7) % files.length];
    const lines = readFileSync(join(repo, path), 'utf8').match(/^.{10,100}\S$/gm) ?? [];
    const quote = lines[Math.floor(index / 10) % lines.length];
    const grep = `\\b${quote?.match(/\w+/g)?.at(-1) ?? 'none'}\\b.*${index}`;
    const evidence =
      index % 10 === 0 || !quote
        ? { glob: `${dirname(path)}/*` }
        : index % 10 === 1
          ? { grep, in: dirname(path) }
          : { path, quote };
    return JSON.stringify({ id, verdict: 'holds', evidence: [evidence] });
  });
}

/** The processor time of one check, with that of the git processes that it starts. */
function secondsOfCheck(cwd) {
  const script = `"${process.execPath}" "${BIN}" check >/dev/null; times`;
  const [, children] = spawnSync('sh', ['-c', script], { cwd, env, encoding: 'utf8' }).stdout.split('\n');
  return [...children.matchAll(/(\d+)m([\d.]+)s/g)].reduce(
    (sum, [, minutes, seconds]) => sum + 60 * minutes + Number(seconds),
    0,
  );
}

const [name] = process.argv.slice(2);
if (name) checkOut(name, git(cloneOf(name), 'rev-parse', 'HEAD').trim(), repo);
else makeSmallRepo();
cpSync(repo, plain, { recursive: true });
spawnSync('git', ['update-index', '-q', '--refresh'], { cwd: plain });
const { blocks } = obsx(['review', '--limit', String(BLOCKS)]);
const { recorded } = obsx(['review', '--record', '-', '--allow-write'], rowsFor(blocks).join('\n'));
commit();

const times = range(RUNS + 1).map(() => [secondsOfCheck(plain), secondsOfCheck(repo)]);
const [without, withVerdicts] = [0, 1].map(
  (at) =>
    times
      .slice(1)
      .map((pair) => pair[at])
      .sort((a, b) => a - b)[RUNS >> 1],
);
console.log(
  `${name ?? 'A small repo'}: ${without.toFixed(2)} s with no verdicts, ${withVerdicts.toFixed(2)} s with ${recorded.length}: ${(withVerdicts / without).toFixed(2)} times`,
);
if (process.env.OBSX_KEEP) console.log(scratch);
else rmSync(scratch, { recursive: true });
