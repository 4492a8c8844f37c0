import { delimiter, isAbsolute, join } from 'node:path';
import { statOf } from './paths';

type Environment = Readonly<Record<string, string | undefined>>;

/** Windows matches the names of variables in any letter case, and usually spells this one `Path`. */
function variable(env: Environment, name: string): string | undefined {
  return env[name] ?? Object.entries(env).find(([key]) => key.toUpperCase() === name)?.[1];
}

/**
 * The absolute path of a program on the PATH, or null. The current folder and relative entries are never
 * searched: Windows would look there first, and run a `git.exe` that someone committed to the audited repo.
 */
export function findProgram(name: string, env: Environment): string | null {
  const isWindows = process.platform === 'win32';
  const endings = isWindows ? ['', '.exe', '.com'] : [''];
  const isProgram = (path: string): boolean => {
    const stat = statOf(path);
    return !!stat?.isFile() && (isWindows ? /\.(?:exe|com)$/i.test(path) : (stat.mode & 0o111) !== 0);
  };
  const folders = (variable(env, 'PATH') ?? '').split(delimiter).map((folder) => folder.replaceAll('"', ''));
  const places = isAbsolute(name) ? [name] : folders.filter(isAbsolute).map((folder) => join(folder, name));
  return places.flatMap((place) => endings.map((ending) => place + ending)).find(isProgram) ?? null;
}
