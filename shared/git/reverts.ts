import { getOrAdd, groupBy } from '../base/collections';
import { stepOf } from './diffs';
import { sameChanges } from './equivalents';
import type { Commit, History } from './history';
import { revertedBy, subjectOf } from './messages';
import type { Repo } from './repo';

/** Which landed commits say that they undo which. */
class Reverts {
  private readonly undoers = new Map<Commit, Commit[]>();
  private readonly verdicts = new Map<Commit, Commit | null>();
  /** What each revert names: for a merge, not the commits that it brought in. */
  readonly named = new Map<Commit, Commit[]>();
  private byPrefix: Map<string, Commit[]> | undefined;
  private bySubject: Map<string, Commit[]> | undefined;

  constructor(private readonly history: History) {
    for (const commit of history.landed) {
      const named = this.targetsOf(commit);
      if (named.length > 0) this.named.set(commit, named);
      for (const target of named.flatMap((direct) => this.withMerged(direct))) {
        if (target !== commit) getOrAdd(this.undoers, target, () => []).push(commit);
      }
    }
  }

  /** The revert that stands: one that was not itself reverted. */
  standing(commit: Commit): Commit | null {
    return getOrAdd(this.verdicts, commit, () => {
      this.verdicts.set(commit, null);
      return this.undoers.get(commit)?.find((revert) => !this.standing(revert)) ?? null;
    });
  }

  private targetsOf(revert: Commit): Commit[] {
    const said = revertedBy(revert.message);
    if (!said) return [];
    const byPrefix = (this.byPrefix ??= groupBy(this.history.commits.values(), ({ sha }) => sha.slice(0, 7)));
    const named = [
      ...said.commits.flatMap(
        (prefix) => byPrefix.get(prefix.slice(0, 7))?.filter(({ sha }) => sha.startsWith(prefix)) ?? [],
      ),
      ...said.pullRequests.flatMap((number) => this.history.mergesOf(number)),
    ];
    if (named.length > 0 || said.subject === null) return named;
    // A rebase or a squash leaves the SHA in the message pointing at nothing; the quoted subject remains.
    this.bySubject ??= groupBy(this.history.landed, ({ message }) => subjectOf(message));
    const alike = this.bySubject.get(said.subject) ?? [];
    const past = alike.length > 0 ? this.history.ancestors(revert.parents) : null;
    return alike
      .filter((commit) => past?.has(commit))
      .sort((a, b) => b.time - a.time)
      .slice(0, 1);
  }

  /** Reverting a merge undoes all that it brought in. */
  private withMerged(commit: Commit): Commit[] {
    if (commit.parents.length < 2) return [commit];
    const before = this.history.ancestors(commit.parents.slice(0, 1));
    return [...this.history.ancestors([commit.sha], (ancestor) => before.has(ancestor))];
  }
}

/** For those of some commits that were reverted and not applied again, the commit that reverted them. */
export async function standingReverts(
  repo: Repo,
  history: History,
  commits: readonly Commit[],
): Promise<Map<Commit, Commit>> {
  const reverts = new Reverts(history);
  const undone = commits.flatMap((commit) => {
    const revert = reverts.standing(commit);
    if (!revert) return [];
    // The work is back when the commit is, or all of the merge that brought it in.
    const merges = (reverts.named.get(revert) ?? []).filter(
      ({ sha, parents }) => parents.length > 1 && history.ancestors([sha]).has(commit),
    );
    return [commit, ...merges].map((work) => ({ commit, work, revert }));
  });
  const since = undone.reduce((time, { revert }) => Math.min(time, revert.time), Infinity);
  const later = [...history.landed].filter(({ time }) => time >= since);
  const twins = await sameChanges(
    repo,
    undone.map(({ work }) => ({ commit: work, step: stepOf(work) })),
    later,
  );
  const isReapplied = (revert: Commit, twin: Commit): boolean =>
    !reverts.standing(twin) && history.ancestors([twin.sha]).has(revert);
  const standing = new Map(undone.map(({ commit, revert }) => [commit, revert]));
  for (const [index, { commit, revert }] of undone.entries())
    if (twins[index]?.some((twin) => isReapplied(revert, twin))) standing.delete(commit);
  return standing;
}
