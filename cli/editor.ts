import { spawnSync } from 'node:child_process';
import { GuardError } from '../shared/base/errors';
import { quoteForCmd, quoteForPosix } from '../shared/base/shell';
import { oneLine } from '../shared/base/text';
import type { Io } from './io';

const IS_WINDOWS = process.platform === 'win32';

/** Editors differ in how they are told the line, and one that is not known here gets only the file. */
function argumentsFor(editor: string, file: string, line: number): string[] {
  const isOneOf = (names: string): boolean =>
    new RegExp(`(?:^|[/\\\\])(?:${names})(?:\\.\\w+)?(?:["'\\s]|$)`).test(editor);
  if (isOneOf('[gmn]?vim?|nano|pico|emacs|emacsclient|micro|kak|joe')) return [`+${line}`, file];
  if (isOneOf('code|codium|cursor')) return ['--goto', `${file}:${line}`];
  return isOneOf('hx|subl|zed') ? [`${file}:${line}`] : [file];
}

/** Hands the terminal to the user's editor, and returns when that has ended. */
export function openInEditor({ env, cwd }: Io, file: string, line: number): void {
  const editor = [env.VISUAL, env.EDITOR].find((one) => one?.trim()) ?? (IS_WINDOWS ? 'notepad' : 'vi');
  const words = argumentsFor(editor, file, line).map(IS_WINDOWS ? quoteForCmd : quoteForPosix);
  const { status } = spawnSync([editor, ...words].join(' '), { shell: true, cwd, env, stdio: 'inherit' });
  if (status !== 0)
    throw new GuardError(
      'UsageError',
      `the editor "${oneLine(editor)}" failed`,
      'Set EDITOR to one that is installed.',
    );
}
