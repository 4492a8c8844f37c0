// Times whole processes. Each is run in turn with its yardstick, so that a busy machine slows both alike.
import { spawnSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

export const here = (path) => fileURLToPath(new URL(path, import.meta.url));
export const scratch = mkdtempSync(join(tmpdir(), 'obsx-bench-'));
process.on('exit', () => rmSync(scratch, { recursive: true, force: true }));

// Loading extra certificates triples the start-up of every Node process, which would flatter the ratios.
const ENV = { ...process.env, NODE_EXTRA_CA_CERTS: undefined, XDG_CACHE_HOME: join(scratch, 'cache') };

export const node = (cwd, ...args) => ({ program: process.execPath, args, cwd });
export const obsx = (cwd, ...args) => node(cwd, here('../dist/cli/obsx.js'), ...args);
export const withoutCache = (command) => ({ ...command, env: { OBSX_NO_CACHE: '1' } });

/** The CPU time of this process's children so far, with all that they started, in milliseconds. Linux only. */
function childrenCpu() {
  if (process.platform !== 'linux') return NaN;
  const fields = readFileSync('/proc/self/stat', 'utf8').split(') ')[1].split(' ');
  return (Number(fields[13]) + Number(fields[14])) * 10;
}

/** A linter exits 1 when it finds something, which is no failure here. */
export function run({ program, args, cwd, env, isSilent }) {
  const [started, cpuBefore] = [performance.now(), childrenCpu()];
  const stdio = ['ignore', isSilent ? 'ignore' : 'pipe', 'pipe'];
  const result = spawnSync(program, args, { cwd, env: { ...ENV, ...env }, stdio, maxBuffer: 2 ** 30 });
  if (result.status !== 0 && result.status !== 1)
    throw new Error(`${program} ${args.join(' ')}: ${result.error ?? result.stderr}`);
  return { ms: performance.now() - started, cpu: childrenCpu() - cpuBefore, stdout: result.stdout };
}

/** Prints medians of `ms` or `cpu`, after one run each that fills the caches. */
export function compare(title, command, yardstick, runs, measure = 'ms') {
  const pairs = Array.from({ length: runs + 1 }, () => [
    run(command)[measure],
    run(yardstick)[measure],
  ]).slice(1);
  const [ours, theirs] = [0, 1].map(
    (side) => pairs.map((pair) => pair[side]).sort((a, b) => a - b)[runs >> 1],
  );
  console.log(
    `${title}: ${ours.toFixed(0)} ms against ${theirs.toFixed(0)} ms, ${(ours / theirs).toFixed(2)}x`,
  );
}

/** Prints what one audit found, how many git processes it started, and its peak memory. */
export function describe({ args, env, ...command }) {
  const [trace, probe] = [join(scratch, 'trace'), join(scratch, 'peak.cjs')];
  writeFileSync(trace, '');
  writeFileSync(probe, "process.on('exit', () => console.log(process.resourceUsage().maxRSS));");
  const { stdout } = run({ ...command, args: ['-r', probe, ...args], env: { ...env, GIT_TRACE: trace } });
  const [json, peak] = String(stdout).trim().split('\n');
  const { checked, stale } = JSON.parse(json).data;
  const processes = readFileSync(trace, 'utf8').match(/built-in: git/g).length;
  console.log(
    `  ${checked} checked, ${stale.length} stale, ${processes} git processes, ${(peak / 1024).toFixed(0)} MB at the peak`,
  );
}
