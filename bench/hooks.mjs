// Times the agents' hooks on a real project, each against its yardstick in alternating runs, and prints the ratios.
//   node bench/hooks.mjs REPO [--runs N]
// The project needs a backlog. It is cloned into a temporary folder, and is itself left as it is.
import { execFileSync, spawnSync } from 'node:child_process';
import { appendFileSync, mkdtempSync, rmSync } from 'node:fs';
import { cpus, tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { parseArgs } from 'node:util';

const { values, positionals } = parseArgs({
  options: { runs: { type: 'string', default: '9' } },
  allowPositionals: true,
});
if (positionals.length !== 1) throw new Error('Give the folder of one git repo.');
const OBSX = fileURLToPath(new URL('../dist/cli/obsx.js', import.meta.url));
const scratch = mkdtempSync(join(tmpdir(), 'obsx-bench-'));
const repo = join(scratch, 'repo');
const env = {
  ...process.env,
  // Loading extra certificates triples the start-up of every Node process, which would flatter the ratios.
  NODE_EXTRA_CA_CERTS: undefined,
  OBSX_NO_CACHE: undefined,
  // On a busy machine a hook might otherwise give up, and so look quick.
  OBSX_HOOK_TIMEOUT_MS: '600000',
  XDG_CACHE_HOME: join(scratch, 'cache'),
  XDG_STATE_HOME: join(scratch, 'state'),
};

/** Runs Node under bash, whose `time` also counts the CPU time of git. */
function node(args, { input = '', extraEnv = {} } = {}) {
  const script = 'TIMEFORMAT="%3R %3U %3S"; time "$@"';
  const options = { cwd: repo, env: { ...env, ...extraEnv }, input, encoding: 'utf8', maxBuffer: 2 ** 30 };
  const { stdout, stderr } = spawnSync('bash', ['-c', script, 'bash', process.execPath, ...args], options);
  if (stderr.includes('did not run') && !stderr.includes('ran out of time')) throw new Error(stderr);
  const [wall, user, system] = stderr.trim().split('\n').at(-1).split(' ').map(Number);
  return { wall: wall * 1000, cpu: (user + system) * 1000, stdout };
}

const obsx = (...args) => node([OBSX, ...args]);
let conversations = 0;
const hook = (event, fields = {}, extraEnv = {}) =>
  node([OBSX, 'hook', event], {
    input: JSON.stringify({ session_id: `chat-${++conversations}`, cwd: repo, ...fields }),
    extraEnv,
  });
const tool = (name, path, more = {}) => ({
  tool_name: name,
  tool_input: { file_path: resolve(repo, path), ...more },
});

/** Prints the medians, after one run of each to fill the caches. */
function compare(title, limit, command, yardstick) {
  const pairs = Array.from({ length: Number(values.runs) + 1 }, () => [command(), yardstick()]).slice(1);
  const median = (side, key) => pairs.map((pair) => pair[side][key]).sort((a, b) => a - b)[pairs.length >> 1];
  const ratio = (key) =>
    `${median(0, key).toFixed(0)} / ${median(1, key).toFixed(0)} ms = ${(median(0, key) / median(1, key)).toFixed(2)}x`;
  console.log(
    `${title} (at most ${limit}x): wall ${ratio('wall')}; CPU ${ratio('cpu')}; ${pairs[0][0].stdout.length} characters`,
  );
}

try {
  console.log(`Node ${process.version}, ${cpus().length} cores, ${cpus()[0].model}`);
  const git = (...args) => execFileSync('git', args, { cwd: repo, encoding: 'utf8', maxBuffer: 2 ** 30 });
  spawnSync('git', ['clone', '--quiet', '--shared', resolve(positionals[0]), repo]);
  const bareNode = () => node(['-e', '0']);
  const audit = () => obsx('audit', '--json');
  const { data: report } = JSON.parse(audit().stdout);
  const { vault } = JSON.parse(obsx('status', '--json').stdout);
  const { broken } = JSON.parse(obsx('check', '--json').stdout).data;
  const notes = [...report.stale, ...report.fresh].map(({ path, broken }) => ({
    file: join(vault, path),
    isBroken: broken.length > 0,
  }));
  const code = git('ls-files', '-z')
    .split('\0')
    .find((path) => /\.(?:[jt]s|py|rs|go|java)$/.test(path));
  const reads = {
    'a note with broken references': notes.find(({ isBroken }) => isBroken)?.file,
    'a note with none': notes.find(({ isBroken }) => !isBroken)?.file,
    'a document with broken references': broken.find(({ file }) => !notes.some((note) => note.file === file))
      ?.file,
  };

  compare(
    'pre-write on code, against node -e 0',
    3,
    () => hook('pre-write', tool('Write', code, { content: '' })),
    bareNode,
  );
  compare('post-read on code, against node -e 0', 3, () => hook('post-read', tool('Read', code)), bareNode);
  compare('session-start, against the audit', 1.5, () => hook('session-start'), audit);
  for (const [what, file] of Object.entries(reads))
    if (file)
      compare(
        `post-read on ${what}, against node -e 0`,
        10,
        () => hook('post-read', tool('Read', file)),
        bareNode,
      );

  // An edit outdates the warnings that post-read has cached, and without one `stop` would return at once.
  const edit = () => appendFileSync(join(repo, code), '\n');
  const afterEdit = (file) => () => {
    edit();
    return hook('post-read', tool('Read', file));
  };
  for (const [what, file] of Object.entries(reads))
    if (file && !what.includes('none'))
      compare(`post-read on ${what}, first after an edit`, 10, afterEdit(file), bareNode);
  edit();
  compare('stop after an edit, against the audit', 1.5, () => hook('stop'), audit);

  const afterCommit = () => {
    edit();
    git(
      '-c',
      'user.name=Bench',
      '-c',
      'user.email=bench@example.com',
      'commit',
      '--quiet',
      '--message',
      'Edit',
      code,
    );
    return hook('session-start');
  };
  compare('session-start, first after a commit, against the audit', 1.5, afterCommit, audit);

  for (const limit of ['20000', '1000']) {
    const { wall, stdout } = hook('session-start', {}, { OBSX_NO_CACHE: '1', OBSX_HOOK_TIMEOUT_MS: limit });
    const outcome = stdout.includes('ran out of time') ? 'says that it ran out of time' : 'is complete';
    console.log(`session-start with no cache, given ${limit} ms: ${wall.toFixed(0)} ms, and ${outcome}`);
  }
} finally {
  rmSync(scratch, { recursive: true, force: true });
}
