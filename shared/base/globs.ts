import picomatch from 'picomatch/posix';
import { composed } from './text';

export type PathTest = (path: string) => boolean;

export function isGlob(pattern: string): boolean {
  return /[*?{[]/.test(pattern);
}

/** Writes a path with forward slashes, and without a leading `./` or a trailing slash. */
export function tidyPath(path: string): string {
  if (!/\\|^\.\/|\/$/.test(path)) return path;
  return path
    .replaceAll('\\', '/')
    .replace(/^(?:\.\/)+/, '')
    .replace(/\/$/, '');
}

/** Matches what the globs match, and everything inside a folder that they match. */
export function matcher(globs: readonly string[], options: { nocase: boolean }): PathTest {
  const patterns = globs
    .map((glob) => tidyPath(glob).normalize('NFC'))
    .flatMap((glob) => {
      if (glob === '.' || glob === '') return ['**'];
      return /\.\w+$/.test(glob) && isGlob(glob) ? [glob] : [glob, `${glob}/**`];
    });
  if (patterns.length === 0) return () => false;
  const test = picomatch(patterns, { dot: true, nonegate: true, flags: options.nocase ? 'is' : 's' });
  // macOS may store `é` as `e` and an accent, where people and git write it as one character.
  return (path) => test(composed(path));
}

/** The folders that a glob starts with, before its first wildcard. */
export function globBase(glob: string): string {
  const { base } = picomatch.scan(tidyPath(glob), { nonegate: true });
  return base === '.' ? '' : base;
}

/** Whether a path is a folder or lies below it. The empty folder is the root, which holds every path. */
export function isInside(path: string, folder: string): boolean {
  return folder === '' || path === folder || path.startsWith(`${folder}/`);
}
