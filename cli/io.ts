import { once } from 'node:events';
import { homedir } from 'node:os';
import { Writable } from 'node:stream';

export interface Output {
  write(text: string): unknown;
  readonly isTTY?: boolean;
}

/** What a run takes from its process, so that tests can supply their own. */
export interface Io {
  readonly cwd: string;
  readonly env: Readonly<Record<string, string | undefined>>;
  readonly stdin: NodeJS.ReadableStream & { readonly isTTY?: boolean };
  readonly stdout: Output;
  readonly stderr: Output;
}

/** Keeps pace with a reader at the end of a pipe, so that the pieces do not pile up; stops when that has gone. */
export async function writeLine(output: Output, pieces: Iterable<string>): Promise<void> {
  let isFull = false;
  for (const piece of pieces) {
    if (isFull && output instanceof Writable && !(await once(output, 'drain').catch(() => null))) return;
    isFull = output.write(piece) === false;
  }
  output.write('\n');
}

export function homeOf(env: Io['env']): string {
  return env.HOME ?? homedir();
}

export function processIo(): Io {
  const { env, stdout } = process;
  return {
    cwd: process.cwd(),
    env,
    stdout,
    // Opening either stream costs start-up time, and most runs use neither.
    get stderr() {
      return process.stderr;
    },
    get stdin() {
      return process.stdin;
    },
  };
}
