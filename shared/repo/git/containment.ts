import type { Commit, History } from './history';

const generationsByHistory = new WeakMap<History, Map<string, number>>();

/** For each loaded commit, a number that is higher than that of any of its ancestors. */
function generationsOf(history: History): Map<string, number> {
  const known = generationsByHistory.get(history);
  if (known) return known;
  const generations = new Map<string, number>();
  // History lists the newest first, so taking from the end mostly finds the parents done.
  const stack = [...history.commits.values()];
  for (let commit = stack.pop(); commit; commit = stack.pop()) {
    const parents = commit.parents.flatMap((sha) => history.commits.get(sha) ?? []);
    const waiting = parents.filter(({ sha }) => !generations.has(sha));
    if (waiting.length > 0) stack.push(commit, ...waiting);
    else generations.set(commit.sha, 1 + Math.max(0, ...parents.map(({ sha }) => generations.get(sha) ?? 0)));
  }
  generationsByHistory.set(history, generations);
  return generations;
}

/** Whether a commit is a tip or one of its ancestors. Only the commits between the two are visited. */
export function isContainedIn(history: History, commit: Commit, tip: string): boolean {
  const generations = generationsOf(history);
  const floor = generations.get(commit.sha) ?? 0;
  return history.ancestors([tip], ({ sha }) => (generations.get(sha) ?? 0) < floor).has(commit);
}

/** Whether a commit has landed. It goes by the SHA, so the commit may come from another reading of history. */
export function hasLanded(history: History, { sha }: Commit): boolean {
  const loaded = history.commits.get(sha);
  return !!loaded && history.landed.has(loaded);
}

/** A commit, and for a merge also the commits of the branch that it brought in. */
export function withMergedCommits(history: History, commit: Commit): Commit[] {
  const [first, ...merged] = commit.parents;
  if (first === undefined || merged.length === 0) return [commit];
  return [commit, ...history.ancestors(merged, (other) => isContainedIn(history, other, first))];
}
