import { getOrAdd, groupBy } from '../../base/collections';
import { isContainedIn, withMergedCommits } from './containment';
import { stepOf } from './diffs';
import { findSameChanges } from './equivalents';
import type { Commit, History } from './history';
import { revertedBy, titleOf, withoutTypePrefix } from './messages';
import type { Repo } from './repo';

const SHORTEST_SHA = 7;

/** Which of some commits say that they undo which. */
class Reverts {
  private readonly revertsOf = new Map<Commit, Commit[]>();
  private readonly standingRevertOf = new Map<Commit, Commit | null>();
  /** The commits that each revert names. For a merge that is the merge itself, without the commits of its branch. */
  readonly namedBy = new Map<Commit, Commit[]>();
  private byPrefix: Map<string, Commit[]> | undefined;
  private byTitle: Map<string, Commit[]> | undefined;

  constructor(
    private readonly history: History,
    private readonly among: ReadonlySet<Commit>,
  ) {
    for (const commit of among) {
      const named = this.targetsOf(commit);
      if (named.length > 0) this.namedBy.set(commit, named);
      for (const target of named.flatMap((one) => withMergedCommits(history, one))) {
        if (target !== commit) getOrAdd(this.revertsOf, target, () => []).push(commit);
      }
    }
  }

  /** The revert of a commit that was not itself reverted, if there is one. */
  standing(commit: Commit): Commit | null {
    return getOrAdd(this.standingRevertOf, commit, () => {
      // Messages can name one another in a circle, and this entry ends it.
      this.standingRevertOf.set(commit, null);
      return this.revertsOf.get(commit)?.find((revert) => !this.standing(revert)) ?? null;
    });
  }

  private targetsOf(revert: Commit): Commit[] {
    const said = revertedBy(revert.message);
    if (!said) return [];
    const named = [
      ...said.commits.flatMap((prefix) => this.withPrefix(prefix)),
      ...said.pullRequests.flatMap((number) => this.history.mergesOf(number)),
    ];
    // After a rebase or a squash, the SHA in the message points at nothing, but the quoted subject remains.
    return named.length > 0 || said.subject === null ? named : this.lastWithSubject(said.subject, revert);
  }

  private withPrefix(prefix: string): Commit[] {
    this.byPrefix ??= groupBy(this.history.commits.values(), ({ sha }) => sha.slice(0, SHORTEST_SHA));
    return (
      this.byPrefix.get(prefix.slice(0, SHORTEST_SHA))?.filter(({ sha }) => sha.startsWith(prefix)) ?? []
    );
  }

  /** The newest commit before a revert that has the subject. A closer match of the subject wins over a newer one. */
  private lastWithSubject(subject: string, revert: Commit): Commit[] {
    const keyOf = (message: string): string => withoutTypePrefix(titleOf(message)).toLowerCase();
    this.byTitle ??= groupBy(this.among, ({ message }) => keyOf(message));
    const earlier = (this.byTitle.get(keyOf(subject)) ?? [])
      .filter((commit) => commit !== revert && isContainedIn(this.history, commit, revert.sha))
      .sort((a, b) => b.time - a.time);
    // `fix: login` is not `feat: login`, and `Fix (#1)` is not `Fix (#2)`. Only what the revert leaves out may differ.
    const [exact] = earlier.filter(({ message }) => message.startsWith(subject));
    const [loose] = earlier.filter(({ message }) => message.toLowerCase().includes(subject.toLowerCase()));
    return [exact ?? loose].filter((commit) => commit !== undefined);
  }
}

/**
 * For those of some commits that were reverted and not applied again, the commit that reverted them.
 * Only the commits of `among` count as doing either.
 */
export async function findStandingReverts(
  repo: Repo,
  history: History,
  commits: readonly Commit[],
  among: ReadonlySet<Commit> = history.landed,
): Promise<Map<Commit, Commit>> {
  const reverts = new Reverts(history, among);
  const undone = commits.flatMap((commit) => {
    const revert = reverts.standing(commit);
    if (!revert) return [];
    // The work is back when the commit was applied again, or all of the merge that brought it in.
    const merges = (reverts.namedBy.get(revert) ?? []).filter(
      ({ sha, parents }) => parents.length > 1 && isContainedIn(history, commit, sha),
    );
    return [commit, ...merges].map((work) => ({ commit, work, revert }));
  });
  const since = undone.reduce((time, { revert }) => Math.min(time, revert.time), Infinity);
  const twins = await findSameChanges(
    repo,
    undone.map(({ work }) => ({ commit: work, step: stepOf(work) })),
    [...among].filter(({ time }) => time >= since),
  );
  const isReapplied = (revert: Commit, twin: Commit): boolean =>
    !reverts.standing(twin) && isContainedIn(history, revert, twin.sha);
  const standing = new Map(undone.map(({ commit, revert }) => [commit, revert]));
  for (const [index, { commit, revert }] of undone.entries())
    if (twins[index]?.some((twin) => isReapplied(revert, twin))) standing.delete(commit);
  return standing;
}
