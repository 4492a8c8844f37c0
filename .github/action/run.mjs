// The second step of action.yml. It fetches the history, picks the revision to compare with, and runs obsx.
import { spawnSync } from 'node:child_process';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

const OBSX = fileURLToPath(new URL('../../dist/cli/obsx.js', import.meta.url));
const { env } = process;

const input = (name) => (env[`INPUT_${name}`] ?? '').trim();
const run = (program, args, options) =>
  spawnSync(program, args, { encoding: 'utf8', maxBuffer: Infinity, ...options });
const obsx = (...args) => run(process.execPath, [OBSX, ...args]);

function annotate(level, text) {
  console.log(`::${level} title=Freshness Guard::${text.trim().replace(/[%\r\n]/g, encodeURIComponent)}`);
}

const git = (...args) => run('git', args);
const event = env.GITHUB_EVENT_PATH ? JSON.parse(readFileSync(env.GITHUB_EVENT_PATH, 'utf8')) : {};

/**
 * actions/checkout may leave out commits, the files' earlier versions and the other branches. A checkout that has
 * all its commits may still lack the rest. If fetching fails, obsx says what it lacks.
 */
function fetchHistory() {
  const isShallow = git('rev-parse', '--is-shallow-repository').stdout?.trim() === 'true';
  const isPartial = git('config', '--bool', 'remote.origin.promisor').stdout?.trim() === 'true';
  const { status, stderr } = git(
    'fetch',
    '--no-tags',
    '--no-recurse-submodules',
    ...(isShallow ? ['--unshallow'] : []),
    ...(isPartial ? ['--refetch', '--no-filter'] : []),
    'origin',
    '+refs/heads/*:refs/remotes/origin/*',
    // The merge commit of a pull request is on no branch, and nor are the commits of a fork.
    ...(isPartial ? [git('rev-parse', 'HEAD').stdout.trim()] : []),
  );
  if (status !== 0 && (isShallow || isPartial))
    annotate('warning', `Give actions/checkout "fetch-depth: 0" and no filter. Fetching failed: ${stderr}`);
}

/** Evidence has landed when it is in the default branch, which a runner's checkout does not name. */
function nameDefaultBranch() {
  const branch = event.repository?.default_branch;
  if (branch) git('remote', 'set-head', 'origin', '--', branch);
}

/** Where the change of this event began. Null for an event that has none, such as a schedule. */
function baseOfEvent() {
  if (env.GITHUB_BASE_REF) return `origin/${env.GITHUB_BASE_REF}`;
  if (event.merge_group) return event.merge_group.base_sha;
  if (env.GITHUB_EVENT_NAME !== 'push') return null;
  const defaultBranch = event.repository.default_branch;
  if (event.ref !== `refs/heads/${defaultBranch}`) return `origin/${defaultBranch}`;
  // Before a repo's first push there is no commit, and a forced push may leave the earlier one unreachable.
  return git('cat-file', '-e', `${event.before}^{commit}`).status === 0 ? event.before : null;
}

function flags(values) {
  return Object.entries(values).flatMap(([name, value]) => (value ? `--${name}=${value}` : []));
}

/** A repo without a vault has nothing to audit. A vault that was named and is not there is an error. */
function hasVault() {
  return (
    input('VAULT') !== '' ||
    JSON.parse(obsx('backlog', 'list', '--json').stdout).error?.type !== 'VaultNotFound'
  );
}

fetchHistory();
nameDefaultBranch();
const given = input('SINCE') || 'auto';
const since = given === 'auto' ? baseOfEvent() : given === 'none' ? null : given;
const common = flags({ since, vault: input('VAULT') });
const paths = input('PATHS')
  .split('\n')
  .flatMap((line) => line.trim() || []);
const commands = [['check', ...common, ...flags({ 'fail-on': input('CHECK_FAIL_ON') }), '--', ...paths]];
if (input('FAIL_ON') !== 'none' && hasVault())
  commands.push(['audit', ...common, ...flags({ 'fail-on': input('FAIL_ON') })]);

// Both commands find a broken line in a task, and it is annotated only once.
let annotated = new Set();
for (const [command, ...args] of commands) {
  const { status, stdout, stderr } = obsx(command, '--format=github', ...args);
  const lines = stdout.split('\n').filter(Boolean);
  for (const line of lines) if (!line.startsWith('::') || !annotated.has(line)) console.log(line);
  annotated = new Set(lines);
  if (stderr) annotate(status === 0 ? 'warning' : 'error', stderr);
  process.exitCode = Math.max(process.exitCode ?? 0, status ?? 2);

  const folder = input('SARIF_FOLDER');
  if (folder === '' || stdout === '') continue;
  mkdirSync(folder, { recursive: true });
  writeFileSync(join(folder, `${command}.sarif`), obsx(command, '--format=sarif', ...args).stdout);
}
