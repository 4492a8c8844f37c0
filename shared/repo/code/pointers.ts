// A source can change though the files that it leads to are the same as before: a symlink on its path is given
// another target, or a submodule in its folder moves to another commit. Both are called pointers here.
import { dirname, relative, resolve } from 'node:path';
import { readEntryStats, readLink } from '../../base/disk';
import { upwardFrom } from '../../base/paths';
import { sha256 } from '../../base/sha256';
import { compareText } from '../../base/text';
import type { Source } from './locate';
import type { Snapshot } from './snapshot';
import { isSameContent } from './version';

/** The system gives up on a path after about this many symlinks, as they may form a loop. */
const MAX_SYMLINKS = 40;

function isSymlink(absolute: string): boolean {
  try {
    return !!readEntryStats(absolute)?.isSymbolicLink();
  } catch {
    return false;
  }
}

/** The absolute paths of the symlinks that are followed in opening a path, in that order. */
export function symlinksOnWayTo(absolute: string): string[] {
  const links: string[] = [];
  for (let path = absolute; links.length < MAX_SYMLINKS;) {
    const link = [...upwardFrom(path)].findLast(isSymlink);
    if (link === undefined) break;
    links.push(link);
    path = resolve(dirname(link), readLink(link), relative(link, path));
  }
  return links;
}

/** Windows gives a symlink's target with backslashes, where git stores it with slashes. */
function targetOf(link: string, snapshot: Snapshot): string | undefined {
  return snapshot.file(link)?.text?.replaceAll('\\', '/');
}

/** The commit or the target of each of a source's pointers, by the pointer's path. */
export function pointersOf(source: Source, snapshot: Snapshot): Map<string, string | undefined> {
  return new Map([
    ...source.symlinks.map((link) => [link, targetOf(link, snapshot)] as const),
    ...[...snapshot.submodules].filter(([folder]) => source.pattern.test(folder)),
  ]);
}

/** Loads what some snapshots have at the paths of a source's symlinks, which comparing them needs. */
export async function loadSymlinks(source: Source, snapshots: readonly Snapshot[]): Promise<void> {
  await source.workTree.repo?.blobs.load(
    snapshots.flatMap((snapshot) => source.symlinks.flatMap((link) => snapshot.file(link)?.blobId ?? [])),
  );
}

/** The path of a pointer that leads elsewhere than it did before, or null when none does. */
export function changedPointer(source: Source, before: Snapshot, after: Snapshot): string | null {
  if (source.symlinks.length + before.submodules.size + after.submodules.size === 0) return null;
  const [old, now] = [pointersOf(source, before), pointersOf(source, after)];
  // A symlink that is new, or that took the place of a file with the same content, was not given another target.
  const isNewSymlink = (path: string): boolean =>
    source.symlinks.includes(path) &&
    (!before.file(path) || isSameContent(before.file(path), after.file(source.path)));
  return (
    [...old.keys(), ...now.keys()].find((path) => old.get(path) !== now.get(path) && !isNewSymlink(path)) ??
    null
  );
}

/**
 * An ordinary pin says nothing of pointers, so they are compared with the baseline. When one already differs from
 * the baseline as the source is pinned, the pin is this hash instead, which vouches for the pointers as well.
 */
export function hashWithPointers(contentHash: string, source: Source, snapshot: Snapshot): string {
  const pointers = [...pointersOf(source, snapshot)].sort(([a], [b]) => compareText(a, b));
  return sha256([contentHash, ...pointers.map(([path, target]) => `${target}  ${path}`)].join('\n'));
}
