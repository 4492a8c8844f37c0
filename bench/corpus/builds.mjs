// Runs a build's `check` on a clone, and turns its reply into rows.
import { spawnSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { folderName } from './repositories.mjs';
import { byPlace, shortHash, UsageError } from './rows.mjs';

/** Replies quote the repositories, so they are kept outside the project. */
export const WORK_FOLDER = process.env.OBSX_CORPUS_WORK ?? join(tmpdir(), 'obsx-corpus');

/** Takes a checkout that was built, or its `obsx.js`. A build's folder is named after its code. */
export function openBuild(path) {
  const program = path.endsWith('.js') ? resolve(path) : resolve(path, 'dist/cli/obsx.js');
  if (!existsSync(program)) throw new UsageError(`There is no build at ${program}.`);
  const code = createHash('sha256');
  const scripts = readdirSync(dirname(program)).filter((name) => name.endsWith('.js'));
  for (const name of scripts.sort()) code.update(readFileSync(join(dirname(program), name)));
  const ask = (...args) => spawnSync(process.execPath, [program, ...args], { encoding: 'utf8' }).stdout;
  return {
    program,
    version: ask('--version').trim(),
    canExplain: ask('check', '--help').includes('--explain'),
    folder: join(WORK_FOLDER, code.digest('hex').slice(0, 12)),
  };
}

function runCheck(build, repo) {
  const args = [build.program, 'check', '--json', ...(build.canExplain ? ['--explain', '.'] : [])];
  const inherited = Object.entries(process.env).filter(([name]) => !name.startsWith('OBSX_'));
  const env = { ...Object.fromEntries(inherited), XDG_CACHE_HOME: join(build.folder, 'cache') };
  const start = performance.now();
  const run = spawnSync(process.execPath, args, {
    cwd: repo.folder,
    env,
    encoding: 'utf8',
    maxBuffer: Infinity,
  });
  console.error(`${repo.name}: ${((performance.now() - start) / 1000).toFixed(1)} s`);
  if (run.stdout?.startsWith('{') && JSON.parse(run.stdout).data?.broken) return run.stdout;
  throw new Error(`check gave no result: ${run.error ?? ''}${run.stdout}${run.stderr}`.slice(0, 2000));
}

/** The same code gives the same reply at the same commit, so each reply is asked for once. */
function replyOf(build, repo, isFresh) {
  const file = join(build.folder, `${folderName(repo.name)}-${repo.commit.slice(0, 8)}.json`);
  if (isFresh || !existsSync(file)) {
    mkdirSync(build.folder, { recursive: true });
    writeFileSync(file, runCheck(build, repo));
  }
  return JSON.parse(readFileSync(file, 'utf8')).data;
}

/** The keys that a snapshot keeps of an alarm. */
export const SNAPSHOT_KEYS = [
  'path',
  'line',
  'column',
  'kind',
  'status',
  'hash',
  'successor',
  'confidence',
  'signals',
];

const rowOf = (entry, confidence) => ({
  path: entry.path,
  line: entry.line,
  column: entry.column,
  kind: entry.kind,
  status: entry.status,
  hash: shortHash(entry.text),
  successor: entry.successor ? shortHash(entry.successor) : undefined,
  confidence,
  signals: [...(entry.signals ?? [])].sort(),
  entry,
});

/**
 * What a build says of a repository. `alarms` are the references that it reports, and `quiet` the rest, whose
 * `confidence` is `holds`, `hidden` or `unchecked`. A build without confidence is certain of every alarm.
 */
export function resultsOf(build, repo, isFresh) {
  const data = replyOf(build, repo, isFresh);
  const quiet = (data.explained ?? []).filter(({ result }) => result !== 'certain' && result !== 'likely');
  return {
    counts: {
      checked: data.checked,
      references: data.references,
      skipped: data.skipped.length,
      unchecked: data.unchecked.length,
    },
    alarms: data.broken.map((entry) => rowOf(entry, entry.confidence ?? 'certain')).sort(byPlace),
    quiet: quiet.map((entry) => rowOf(entry, entry.result)),
    skipped: new Map(data.skipped.map(({ path, reason }) => [path, reason])),
    signals: data.signals ?? [],
  };
}
