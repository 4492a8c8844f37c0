import { dirname, join } from 'node:path';
import { unique } from '../../base/collections';
import type { PathTest } from '../../base/globs';
import { statOf, upwardFrom } from '../../base/paths';
import { readTree } from '../../repo/git/contents';
import type { Repo } from '../../repo/git/repo';
import { maybeUncommitted } from '../../repo/git/uncommitted';
import type { WorkTree, Snapshot } from '../../repo/code/snapshot';
import { isSameContent } from '../../repo/code/version';
import type { Version } from '../../repo/code/version';

/** A moment, and the commit that was made at it, where there is one. */
export interface Since {
  readonly time: number;
  readonly commit: { readonly repo: Repo; readonly sha: string } | null;
}

interface FilePair {
  readonly path: string;
  readonly before: Version | null;
  readonly after: Version | null;
}

function pairOf(path: string, before: Snapshot, after: Snapshot): FilePair {
  return { path, after: after.file(path), before: before.file(path) };
}

/** The paths of the pairs whose two sides differ in content. A file that was added or deleted need not be read. */
async function findDiffering(workTree: WorkTree, pairs: readonly FilePair[]): Promise<string[]> {
  await workTree.loadHashes(pairs.flatMap(({ before, after }) => (before && after ? [before, after] : [])));
  return pairs.filter(({ before, after }) => !isSameContent(before, after)).map(({ path }) => path);
}

/** Saving a file can set its folder's mtime to a moment later than its own. That is not a deletion. */
const FOLDER_LAG_MS = 2000;

/** When a file was last written. A deleted file has no mtime, so that of its folder is used. */
function writtenAt(file: string): number {
  const own = statOf(file);
  if (own) return own.mtimeMs;
  const folder = [...upwardFrom(dirname(file))].map(statOf).find(Boolean);
  return (folder?.mtimeMs ?? Infinity) - FOLDER_LAG_MS;
}

/** Of some files that may have been edited, finds those whose content differs from HEAD. */
export async function uncommittedOf(
  workTree: WorkTree,
  repo: Repo,
  paths: readonly string[],
): Promise<string[]> {
  const head = workTree.tree(await repo.headTree());
  const pairs = paths.map((path) => pairOf(path, head, workTree));
  return findDiffering(workTree, pairs);
}

/** The commit that a repo was at in a moment. It is null before the first commit that this clone has. */
async function commitAt(repo: Repo, { time, commit }: Since): Promise<string | null> {
  return commit?.repo === repo
    ? commit.sha
    : ((await repo.history({ since: time })).reachedAt(time)?.sha ?? null);
}

/**
 * The tracked files whose content changed after a moment, and the repo as it was then. Only uncommitted work
 * goes by mtime. Null when the moment lies past the edge of a shallow clone.
 */
export async function newerFiles(
  workTree: WorkTree,
  repo: Repo,
  since: Since,
  isWanted: PathTest,
): Promise<{ paths: string[]; before: Snapshot; sha: string | null } | null> {
  const [sha, head, written] = await Promise.all([
    commitAt(repo, since),
    repo.headTree(),
    maybeUncommitted(repo),
  ]);
  if (sha === null && repo.isShallow) return null;
  const then = sha === null ? new Map<string, string>() : await readTree(repo.git, sha);
  const uncommitted = new Set(await uncommittedOf(workTree, repo, [...written].filter(isWanted)));
  const committed = unique([...then.keys(), ...head.keys()]).filter(
    (path) => then.get(path) !== head.get(path) && isWanted(path),
  );
  const edited = [...uncommitted].filter((path) => writtenAt(join(repo.root, path)) > since.time);
  const [before, atHead] = [workTree.tree(then), workTree.tree(head)];
  const pairs = unique([...committed, ...edited]).map((path) =>
    pairOf(path, before, uncommitted.has(path) ? workTree : atHead),
  );
  return { paths: await findDiffering(workTree, pairs), before, sha };
}
