import { createHash } from 'node:crypto';
import { join } from 'node:path';
import { readBytes, readEntryStats, readIsFile, readLink } from '../../base/disk';
import { getOrAdd, unique } from '../../base/collections';
import { eachPaced } from '../../base/pace';
import { readIndex, readTree } from './contents';
import type { Tree } from './contents';
import { findLackingBlobs, readBlobs } from './read-blobs';
import type { Allocator, BlobReader } from './read-blobs';
import type { Repo } from './repo';
import { maybeUncommitted } from './uncommitted';

/** Which state of a repo to look at: the files on disk, what is staged, or a commit given by its full SHA. */
export type RevisionName =
  | { readonly kind: 'work-tree' }
  | { readonly kind: 'index'; readonly indexFile?: string }
  | { readonly kind: 'commit'; readonly sha: string };

export const WORK_TREE: RevisionName = { kind: 'work-tree' };

/** The files of a repo in one state. */
export interface Revision {
  /** The commit that it is, or that it builds on. Null in a repo without commits. */
  readonly commit: string | null;
  /** That commit's files. */
  readonly committed: Tree;
  /** Its own files. One that git has not stored has an id that only `readContents` understands. */
  readonly files: Tree;
  readonly isOnDisk: boolean;
  /** For a state that some renames will bring about: where each file or folder will be. Null is outside the repo. */
  readonly plannedPath?: (path: string) => string | null;
}

export type RevisionReader = (repo: Repo, name: RevisionName) => Promise<Revision>;

const ON_DISK = 'disk:';
/** A file larger than this is never read to see whether it only seems changed. */
const MAX_COMPARED_BYTES = 16 * 1024 * 1024;

export function isStored(id: string): boolean {
  return !id.startsWith(ON_DISK);
}

/** The id that git gives a file with these bytes. */
export function blobIdOf(bytes: Buffer): string {
  return createHash('sha1').update(`blob ${bytes.length}\0`).update(bytes).digest('hex');
}

/** As for git, a symlink is the text of its target. Null for a file that cannot be read. */
function readFile(file: string): Buffer | null {
  try {
    const stat = readEntryStats(file);
    if (stat?.isSymbolicLink()) return Buffer.from(readLink(file));
    return stat?.isFile() && stat.size <= MAX_COMPARED_BYTES ? readBytes(file) : null;
  } catch {
    return null;
  }
}

function isFileOrLink(file: string): boolean {
  try {
    return readIsFile(file);
  } catch {
    return false;
  }
}

function holdsBlob(repo: Repo, path: string, id: string): boolean {
  const onDisk = readFile(join(repo.root, path));
  if (!onDisk || blobIdOf(onDisk) === id) return !!onDisk;
  const bytes = repo.asStored(path, onDisk);
  // git may have turned LF into CRLF when it checked the file out.
  const withLf = (): Buffer => Buffer.from(bytes.toString('latin1').replaceAll('\r\n', '\n'), 'latin1');
  return blobIdOf(bytes) === id || blobIdOf(withLf()) === id;
}

/** Looks at some paths on disk, and gives the files with what is there now. */
export async function withWritten(repo: Repo, known: Tree, written: Iterable<string>): Promise<Tree> {
  const committed = await repo.headTree();
  const [files, absent] = [new Map(known), new Map<string, string>()];
  await eachPaced([...written], 'Reading uncommitted changes', repo.pace, (path) => {
    const [file, id] = [join(repo.root, path), committed.get(path)];
    if (isFileOrLink(file))
      files.set(path, id !== undefined && holdsBlob(repo, path, id) ? id : ON_DISK + path);
    else if (files.delete(path) && id !== undefined) absent.set(path, id);
  });
  // A file of which this clone has no content was never checked out, so nobody deleted it.
  const lacking = await findLackingBlobs(repo.git, [...absent.values()]);
  for (const [path, id] of absent) if (lacking.has(id)) files.set(path, id);
  return files;
}

async function readWorkTree(repo: Repo, listed?: ReadonlySet<string>): Promise<Tree> {
  const [committed, written] = await Promise.all([
    repo.headTree(),
    listed ?? maybeUncommitted(repo, { withUntracked: true }),
  ]);
  return withWritten(repo, committed, written);
}

/** `written` is for a caller that has just asked git which files may be uncommitted. */
export async function readRevision(
  repo: Repo,
  name: RevisionName,
  written?: ReadonlySet<string>,
): Promise<Revision> {
  if (name.kind === 'commit') {
    const { head } = await repo.refs();
    const files = await (name.sha === head ? repo.headTree() : readTree(repo.git, name.sha));
    return { commit: name.sha, committed: files, files, isOnDisk: false };
  }
  const [{ head }, committed, files] = await Promise.all([
    repo.refs(),
    repo.headTree(),
    name.kind === 'index' ? readIndex(repo.git, name.indexFile) : readWorkTree(repo, written),
  ]);
  return { commit: head, committed, files, isOnDisk: name.kind === 'work-tree' };
}

/** For a short run that writes nothing: it looks at each work tree once, however often it asks. */
export function readingWorkTreesOnce(): RevisionReader {
  const read = new Map<Repo, Promise<Revision>>();
  return (repo, name) =>
    name.kind === 'work-tree'
      ? getOrAdd(read, repo, () => readRevision(repo, name))
      : readRevision(repo, name);
}

/** Reads files by the ids that a revision or a commit has for them. Returns the ids that could not be read. */
export async function readContents(
  repo: Repo,
  ids: Iterable<string>,
  take: BlobReader,
  allocate?: Allocator,
): Promise<Set<string>> {
  const wanted = unique(ids);
  const unread = await readBlobs(repo.git, wanted.filter(isStored), take, allocate);
  const onDisk = wanted.filter((one) => !isStored(one));
  await eachPaced(onDisk, 'Reading uncommitted changes', repo.pace, (id) => {
    const bytes = readFile(join(repo.root, id.slice(ON_DISK.length)));
    if (bytes) take(id, bytes);
    else unread.add(id);
  });
  return unread;
}

/** The same, for callers that need a few files side by side. A file that could not be read is left out. */
export async function readTexts(repo: Repo, ids: Iterable<string>): Promise<Map<string, string>> {
  const texts = new Map<string, string>();
  await readContents(repo, ids, (id, bytes) => texts.set(id, bytes.toString()));
  return texts;
}
