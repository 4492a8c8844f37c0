import { groupBy } from '../../base/collections';
import { isInside } from '../../base/globs';

export function folderOf(path: string): string {
  return path.slice(0, Math.max(0, path.lastIndexOf('/')));
}

/** A path as a glob. Settings read a backslash as a slash, so a special character is replaced by `?`. */
export function literal(path: string): string {
  return path.replace(/[*[\]{}()!+@|\\]/g, '?');
}

/** A glob that starts in a folder, where the empty folder is the vault's root. */
export function globIn(folder: string, glob: string): string {
  return folder === '' ? glob : `${literal(folder)}/${glob}`;
}

/** The fewest plain globs that match the notes in a folder, and none of those that are barred. */
export function globsAround(
  folder: string,
  paths: readonly string[],
  isBarred: (path: string) => boolean,
): string[] {
  const inside = paths.filter((path) => isInside(path, folder));
  if (inside.every(isBarred)) return [];
  if (!inside.some(isBarred)) return [globIn(folder, '**/*.md')];
  const own = inside.filter((path) => folderOf(path) === folder);
  const start = folder === '' ? 0 : folder.length + 1;
  const subfolders = groupBy(inside, (path) =>
    folderOf(path) === folder ? null : path.slice(0, path.indexOf('/', start)),
  );
  return [
    ...(own.length > 0 && !own.some(isBarred)
      ? [globIn(folder, '*.md')]
      : own.filter((path) => !isBarred(path)).map(literal)),
    ...[...subfolders].flatMap(([subfolder, below]) => globsAround(subfolder, below, isBarred)),
  ];
}
