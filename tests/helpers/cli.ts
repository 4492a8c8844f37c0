import { execFileSync, spawn } from 'node:child_process';
import { join } from 'node:path';
import { Readable } from 'node:stream';
import { run } from '../../cli/run';
import { NOW } from './repo';

export const ROOT = join(import.meta.dirname, '../..');
export const BIN = join(ROOT, 'dist/cli/obsx.js');

const result = (code, stdout, stderr) => ({
  code,
  stdout,
  stderr,
  get envelope() {
    return JSON.parse(stdout);
  },
  get data() {
    if (!this.envelope.ok) throw new Error(`the command failed: ${stdout}`);
    return this.envelope.data;
  },
  get error() {
    return this.envelope.error;
  },
});

const pathOf = (place) => place.path ?? place;

/** Runs `obsx` in this process, which is quick and counts toward coverage. */
export async function obsx(place, args, { env = {}, input = '', tty = false } = {}) {
  const [out, err] = [[], []];
  const code = await run(args, {
    cwd: pathOf(place),
    env: { ...process.env, HOME: pathOf(place), XDG_CONFIG_HOME: '', USER: 'tester', ...env },
    stdin: Object.assign(Readable.from([input]), { isTTY: tty }),
    stdout: { write: (text) => out.push(text), isTTY: tty },
    stderr: { write: (text) => err.push(text), isTTY: tty },
  });
  return result(code, out.join(''), err.join(''));
}

/** Starts the built CLI. The promise also has the `child`. */
export function built(place, args, { env = {}, input = '', nodeFlags = [] } = {}) {
  const child = spawn(process.execPath, [...nodeFlags, BIN, ...args], {
    cwd: pathOf(place),
    env: { ...process.env, ...env },
  });
  const [out, err] = [[], []];
  child.stdout.on('data', (chunk) => out.push(chunk));
  child.stderr.on('data', (chunk) => err.push(chunk));
  child.stdin.on('error', () => {}).end(input);
  const text = (chunks) => Buffer.concat(chunks).toString();
  const done = new Promise((resolve) =>
    child.on('close', (code) => resolve(result(code, text(out), text(err)))),
  );
  return Object.assign(done, { child });
}

/** `obsx creation …` as JSON, at NOW unless the arguments give another `--now`. */
export const creation = (place, ...args) => obsx(place, ['--json', '--now', NOW, 'creation', ...args]);

/** The same with `--allow-write`; resolves to `data`. */
export const write = async (place, ...args) => (await creation(place, ...args, '--allow-write')).data;

/** The same as text for people. */
export const text = async (place, ...args) => (await obsx(place, ['--now', NOW, 'creation', ...args])).stdout;

/** Runs a finding's `fix`, split into words by a real shell; resolves to `data`. */
export async function runFix(place, fix) {
  const words = execFileSync('sh', ['-c', `printf '%s\\0' ${fix}`], { encoding: 'utf8' }).split('\0');
  return (await creation(place, ...words.slice(2, -1))).data;
}

const STATES = ['stale', 'conflicting', 'unproven', 'unknown', 'invalid', 'deprecated', 'fresh'];

/** A report's findings by id, each with the `codes` of its reasons. */
export function byId(report) {
  const all = STATES.flatMap((state) => report[state]);
  return Object.fromEntries(
    all.map((finding) => [finding.id, { ...finding, codes: finding.reasons.map(({ code }) => code) }]),
  );
}

export const findings = async (place, ...args) =>
  byId((await creation(place, 'freshness-audit', ...args)).data);

export async function states(place, ...args) {
  return Object.fromEntries(
    Object.entries(await findings(place, ...args)).map(([id, { state }]) => [id, state]),
  );
}
