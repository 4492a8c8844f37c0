import { sha256 } from '../../base/sha256';
import { isContainedIn } from '../../repo/git/containment';
import { changesIn, stepOf } from '../../repo/git/diffs';
import type { FileChange } from '../../repo/git/diffs';
import { readUnlandedBranches } from '../../repo/git/equivalents';
import { pathsKey, readPatchIds } from '../../repo/git/patch-ids';
import type { PatchId } from '../../repo/git/patch-ids';
import { readBranchHolding } from '../../repo/git/refs';
import type { Repo } from '../../repo/git/repo';
import type { Patch } from '../../document/notes/edit';
import { isSameCommit, parseCommit } from '../../document/notes/identifiers';
import { listProperty, property } from '../../document/notes/note';
import type { Note } from '../../document/notes/note';
import { BRANCH_KEY, PATCH_ID_KEY } from './keys';

/** What the gate writes down about a commit whose SHA a squash or a rebase may yet replace. */
export interface BranchRecord {
  /** Null for a commit on the default branch that was not pushed yet. */
  readonly branch: string | null;
  /** The commit's own change and, where that differs, the change of its whole branch up to it. */
  readonly patchIds: readonly string[];
}

/** How a stored patch id starts. It depends only on the paths, so commits can be ruled out without their patches. */
export function patchIdPrefix(repo: Repo, files: readonly FileChange[]): string {
  return sha256(pathsKey(repo, files)).slice(0, 8);
}

export function storedPatchId(repo: Repo, files: readonly FileChange[], { change }: PatchId): string {
  return patchIdPrefix(repo, files) + change.slice(0, 32);
}

/**
 * Each entry of `source_patch_id` is a patch id and the commit that it was taken for. So a record says nothing
 * about a `source_commit` that was typed in later, and this gives null.
 */
export function branchRecordOf(note: Note): BranchRecord | null {
  const commit = parseCommit(note.fields.commit ?? '');
  const patchIds = listProperty(note, PATCH_ID_KEY).flatMap((entry) => {
    const [, patchId, takenFor] = /^([0-9a-f]{40}) +([0-9a-f]{7,64})$/.exec(entry) ?? [];
    return patchId && takenFor && commit && isSameCommit(commit, takenFor) ? patchId : [];
  });
  return patchIds.length > 0 ? { branch: property(note, BRANCH_KEY), patchIds } : null;
}

/** The keys to write for a commit that the shared default branch does not have yet. Empty for one that it has. */
export async function planBranchRecord(repo: Repo, sha: string): Promise<Patch> {
  const history = await repo.history({ commits: [sha] });
  const { head, branch, pushed } = history.refs;
  const commit = history.commits.get(sha);
  if (!commit) return {};
  const isLanded = history.landed.has(commit);
  if (isLanded && (pushed === null || isContainedIn(history, commit, pushed))) return {};

  const fork = isLanded
    ? undefined
    : (await readUnlandedBranches(repo, history, [commit])).forkPoints.get(sha);
  const wholeBranch = fork && fork.sha !== commit.parents[0] ? [{ from: fork.sha, to: sha }] : [];
  const steps = [stepOf(commit), ...wholeBranch];
  const [changes, ids] = await Promise.all([changesIn(repo, steps), readPatchIds(repo, steps)]);
  const entries = new Set(ids.map((id, index) => `${storedPatchId(repo, changes[index] ?? [], id)} ${sha}`));
  if (isLanded) return { [PATCH_ID_KEY]: [...entries] };
  const isOnThisBranch = branch !== null && isContainedIn(history, commit, head ?? '');
  const name = isOnThisBranch ? branch : await readBranchHolding(repo.git, sha);
  return { [BRANCH_KEY]: name ?? 'HEAD', [PATCH_ID_KEY]: [...entries] };
}
