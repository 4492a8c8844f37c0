// Times whole processes, each beside its yardstick. Linux only, which has the CPU time and the peak of memory in /proc.
import { spawnSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';

export const here = (path) => fileURLToPath(new URL(path, import.meta.url));
export const scratch = mkdtempSync(join(tmpdir(), 'obsx-bench-'));
process.on('exit', () => rmSync(scratch, { recursive: true, force: true }));

const PROGRAM = resolve(process.env.OBSX_BUILD ?? here('../dist/cli/obsx.js'));
const [CACHE, PEAK, PROBE] = ['cache', 'peak', 'peak.cjs'].map((name) => join(scratch, name));
const ENV = {
  ...process.env,
  // Loading extra certificates triples the start-up of every Node process, which would flatter the ratios.
  NODE_EXTRA_CA_CERTS: undefined,
  OBSX_NO_CACHE: undefined,
  XDG_CACHE_HOME: CACHE,
  XDG_STATE_HOME: join(scratch, 'state'),
};
// A child's `maxRSS` starts at that of its parent, which may just have built a large repo. `VmHWM` is its own peak.
writeFileSync(
  PROBE,
  `const fs = require('fs');
  process.on('exit', () => fs.writeFileSync(${JSON.stringify(PEAK)}, fs.readFileSync('/proc/self/status')));`,
);

export const node = (cwd, ...args) => ({ program: process.execPath, args, cwd });
export const obsx = (cwd, ...args) => node(cwd, '-r', PROBE, PROGRAM, ...args);
export const withoutCache = (command) => ({ ...command, env: { OBSX_NO_CACHE: '1' } });
export const emptyCache = () => rmSync(CACHE, { recursive: true, force: true });

/** The CPU time of this process's children so far, with all that they started, in milliseconds. */
function childrenCpu() {
  const fields = readFileSync('/proc/self/stat', 'utf8').split(') ')[1].split(' ');
  return (Number(fields[13]) + Number(fields[14])) * 10;
}

/** A linter exits with 1 when it finds something, and with 2 when a clone lacks a file. `before` is not timed. */
export function run({ program, args, cwd, env, input = '', isSilent, before }) {
  before?.();
  writeFileSync(PEAK, '');
  const [started, cpuBefore] = [performance.now(), childrenCpu()];
  const stdio = ['pipe', isSilent ? 'ignore' : 'pipe', 'pipe'];
  const result = spawnSync(program, args, { cwd, env: { ...ENV, ...env }, input, stdio, maxBuffer: 2 ** 30 });
  const [ms, cpu] = [performance.now() - started, childrenCpu() - cpuBefore];
  const stdout = String(result.stdout ?? '');
  if (result.status !== 0 && result.status !== 1 && !(result.status === 2 && /"ok": ?true/.test(stdout)))
    throw new Error(`${program} ${args.join(' ')}: ${result.error ?? result.stderr}${stdout.slice(0, 500)}`);
  const kilobytes = /VmHWM:\s*(\d+)/.exec(readFileSync(PEAK, 'utf8'))?.[1];
  return { ms, cpu, megabytes: Math.round(kilobytes / 1024), stdout };
}

function medianOf(results) {
  const median = (key) => results.map((result) => result[key]).sort((a, b) => a - b)[results.length >> 1];
  return { ...results[0], ms: median('ms'), cpu: median('cpu'), megabytes: median('megabytes') };
}

/** The medians of some commands, which take turns so that a busy machine slows all alike. */
export function inTurns(commands, runs) {
  const rounds = Array.from({ length: runs }, () => commands.map(run));
  return commands.map((_command, index) => medianOf(rounds.map((round) => round[index])));
}

const seconds = (ms) => `${(ms / 1000).toFixed(ms < 1000 ? 3 : 1)} s`;

export function printHeading(title) {
  console.log(
    `\n### ${title}\n\n| Work | Time | Yardstick | Ratio | Limit | CPU | Memory | |\n${'|---'.repeat(8)}|`,
  );
}

/** One row of a table. The ratio is of the time on the clock, or with `measure: 'cpu'` of the CPU time. */
export function printRow(work, ours, yardstick, { limit, maxMegabytes = 400, measure = 'ms', fault } = {}) {
  const ratio = ours[measure] / yardstick[measure];
  const misses = [ratio > limit && 'too slow', ours.megabytes > maxMegabytes && 'too much memory', fault];
  const cells = [
    work,
    seconds(ours[measure]),
    `${seconds(yardstick[measure])}, ${yardstick.name}`,
    `${ratio.toFixed(2)}×`,
    limit ? `${limit}×` : '',
    seconds(ours.cpu),
    `${ours.megabytes} MB`,
    misses.filter(Boolean).join(', '),
  ];
  console.log(`| ${cells.join(' | ')} |`);
  if (misses.some(Boolean)) process.exitCode = 1;
}
