import { GuardError } from '../base/errors';
import type { Host, ProgramResult } from './workspace';

/** A program that the user named, to be asked what takes reading. */
export interface Judge {
  readonly commandLine: string;
  readonly timeoutSeconds: number;
  readonly run: NonNullable<Host['runProgram']>;
}

// Not the m flag: to it U+2028 ends a line, and a JSON string may hold one.
const FENCED = /(?<![^\n])[ \t]*`{3,}[ \t]*(\w*)([^]*?)(?:(?<!`)`{3,}[ \t\r]*(?![^\n])|$)/g;

/** Only a host that can run programs has judges, and only the command line is such a host. */
export function requireJudge(
  host: Host,
  command: string,
  commandLine: string,
  timeoutSeconds: number,
): Judge {
  if (commandLine.trim() !== '' && host.runProgram)
    return { commandLine, timeoutSeconds, run: host.runProgram };
  throw new GuardError('UsageError', '--judge needs a command line to run', `See obsx ${command} --help.`);
}

/** Completes "the judge …", or is null for a program that ended well. */
export function whyProgramFailed({ exitCode, timedOut }: ProgramResult): string | null {
  if (timedOut) return 'timed out';
  if (exitCode === null || exitCode === 127) return 'could not be run, or was stopped';
  return exitCode === 0 ? null : `failed with exit code ${exitCode}`;
}

/** The last block fenced as JSON, or with no language and an object in it. One that is cut off counts too. */
export function lastJsonBlock(output: string): string | null {
  let last: string | null = null;
  for (const [, language = '', body = ''] of output.matchAll(FENCED)) {
    if (language === '' ? body.trimStart().startsWith('{') : /^jsonl?$/i.test(language)) last = body;
  }
  return last;
}
