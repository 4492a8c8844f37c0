// The speed on real repositories. Each is cloned into a temporary folder, and is itself left as it is.
import { spawnSync } from 'node:child_process';
import { appendFileSync, existsSync } from 'node:fs';
import { basename, join, resolve } from 'node:path';
import { emptyCache, inTurns, node, obsx, printHeading, printRow, run, scratch } from './timing.mjs';

const LARGE = { cold: 0.8, cached: 0.15, oneFile: 0.25 };

/** All are pinned in the corpus. The last two have no limits of their own. `file` is the one checked alone. */
export const REPOSITORIES = [
  { name: 'vitejs+vite', commit: 'a98c8d95', file: 'CONTRIBUTING.md', limits: LARGE },
  { name: 'rust-lang+cargo', commit: 'af373f76', file: 'CONTRIBUTING.md', limits: LARGE },
  { name: 'astral-sh+ruff', commit: 'fca5c7cf', file: 'AGENTS.md', limits: LARGE, timesFirstHooks: true },
  {
    name: 'detekt+detekt',
    commit: 'dbfb8423',
    file: 'AGENTS.md',
    limits: { ...LARGE, cold: 1.2, cached: 0.25 },
  },
  {
    name: 'CRJFisher+ariadne',
    commit: '61c25ea3',
    file: 'AGENTS.md',
    limits: { cold: 1.5, cached: 0.4 },
    command: 'audit',
  },
  { name: 'jdx+mise', commit: '70e94a1f', file: 'AGENTS.md', limits: {} },
  { name: 'sveltejs+kit', commit: 'aa810a04', file: 'AGENTS.md', limits: {} },
];

const HOOK_LIMIT = { ms: 20_000, name: 'its limit' };

/** File by file, so that a clone which lacks some large files can be measured too. */
function checkOut(source, commit) {
  const folder = join(scratch, basename(source));
  const git = (...args) =>
    spawnSync('git', ['-C', folder, ...args], { encoding: 'utf8', maxBuffer: 2 ** 28 });
  spawnSync('git', ['clone', '--quiet', '--shared', '--no-checkout', source, folder]);
  if (git('reset', '--quiet', commit).status !== 0) throw new Error(`${source} lacks the commit ${commit}.`);
  git('checkout-index', '--all', '--index');
  const code = git('ls-files').stdout.match(/^.*\.(?:ts|rs|go|kt|py)$/m)[0];
  return { folder, git, code, edit: () => appendFileSync(join(folder, code), '\n') };
}

const hook = (cwd, event, fields = {}) => ({
  ...obsx(cwd, 'hook', event),
  input: JSON.stringify({ session_id: event, cwd, ...fields }),
});

/**
 * In a clone that lacks a file, git stops at the first commit that changed it. It is then given all the other commits,
 * which takes a little less time than the whole history would.
 */
function timeYardstick({ folder, git }) {
  const log = { program: 'git', args: ['log', '-p', '-U0', '--no-renames'], cwd: folder, isSilent: true };
  const missing = git('rev-list', '--objects', '--quiet', '--missing=print', 'HEAD').stdout.match(
    /(?<=^\?)\w+/gm,
  );
  if (!missing) return { ...run(log), name: 'git log -p' };
  const commits = git('log', '--format=%x00%H', '--raw', '--no-abbrev', '--no-renames')
    .stdout.split('\0')
    .slice(1);
  const whole = commits.filter((commit) => !missing.some((id) => commit.includes(id)));
  const input = whole.map((commit) => `${commit.slice(0, 40)}\n`).join('');
  const result = run({ ...log, args: [...log.args, '--no-walk=unsorted', '--stdin'], input });
  return { ...result, name: `git log -p of ${whole.length} of ${commits.length} commits` };
}

/** A hook that was cut short says so. */
function timeFirstHooks({ folder, edit }) {
  for (const event of ['session-start', 'stop']) {
    edit();
    const result = run({ ...hook(folder, event), before: emptyCache });
    const fault = /ran out of time/.test(result.stdout) && 'not whole';
    printRow(`\`${event}\`, no cache`, result, HOOK_LIMIT, { limit: 1, fault });
  }
}

/** The peer reads only agents' files, so both are given those. */
function compareWithPeer(folder, peer) {
  const theirs = { ...run({ program: peer, args: ['--format', 'json'], cwd: folder }), name: 'ctxlint' };
  const files = JSON.parse(theirs.stdout).files.filter(
    ({ path }) => /\.mdc?$/.test(path) && existsSync(join(folder, path)),
  );
  if (files.length === 0) return;
  const check = obsx(folder, 'check', '--json', ...files.map(({ path }) => path));
  printRow(`The ${files.length} that ctxlint reads, no cache`, run({ ...check, before: emptyCache }), theirs);
  printRow('The same, cached', run(check), theirs);
}

export function timeRepository(
  { name, commit, file, limits, command = 'check', timesFirstHooks },
  clones,
  peer,
) {
  const clone = checkOut(resolve(clones, name), commit);
  const { folder } = clone;
  printHeading(name.replace('+', '/'));
  const log = timeYardstick(clone);
  // By now the index is older than a second, and git no longer has to read each file to see that it is unchanged.
  clone.git('status');

  const [all, one] = [obsx(folder, command, '--json'), obsx(folder, 'check', file, '--json')];
  printRow(`${file}, no cache`, run({ ...one, before: emptyCache }), log, { limit: limits.oneFile });
  const cold = run({ ...all, before: emptyCache });
  const [cached] = inTurns([all], 3);
  const dataOf = ({ stdout }) => JSON.stringify({ ...JSON.parse(stdout).data, generated_at: null });
  const fault = dataOf(cold) !== dataOf(cached) && 'another result';
  printRow(`\`${command}\`, no cache`, cold, log, { limit: limits.cold });
  printRow(`\`${command}\`, cached`, cached, log, { limit: limits.cached, fault });

  run(one);
  const read = hook(folder, 'post-read', {
    tool_name: 'Read',
    tool_input: { file_path: join(folder, file) },
  });
  const [oneCached, bare] = inTurns([one, node(folder, '-e', '0')], 5);
  const [afterEdit] = inTurns([{ ...read, before: clone.edit }], 5);
  printRow(`${file}, cached`, oneCached, { ...bare, name: 'node -e 0' }, { limit: 10 });
  printRow('`post-read` after an edit', afterEdit, { ...bare, name: 'node -e 0' }, { limit: 10 });
  clone.git(
    '-c',
    'user.name=Bench',
    '-c',
    'user.email=bench@example.com',
    'commit',
    '--quiet',
    '-m',
    'Edit',
    '--',
    clone.code,
  );
  printRow(`\`${command}\` after a commit`, run(all), log, { limit: limits.cached });
  if (peer) compareWithPeer(folder, peer);
  if (timesFirstHooks) timeFirstHooks(clone);
}
