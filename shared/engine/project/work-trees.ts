import { join } from 'node:path';
import { fileStamp } from '../../base/disk';
import { pathWithin } from '../../base/paths';
import { isManifest } from '../../references/manifests';
import { isCode, isLockFile } from '../../repo/code/file-kinds';
import { GitFailure, orFailure } from '../../repo/git/git';
import type { Repo } from '../../repo/git/repo';
import { isStored, readRevision, withWritten, WORK_TREE } from '../../repo/git/revision';
import type { Revision, RevisionName } from '../../repo/git/revision';
import { uncommittedStamps } from './stamps';

interface Reading {
  readonly revision: Revision;
  readonly stamps: ReadonlyMap<string, string>;
  /** A fetch can deepen a shallow clone without moving HEAD. */
  readonly shallowEdge: string;
}

interface Kept extends Reading {
  /** A workspace that has forgotten its repos brings new ones, and their files are read again. */
  readonly repo: Repo;
  /** The paths that have been saved since. Null when anything may have changed. */
  saved: Set<string> | null;
}

/** Whether what this file says is part of a repo's state, from which answers are worked out once and then kept. */
function isCodeOrManifest(path: string): boolean {
  return isCode(path) || isManifest(path) || isLockFile(path);
}

function changedPaths(before: Reading, after: Reading): string[] {
  const paths = new Set([...before.stamps.keys(), ...after.stamps.keys()]);
  return [...paths].filter((path) => before.stamps.get(path) !== after.stamps.get(path));
}

/**
 * Whether all that was worked out from one reading also holds for the next. History is not built from what a document
 * says, unless that file is new and may be the successor of one that was removed.
 */
function hasSameHistory(before: Reading, after: Reading): boolean {
  const { commit, committed, files } = after.revision;
  const hasRemovals = [...after.stamps.keys()].some((path) => !files.has(path));
  const isEditedDocument = (path: string): boolean =>
    !isCodeOrManifest(path) &&
    before.revision.files.get(path) === files.get(path) &&
    !isStored(files.get(path) ?? '') &&
    (committed.has(path) || !hasRemovals);
  return (
    before.revision.commit === commit &&
    before.shallowEdge === after.shallowEdge &&
    changedPaths(before, after).every(isEditedDocument)
  );
}

/**
 * The files on disk of each repo, kept from one check to the next. It gives the very same revision for as long as it
 * can, because a repo's present and past are kept for as long as their revision is.
 */
export class WorkTrees {
  private readonly byRoot = new Map<string, Kept>();

  async read(repo: Repo, name: RevisionName): Promise<Revision> {
    return name.kind === 'work-tree' ? (await this.update(repo)).revision : readRevision(repo, name);
  }

  /** Only git can say whether a file that is new to a repo is ignored there, or what became of a folder. */
  noteChanged(file: string): void {
    for (const [root, kept] of this.byRoot) {
      const path = pathWithin(root, file);
      if (path === null) continue;
      if (kept.revision.files.has(path) && !path.endsWith('.gitignore')) kept.saved?.add(path);
      else kept.saved = null;
    }
  }

  /** The files that have changed without a word of it. Null when that cannot be told. */
  async findUnreported(repo: Repo): Promise<string[] | null> {
    if (this.byRoot.get(repo.root)?.repo !== repo) return null;
    const before = await orFailure(this.update(repo));
    if (before instanceof GitFailure) return null;
    before.saved = null;
    const after = await orFailure(this.update(repo));
    return after instanceof GitFailure
      ? null
      : changedPaths(before, after).map((path) => join(repo.root, path));
  }

  private async update(repo: Repo): Promise<Kept> {
    const before = this.byRoot.get(repo.root);
    const saved = before?.repo === repo ? before.saved : null;
    if (before && saved?.size === 0) return before;
    const after = await (before && saved ? readSaved(repo, before, saved) : readWhole(repo));
    const revision = before && hasSameHistory(before, after) ? before.revision : after.revision;
    const kept = { ...after, revision, repo, saved: new Set<string>() };
    this.byRoot.set(repo.root, kept);
    return kept;
  }
}

async function readWhole(repo: Repo): Promise<Reading> {
  const revision = await readRevision(repo, WORK_TREE);
  const shallowEdge = [...repo.shallowEdge].join();
  return { revision, stamps: await uncommittedStamps(repo, revision), shallowEdge };
}

async function readSaved(repo: Repo, before: Reading, saved: ReadonlySet<string>): Promise<Reading> {
  const revision = { ...before.revision, files: await withWritten(repo, before.revision.files, saved) };
  const stamps = new Map(before.stamps);
  for (const path of saved) {
    if (revision.files.get(path) === revision.committed.get(path)) stamps.delete(path);
    else stamps.set(path, fileStamp(join(repo.root, path)));
  }
  return { revision, stamps, shallowEdge: before.shallowEdge };
}
