import { spawn } from 'node:child_process';
import { shellQuote } from '../shared/base/text';
import type { Host, ProgramResult } from '../shared/freshness/workspace';
import type { Io } from './io';

type Options = Parameters<NonNullable<Host['runProgram']>>[1];

const MAX_OUTPUT = 4 * 1024 * 1024;
const IS_WINDOWS = process.platform === 'win32';

/** Runs a command line that the user typed, in the shell. Each of `args` arrives as one argument, whatever it holds. */
export function runProgram(
  io: Io,
  commandLine: string,
  { args = [], input, cwd = io.cwd, timeoutMs }: Options,
): Promise<ProgramResult> {
  const line = [commandLine.trim(), ...args.map((arg) => (IS_WINDOWS ? `"${arg}"` : shellQuote(arg)))].join(
    ' ',
  );
  // Its own process group, so that a time-out also ends what the shell started.
  const detached = timeoutMs !== undefined && !IS_WINDOWS;
  const child = spawn(line, {
    shell: true,
    cwd,
    env: io.env,
    detached,
    stdio: [input === undefined ? 'inherit' : 'pipe', 'pipe', 'pipe'],
  });
  let stdout = '';
  let timedOut = false;
  const stop = (): void => {
    timedOut = true;
    try {
      if (detached && child.pid) process.kill(-child.pid, 'SIGKILL');
      else child.kill();
    } catch {
      // It ended by itself in the meantime.
    }
    child.stdout?.destroy();
    child.stderr?.destroy();
  };
  const timer = timeoutMs === undefined ? undefined : setTimeout(stop, timeoutMs);
  child.stdin?.on('error', () => undefined).end(input);
  child.stderr?.setEncoding('utf8').on('data', (text: string) => io.stderr.write(text));
  child.stdout?.setEncoding('utf8').on('data', (text: string) => {
    // A program that is asked nothing speaks to the person, and stdout is kept for our own result.
    if (input === undefined) io.stderr.write(text);
    stdout = (stdout + text).slice(-MAX_OUTPUT);
  });
  return new Promise((resolve) => {
    const finish = (exitCode: number | null): void => {
      clearTimeout(timer);
      resolve({ exitCode: timedOut ? null : exitCode, stdout, timedOut });
    };
    child.on('error', () => finish(null)).on('close', finish);
  });
}

export async function confirm(io: Io, question: string): Promise<boolean> {
  const { createInterface } = await import('node:readline');
  const lines = createInterface({ input: io.stdin, terminal: false });
  io.stderr.write(`${question} [y/N] `);
  const answer = await new Promise<string>((resolve) =>
    lines.once('line', resolve).once('close', () => resolve('')),
  );
  lines.close();
  return /^y(?:es)?$/i.test(answer.trim());
}
