import type { Stats } from 'node:fs';
import { homedir } from 'node:os';
import { basename, dirname, isAbsolute, join, relative, resolve, sep } from 'node:path';
import { readBytes, readRealPath, readStats } from './disk';

/** Resolves a path that a person typed, which may start with `~` for the home folder. */
export function resolveUserPath(base: string, path: string): string {
  return /^~(?:$|[/\\])/.test(path) ? join(homedir(), path.slice(1)) : resolve(base, path);
}

/** Follows symlinks as far as the path exists. */
export function realPath(path: string): string {
  try {
    return readRealPath(path);
  } catch {
    return dirname(path) === path ? path : join(realPath(dirname(path)), basename(path));
  }
}

/** Gives null for whatever cannot be reached, such as a missing file, a symlink loop or a name that is too long. */
export function statOf(path: string): Stats | null {
  try {
    return readStats(path) ?? null;
  } catch {
    return null;
  }
}

/** The text of a file that need not be there. It is empty for whatever cannot be read. */
export function optionalText(file: string): string {
  try {
    return statOf(file)?.isFile() ? readBytes(file).toString() : '';
  } catch {
    return '';
  }
}

export function isMarkdown(path: string): boolean {
  return /\.md$/i.test(path);
}

export function isFolder(path: string): boolean {
  return statOf(path)?.isDirectory() ?? false;
}

/** A path relative to a root, with forward slashes. It is empty for the root itself, and null for a path outside it. */
export function pathWithin(root: string, path: string): string | null {
  // Most paths are plainly under the root, and `relative` takes ten times as long to see that.
  if (sep === '/' && path.startsWith(`${root}/`) && !/\/\.{0,2}(?:\/|$)/.test(path))
    return path.slice(root.length + 1);
  const inner = relative(root, path);
  if (inner === '..' || inner.startsWith(`..${sep}`) || isAbsolute(inner)) return null;
  return inner.split(sep).join('/');
}

/** Yields a folder, and then each one above it. */
export function* upwardFrom(folder: string): Generator<string> {
  for (let current = folder; ; current = dirname(current)) {
    yield current;
    if (dirname(current) === current) return;
  }
}
