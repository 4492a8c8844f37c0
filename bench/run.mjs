// Times whole processes, each against its yardstick in alternating runs, and prints the ratios.
//   npm run bench [-- --quick] [-- --backlog CLONE --backlog-bin PROGRAM]
import { spawnSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { cpus, tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { parseArgs } from 'node:util';
import { makeRepo, makeVault, NOW } from './fixture.mjs';

const { values: options } = parseArgs({
  options: {
    quick: { type: 'boolean' },
    backlog: { type: 'string' },
    'backlog-bin': { type: 'string', default: 'backlog' },
  },
});
const here = (path) => fileURLToPath(new URL(path, import.meta.url));
const scratch = mkdtempSync(join(tmpdir(), 'obsx-bench-'));
// Loading extra certificates triples the start-up of every Node process, which would flatter the ratios.
const env = { ...process.env, NODE_EXTRA_CA_CERTS: undefined };

const node = (...args) => ({ program: process.execPath, args, cwd: scratch });
const AUDIT = [here('../dist/cli/obsx.js'), 'creation', 'freshness-audit', '--json'];
const audit = (vault, ...nodeFlags) => ({
  ...node(...nodeFlags, ...AUDIT, '--now', NOW),
  cwd: join(scratch, vault),
});

function run({ program, args, cwd }, extra = {}) {
  const started = performance.now();
  const result = spawnSync(program, args, { cwd, env: { ...env, ...extra }, maxBuffer: 2 ** 30 });
  if (result.status !== 0) throw new Error(`${program} ${args.join(' ')}: ${result.error ?? result.stderr}`);
  return { ms: performance.now() - started, stdout: result.stdout };
}

/** Medians, after one run each to warm the file cache. */
function compare(title, command, yardstick, runs) {
  const pairs = Array.from({ length: runs + 1 }, () => [run(command).ms, run(yardstick).ms]).slice(1);
  const [ours, theirs] = [0, 1].map(
    (side) => pairs.map((pair) => pair[side]).sort((a, b) => a - b)[runs >> 1],
  );
  console.log(
    `${title}: ${ours.toFixed(0)} ms against ${theirs.toFixed(0)} ms, ${(ours / theirs).toFixed(2)}x`,
  );
}

function describe(vault) {
  const [trace, probe] = [join(scratch, `${vault}.trace`), join(scratch, 'peak.cjs')];
  writeFileSync(probe, "process.on('exit', () => console.log(process.resourceUsage().maxRSS));");
  const [json, peak] = String(run(audit(vault, '-r', probe), { GIT_TRACE: trace }).stdout)
    .trim()
    .split('\n');
  const { checked, stale } = JSON.parse(json).data;
  const processes = readFileSync(trace, 'utf8').match(/built-in: git/g).length;
  console.log(
    `  ${checked} checked, ${stale.length} stale, ${processes} git processes, ${(peak / 1024).toFixed(0)} MB at the peak`,
  );
}

try {
  console.log(`Node ${process.version}, ${cpus().length} cores, ${cpus()[0].model}`);
  const shas = makeRepo(join(scratch, 'repo'), 1000);
  makeVault(join(scratch, 'one'), 1, shas.slice(0, -3));
  compare('One note, against node -e 0', audit('one'), node('-e', '0'), 31);
  describe('one');

  makeVault(join(scratch, '10k'), 10_000, shas);
  compare('10,000 notes, against reading them', audit('10k'), node(here('read-floor.cjs'), '10k'), 9);
  describe('10k');

  if (!options.quick) {
    makeVault(join(scratch, '100k'), 100_000, shas);
    compare('100,000 notes, against 10,000', audit('100k'), audit('10k'), 3);
    describe('100k');

    makeVault(
      join(scratch, 'long'),
      1,
      makeRepo(join(scratch, 'long-repo'), 100_000).slice(0, -3),
      '../long-repo',
    );
    compare('One note on 100,000 commits, against one on 1,000', audit('long'), audit('one'), 15);
  }
  if (options.backlog) {
    const cwd = resolve(options.backlog);
    const listing = { program: options['backlog-bin'], args: ['task', 'list', '--plain'], cwd };
    compare('A Backlog.md project, against backlog task list', { ...node(...AUDIT), cwd }, listing, 9);
  }
} finally {
  rmSync(scratch, { recursive: true, force: true });
}
