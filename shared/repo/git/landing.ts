import { unique } from '../../base/collections';
import { mapPaced } from '../../base/pace';
import { readCommitChanges } from './diffs';
import { findLandedEquivalents } from './equivalents';
import type { Commit, History } from './history';
import type { Repo } from './repo';
import { findStandingReverts } from './reverts';

/** What became of a commit that exists. */
export type Landing =
  | { readonly kind: 'landed'; readonly sha: string }
  | { readonly kind: 'reverted'; readonly by: string }
  | { readonly kind: 'unmerged'; readonly branch: string }
  | { readonly kind: 'notes_only' }
  | { readonly kind: 'empty' }
  | { readonly kind: 'shallow' };

/** It takes a fixed handful of git processes, however many commits there are. */
export async function readLandings(
  repo: Repo,
  history: History,
  commits: readonly Commit[],
): Promise<Map<Commit, Landing>> {
  const unlanded = unique(commits).filter((commit) => !history.landed.has(commit));
  const equivalents = await findLandedEquivalents(repo, history, unlanded);
  const landedAs = (commit: Commit): Commit | undefined =>
    history.landed.has(commit) ? commit : equivalents.get(commit);
  const asked = unique(commits.flatMap((commit) => [commit, landedAs(commit) ?? commit]));
  const [reverts, changesOf] = await Promise.all([
    findStandingReverts(repo, history, asked),
    readCommitChanges(repo, asked),
  ]);

  const landingOf = (commit: Commit): Landing => {
    const landed = landedAs(commit);
    if (!landed)
      return repo.isShallow ? { kind: 'shallow' } : { kind: 'unmerged', branch: history.refs.defaultBranch };
    const revert = reverts.get(landed) ?? reverts.get(commit);
    if (revert) return { kind: 'reverted', by: revert.sha };
    // At the edge of a shallow clone, a commit seems to add every file.
    if (repo.roles.vaultFolder !== null && repo.shallowEdge.has(landed.sha)) return { kind: 'shallow' };
    const files = changesOf(commit);
    if (files.length === 0) return { kind: 'empty' };
    return files.every(({ path }) => repo.roles.isVaultFile(path))
      ? { kind: 'notes_only' }
      : { kind: 'landed', sha: landed.sha };
  };
  return new Map(
    await mapPaced(commits, 'Tracing commits', repo.pace, (commit) => [commit, landingOf(commit)]),
  );
}
