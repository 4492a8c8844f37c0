// Replays the last first-parent commits of a repo that holds its own backlog, each as a pull request through the
// recommended CI. For each red build it does what the output says, commits that, and runs the CI again.
//   node bench/pull-request-replay.mjs REPO [--last 100] [--only SHA,SHA] [--init] [--obsx PATH]
// With --init, every build has the settings that obsx init proposes for the newest commit.
// It prints a line for each red build, with its causes. Exit 1 when one stays red. It stops at one that
// could not be checked.
import { spawnSync } from 'node:child_process';
import { appendFileSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { parseArgs } from 'node:util';

const { values: options, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    last: { type: 'string', default: '100' },
    only: { type: 'string', default: '' },
    init: { type: 'boolean', default: false },
    obsx: { type: 'string', default: fileURLToPath(new URL('../dist/cli/obsx.js', import.meta.url)) },
  },
});
if (positionals.length !== 1) {
  console.error(
    'Usage: node bench/pull-request-replay.mjs REPO [--last COMMITS] [--only SHA,SHA] [--init] [--obsx PATH]',
  );
  process.exit(2);
}

const FAIL_ON = 'unproven,conflicting,invalid,gone';
/** One fix may bring the next to light, as when a line is kept and its note is then to be verified. */
const MAX_ROUNDS = 3;
const scratch = mkdtempSync(join(tmpdir(), 'obsx-replay-'));
process.on('exit', () => rmSync(scratch, { recursive: true, force: true }));
const clone = join(scratch, 'repo');
const env = { ...process.env, NODE_EXTRA_CA_CERTS: undefined, XDG_CACHE_HOME: join(scratch, 'cache') };

const run = (program, args, cwd = clone) =>
  spawnSync(program, args, { cwd, env, encoding: 'utf8', maxBuffer: 2 ** 30 });
const git = (...args) =>
  run('git', ['-c', 'user.name=Replay', '-c', 'user.email=replay@example.com', ...args]).stdout.trim();

/** The clock stands at the time of the pull request. */
function obsx(now, args) {
  const { status, stdout } = run(process.execPath, [resolve(options.obsx), '--json', '--now', now, ...args]);
  return { status, ...JSON.parse(stdout) };
}

/** The words of a printed command, as a shell splits them. */
const wordsOf = (line) =>
  run('sh', ['-c', `printf '%s\\0' ${line}`])
    .stdout.split('\0')
    .slice(1, -1);

/** A reference is repaired where that is offered. Any other takes a person's edit, for which keeping it stands in. */
function mendOf({ path, line, text, successor, message }) {
  const keep = successor === undefined ? ['--keep', text] : [];
  return { cause: `${path}:${line} ${message}`, command: ['repair', path, ...keep, '--allow-write'] };
}

/** A fix that offers several commands gives the first that has no placeholder. */
function fixOf({ id, state, reasons, fix }) {
  const command = fix
    ?.match(/obsx (?:creation|backlog) .*?--allow-write/g)
    ?.find((line) => !/ SHA /.test(line));
  return { cause: `${id} is ${state}: ${reasons[0].message}`, fix, command: command && wordsOf(command) };
}

function runCi(now) {
  const check = obsx(now, ['check', '--since', 'main']);
  const audit = obsx(now, ['audit', '--since', 'main', '--fail-on', FAIL_ON]);
  const certain = (check.data?.broken ?? []).filter(({ confidence }) => confidence !== 'likely');
  const { unproven = [], conflicting = [], invalid = [], stale = [], since } = audit.data ?? {};
  const gone = stale.filter(
    ({ impact, path }) => impact === 'gone' && !certain.some((one) => one.path === path),
  );
  return {
    status: Math.max(check.status, audit.status),
    error: check.error?.message ?? audit.error?.message ?? check.data.unchecked[0]?.reason,
    problems: [...certain.map(mendOf), ...[...unproven, ...conflicting, ...invalid, ...gone].map(fixOf)],
    closedWithWork: since?.closed_with_work?.length ?? 0,
  };
}

/** Runs each problem's command once, and commits the result. */
function applyFixes(now, problems) {
  const commands = new Set(problems.flatMap(({ command }) => (command ? JSON.stringify(command) : [])));
  for (const command of commands) obsx(now, JSON.parse(command));
  git('add', '-A');
  git('commit', '-q', '--no-verify', '-m', 'Do what the check says');
  return commands.size > 0;
}

run('git', ['clone', '-q', '--shared', '--no-checkout', resolve(positionals[0]), clone], scratch);
const commits = git(
  'log',
  '--first-parent',
  '--reverse',
  '--format=%H %P%x09%cI%x09%s',
  `-${options.last}`,
).split('\n');
// Without this, every commit would count as landed already.
git('remote', 'remove', 'origin');
// A copy of a repo may lack its largest files, which a checkout in CI has. A binary stub stands in for each.
const stub = spawnSync('git', ['hash-object', '-w', '--stdin'], {
  cwd: clone,
  input: '\0',
  encoding: 'utf8',
}).stdout.trim();
for (const sha of git('rev-list', '--objects', '--missing=print', 'HEAD').match(/(?<=^\?)\w+/gm) ?? [])
  git('update-ref', `refs/replace/${sha}`, stub);
if (options.init) {
  git('reset', '-q', '--hard');
  obsx(new Date().toISOString(), ['init', '--allow-write']);
  appendFileSync(join(clone, '.git/info/exclude'), '/.obsx/config.json\n');
}

const counts = { builds: 0, red: 0, turnedGreen: 0, closedWithWork: 0 };
for (const [shas, now, subject] of commits.map((line) => line.split('\t'))) {
  const [sha, base] = shas.split(' ');
  if (!base || !options.only.split(',').some((prefix) => sha.startsWith(prefix))) continue;
  git('checkout', '-q', '-f', '-B', 'change', sha);
  git('clean', '-qfd');
  git('branch', '-f', 'main', base);
  const first = runCi(now);
  if (first.status === 2) throw new Error(`${sha} could not be checked: ${first.error}`);
  counts.builds++;
  counts.closedWithWork += first.closedWithWork;
  if (first.status === 0) continue;

  let last = first;
  for (let round = 0; round < MAX_ROUNDS && last.status === 1 && applyFixes(now, last.problems); round++)
    last = runCi(now);
  counts.red++;
  counts.turnedGreen += Number(last.status === 0);
  console.log(`${sha.slice(0, 8)} ${last.status === 0 ? 'red, then green' : 'STAYS RED'}: ${subject}`);
  for (const { cause, command, fix } of first.problems.slice(0, 5))
    console.log(`    ${cause}\n      -> ${command?.join(' ') ?? fix}`);
  if (first.problems.length > 5) console.log(`    and ${first.problems.length - 5} more`);
  if (last.status !== 0) console.log(`    left: ${last.problems[0]?.cause ?? last.error}`);
}
console.log(
  `${counts.builds} pull requests: ${counts.red} red, of which ${counts.turnedGreen} turned green by their fixes; ` +
    `${counts.closedWithWork} items passed as closed together with the work`,
);
process.exitCode = counts.turnedGreen === counts.red ? 0 : 1;
