import { spawn } from 'node:child_process';
import { createInterface } from 'node:readline';
import { quoteForCmd, quoteForPosix } from '../shared/base/shell';
import type { Host, ProgramResult } from '../shared/engine/workspace';
import type { Io } from './io';

type Options = Parameters<NonNullable<Host['runProgram']>>[1];

const MAX_OUTPUT = 4 * 1024 * 1024;
const ENDING_SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;
const IS_WINDOWS = process.platform === 'win32';

/** Runs a command line that the user typed, in the shell. Each of `args` arrives as one argument, whatever it holds. */
export function runProgram(
  io: Io,
  commandLine: string,
  { args = [], input, cwd = io.cwd, timeoutMs }: Options,
): Promise<ProgramResult> {
  const line = [commandLine.trim(), ...args.map(IS_WINDOWS ? quoteForCmd : quoteForPosix)].join(' ');
  // The shell gets a process group of its own, so that a time-out also ends the programs that it started.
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
  // Ctrl-C reaches only the terminal's own process group.
  const interrupt = (signal: NodeJS.Signals): void => {
    stop();
    process.kill(process.pid, signal);
  };
  if (detached) for (const signal of ENDING_SIGNALS) process.once(signal, interrupt);
  const timer = timeoutMs === undefined ? undefined : setTimeout(stop, timeoutMs);
  child.stdin?.on('error', () => undefined).end(input);
  child.stderr?.setEncoding('utf8').on('data', (text: string) => io.stderr.write(text));
  child.stdout?.setEncoding('utf8').on('data', (text: string) => {
    // A program that gets no input prints for the person. That goes to stderr, as stdout is kept for our own result.
    if (input === undefined) io.stderr.write(text);
    stdout = (stdout + text).slice(-MAX_OUTPUT);
  });
  return new Promise((resolve) => {
    const finish = (exitCode: number | null): void => {
      clearTimeout(timer);
      for (const signal of ENDING_SIGNALS) process.off(signal, interrupt);
      resolve({ exitCode: timedOut ? null : exitCode, stdout, timedOut });
    };
    child.on('error', () => finish(null)).on('close', finish);
  });
}

export interface Questions {
  /** Gives the line that was typed, or null at the end of the input. */
  ask(question: string): Promise<string | null>;
  confirm(question: string): Promise<boolean>;
  close(): void;
}

/** All the questions share one reader, so answers that are typed ahead are kept. After Ctrl-D, every answer is no. */
export function openQuestions(io: Io): Questions {
  const reader = createInterface({ input: io.stdin, terminal: false });
  const lines = reader[Symbol.asyncIterator]();
  const ask = async (question: string): Promise<string | null> => {
    io.stderr.write(`${question} `);
    const answer = await lines.next();
    io.stderr.write(answer.done ? '\n\n' : '\n');
    return answer.done ? null : answer.value.trim();
  };
  return {
    ask,
    confirm: async (question) => /^y(?:es)?$/i.test((await ask(`${question} [y/N]`)) ?? ''),
    close: () => reader.close(),
  };
}
