import { unique } from '../base/collections';
import { changesIn, stepOf } from './diffs';
import { landedEquivalents } from './equivalents';
import type { Commit, History } from './history';
import type { Repo } from './repo';
import { standingReverts } from './reverts';

/** What became of a commit that exists. */
export type Landing =
  | { readonly kind: 'landed'; readonly sha: string }
  | { readonly kind: 'reverted'; readonly by: string }
  | { readonly kind: 'unmerged'; readonly branch: string }
  | { readonly kind: 'notes_only' }
  | { readonly kind: 'shallow' };

/** A fixed handful of git processes, however many commits there are. */
export async function landingsOf(
  repo: Repo,
  history: History,
  commits: readonly Commit[],
): Promise<Map<Commit, Landing>> {
  const unlanded = unique(commits).filter((commit) => !history.landed.has(commit));
  const equivalents = await landedEquivalents(repo, history, unlanded);
  const landedAs = (commit: Commit): Commit | undefined =>
    history.landed.has(commit) ? commit : equivalents.get(commit);
  const asked = unique(commits.flatMap((commit) => [commit, landedAs(commit) ?? commit]));
  const holdsVault = repo.roles.vaultFolder !== null;
  const [reverts, changes] = await Promise.all([
    standingReverts(repo, history, asked),
    changesIn(repo.git, holdsVault ? asked.map(stepOf) : []),
  ]);
  const notesOnly = new Set(
    asked.filter(
      (_commit, index) =>
        changes[index]?.length && changes[index].every(({ path }) => repo.roles.isVaultFile(path)),
    ),
  );

  const judge = (commit: Commit): Landing => {
    const landed = landedAs(commit);
    if (!landed)
      return repo.isShallow ? { kind: 'shallow' } : { kind: 'unmerged', branch: history.refs.defaultBranch };
    const revert = reverts.get(landed) ?? reverts.get(commit);
    if (revert) return { kind: 'reverted', by: revert.sha };
    // At the edge of a shallow clone, a commit seems to add every file.
    if (holdsVault && repo.shallowEdge.has(landed.sha)) return { kind: 'shallow' };
    return notesOnly.has(commit) ? { kind: 'notes_only' } : { kind: 'landed', sha: landed.sha };
  };
  return new Map(commits.map((commit) => [commit, judge(commit)]));
}
