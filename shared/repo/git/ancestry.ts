/** A commit's place in a list in which every commit stands before its parents. */
export interface GraphNode {
  readonly index: number;
  /** The indexes of its parents. */
  readonly parents: readonly number[];
}

export interface CommitSet {
  has(commit: GraphNode): boolean;
}

export const NO_COMMITS: CommitSet = { has: () => false };

/** Answers which commits another one builds on, without asking git again. */
export class Ancestry {
  /** True for a commit of which all the later ones in the list are ancestors. A walk can stop there. */
  private readonly isBottleneck: boolean[];
  private readonly known = new Map<number, CommitSet>();
  private scratch: Uint8Array | undefined;

  constructor(private readonly commits: readonly GraphNode[]) {
    const lastChild = commits.map(() => -1);
    for (const { index, parents } of commits) for (const parent of parents) lastChild[parent] = index;
    this.isBottleneck = commits.map(() => false);
    for (let index = commits.length - 1, earliestChild = Infinity; index >= 0; index--) {
      this.isBottleneck[index] = earliestChild >= index;
      earliestChild = Math.min(earliestChild, lastChild[index] ?? -1);
    }
  }

  /** The commit and all its ancestors. */
  of(commit: GraphNode): CommitSet {
    const set = this.known.get(commit.index) ?? this.walk(commit.index);
    this.known.set(commit.index, set);
    return set;
  }

  /** The index of the oldest merge that builds on a commit, or -1. */
  firstMergeOf(commit: GraphNode): number {
    const descendants = new Set([commit.index]);
    for (let index = commit.index - 1; index >= 0; index--) {
      const parents = this.commits[index]?.parents ?? [];
      if (!parents.some((parent) => descendants.has(parent))) continue;
      if (parents.length > 1) return index;
      descendants.add(index);
    }
    return -1;
  }

  private walk(start: number): CommitSet {
    const { commits, isBottleneck } = this;
    const reached = (this.scratch ??= new Uint8Array(commits.length));
    let [allFrom, last] = [Infinity, start];
    reached[start] = 1;
    for (let index = start; index <= last && allFrom === Infinity; index++) {
      if (reached[index] === 0) continue;
      if (isBottleneck[index]) allFrom = index;
      const { parents } = commits[index] as GraphNode;
      for (let side = 0; side < parents.length; side++) {
        const parent = parents[side] as number;
        reached[parent] = 1;
        if (parent > last) last = parent;
      }
    }
    const marks = reached.slice(start, last + 1);
    reached.fill(0, start, last + 1);
    return { has: ({ index }) => index >= allFrom || marks[index - start] === 1 };
  }
}
