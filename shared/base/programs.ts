import { delimiter, isAbsolute, join } from 'node:path';
import { statOf } from './paths';

type Environment = Readonly<Record<string, string | undefined>>;

/** Windows matches the names of variables in any letter case, and usually spells this one `Path`. */
function variable(env: Environment, name: string): string | undefined {
  return env[name] ?? Object.entries(env).find(([key]) => key.toUpperCase() === name)?.[1];
}

/** Every file of this name on the PATH that can be run, first match first. On Windows, it has one of the endings. */
function search(name: string, env: Environment, windowsEndings: readonly string[]): string[] {
  const folders = (variable(env, 'PATH') ?? '').split(delimiter).map((folder) => folder.replaceAll('"', ''));
  const places = isAbsolute(name) ? [name] : folders.filter(isAbsolute).map((folder) => join(folder, name));
  const isWindows = process.platform === 'win32';
  const needsEnding = isWindows && !windowsEndings.some((ending) => name.toLowerCase().endsWith(ending));
  return places
    .flatMap((place) => (needsEnding ? windowsEndings.map((ending) => place + ending) : place))
    .filter((path) => {
      const stat = statOf(path);
      return !!stat?.isFile() && (isWindows || (stat.mode & 0o111) !== 0);
    });
}

/**
 * The absolute path of a program on the PATH, or null. The current folder and relative entries are never
 * searched: Windows would look there first, and run a `git.exe` that someone committed to the audited repo.
 */
export function findProgram(name: string, env: Environment): string | null {
  return search(name, env, ['.exe', '.com'])[0] ?? null;
}

/** What a shell may start for this name, first choice first. On Windows that includes scripts such as `obsx.cmd`. */
export function findCommands(name: string, env: Environment): string[] {
  const endings = (variable(env, 'PATHEXT') ?? '.COM;.EXE;.BAT;.CMD').toLowerCase().split(';');
  return search(name, env, endings.filter(Boolean));
}
