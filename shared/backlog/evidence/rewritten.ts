import { groupBy, unique } from '../../base/collections';
import { readCommitChanges } from '../../repo/git/diffs';
import type { ChangesOf } from '../../repo/git/diffs';
import { hasLanded } from '../../repo/git/containment';
import { stepOf } from '../../repo/git/diffs';
import { GitFailure, orFailure } from '../../repo/git/git';
import type { Commit, History } from '../../repo/git/history';
import { failed } from '../../repo/git/obstacle';
import type { Obstacle } from '../../repo/git/obstacle';
import { readPatchIds } from '../../repo/git/patch-ids';
import type { Repo } from '../../repo/git/repo';
import { DAY } from '../../document/notes/dates';
import { earliestDate } from '../../document/notes/note';
import type { Note } from '../../document/notes/note';
import { patchIdPrefix, storedPatchId } from './branch-record';
import type { BranchRecord } from './branch-record';
import type { VaultContext } from './context';
import { readNoteHistories } from './note-history';

/** A done note whose commit has not landed under its own SHA, with what the gate recorded of that commit. */
export interface RecordedClaim {
  readonly note: Note;
  readonly record: BranchRecord;
  /** The commit itself, where the repo still has it. */
  readonly original: Commit | null;
}

/** What became of the commit of a claim, or why that is not known. */
export type Rewrite =
  | {
      readonly kind: 'found';
      readonly sha: string;
      /** The completion came into the default branch in this commit, or beside it. */
      readonly arrival: 'in' | 'beside' | null;
    }
  | { readonly kind: 'unchecked'; readonly obstacle: Obstacle };

/** The commits that have each of some stored patch ids, newest first. */
async function findByPatchId(
  repo: Repo,
  patchIds: readonly string[],
  commits: readonly Commit[],
  changesOf: ChangesOf,
): Promise<Map<string, Commit[]>> {
  const prefixes = new Set(patchIds.map((id) => id.slice(0, patchIdPrefix(repo, []).length)));
  const rivals = commits.filter(
    (commit) => changesOf(commit).length > 0 && prefixes.has(patchIdPrefix(repo, changesOf(commit))),
  );
  const ids = await readPatchIds(repo, rivals.map(stepOf));
  const stored = new Map(
    rivals.map((commit, index) => [commit, ids[index] && storedPatchId(repo, changesOf(commit), ids[index])]),
  );
  return groupBy(rivals, (commit) => stored.get(commit) ?? null);
}

/** A squash of the branch changes code, and some of the same files as the commit if that can still be seen. */
function isSquashOf(repo: Repo, { original }: RecordedClaim, commit: Commit, changesOf: ChangesOf): boolean {
  const code = changesOf(commit).filter(({ path }) => repo.counts(path));
  const worked = original && new Set(changesOf(original).map(({ path }) => path));
  return commit.parents.length > 0 && code.some(({ path }) => !worked || worked.has(path));
}

async function findSince(
  context: VaultContext,
  repo: Repo,
  claims: readonly RecordedClaim[],
  since: number,
): Promise<Map<Note, Rewrite>> {
  const holdsVault = repo.roles.vaultFolder !== null;
  const notes = claims.map(({ note }) => note);
  const histories = await readNoteHistories(context, holdsVault ? repo : null, notes, { since });
  const history: History = await repo.history({ since });
  const { head, landed } = history.refs;
  const commits = [...history.ancestors([head ?? '', ...landed])]
    .filter(({ time }) => time >= since)
    .sort((a, b) => b.time - a.time);
  const changesOf = await readCommitChanges(repo, [
    ...commits,
    ...claims.flatMap(({ original }) => original ?? []),
  ]);
  const patchIds = unique(claims.flatMap(({ record }) => record.patchIds));
  const byPatchId = await orFailure(findByPatchId(repo, patchIds, commits, changesOf));
  const isLanded = (commit: Commit): boolean => hasLanded(history, commit);

  const rewriteOf = (claim: RecordedClaim): Rewrite | null => {
    const { note, record, original } = claim;
    const committed = histories.of(note).claims;
    const arrival = committed.find(isLanded);
    // While the commit is there, its twins are found by comparing with it, which is more exact than by the record.
    const mayHaveTwin = holdsVault ? (original ? !!arrival : committed.length > 0) : !original;
    const twins =
      byPatchId instanceof GitFailure || !mayHaveTwin
        ? []
        : record.patchIds.flatMap((id) => byPatchId.get(id) ?? []);
    const twin = twins.find(isLanded);
    if (twin)
      return {
        kind: 'found',
        sha: twin.sha,
        arrival: arrival ? (twin.sha === arrival.sha ? 'in' : 'beside') : null,
      };
    if (arrival && record.branch !== null && isSquashOf(repo, claim, arrival, changesOf))
      return { kind: 'found', sha: arrival.sha, arrival: 'in' };
    // The branch was rebased, and has not been merged yet.
    if (twins[0]) return { kind: 'found', sha: twins[0].sha, arrival: null };
    const obstacle = histories.obstacle ?? (byPatchId instanceof GitFailure ? failed(byPatchId) : null);
    return obstacle && !original ? { kind: 'unchecked', obstacle } : null;
  };
  return new Map(
    claims.flatMap((claim) => {
      const rewrite = rewriteOf(claim);
      return rewrite ? [[claim.note, rewrite] as const] : [];
    }),
  );
}

/**
 * Finds the commits that took the place of recorded ones in a squash or a rebase. It first reads history back
 * to the earliest date in the notes, and all of it only for those lost commits that are not found there.
 */
export async function findRewrites(
  context: VaultContext,
  repo: Repo,
  claims: readonly RecordedClaim[],
): Promise<Map<Note, Rewrite>> {
  if (claims.length === 0) return new Map();
  const startOf = ({ note, original }: RecordedClaim): number =>
    original?.time ?? earliestDate(note) ?? -Infinity;
  const since = claims.reduce((oldest, claim) => Math.min(oldest, startOf(claim)), Infinity) - DAY;
  const recent = await findSince(context, repo, claims, since);
  const rest = claims.filter(({ note, original }) => !original && !recent.has(note));
  if (since === -Infinity || rest.length === 0) return recent;
  return new Map([...recent, ...(await findSince(context, repo, rest, -Infinity))]);
}
