/** A commit's place in a list in which every commit stands before its parents. */
export interface GraphNode {
  readonly index: number;
  /** The indexes of its parents. */
  readonly parents: readonly number[];
}

export interface CommitSet {
  has(commit: GraphNode): boolean;
}

/** Answers which commits another one builds on, without asking git again. */
export class Ancestry {
  /** True for a commit of which all the later ones in the list are ancestors. A walk can stop there. */
  private readonly isBottleneck: boolean[];
  private readonly known = new Map<number, CommitSet>();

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
    const reached = [true];
    let allFrom = Infinity;
    for (let index = start; index < start + reached.length && allFrom === Infinity; index++) {
      if (!reached[index - start]) continue;
      if (this.isBottleneck[index]) allFrom = index;
      for (const parent of this.commits[index]?.parents ?? []) reached[parent - start] = true;
    }
    const marks = Uint8Array.from(reached, Number);
    return { has: ({ index }) => index >= allFrom || marks[index - start] === 1 };
  }
}
