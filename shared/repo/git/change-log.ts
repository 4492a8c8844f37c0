import { getOrAdd } from '../../base/collections';
import type { PathTest } from '../../base/globs';
import { once } from '../../base/once';
import { Ancestry } from './ancestry';
import type { CommitSet, GraphNode } from './ancestry';
import { CUT_OFF } from './change-store';
import type { ChangeStore } from './change-store';
import { readGraph } from './graph';
import type { Graph } from './graph';
import type { Repo } from './repo';
import type { Revision } from './revision';

/** A commit, or the changes that are not committed yet, which stand at index 0 like one more commit. */
export interface LoggedCommit extends GraphNode {
  /** Null for the uncommitted changes. */
  readonly sha: string | null;
  /** When it was committed, in milliseconds. */
  readonly time: number;
  /** For a merge, only the files that differ from every parent: what the merge itself did. */
  readonly changes: readonly LoggedChange[];
  /** Copies of those whose path passes a test. The log keeps none of them, which on a long history saves much memory. */
  changesWhere(test: PathTest): LoggedChange[];
}

export interface LoggedChange {
  readonly commit: LoggedCommit;
  readonly path: string;
  /** The file's id in each parent that has it. Empty for a new file. */
  readonly before: readonly string[];
  /** Null when the file was removed. */
  readonly after: string | null;
}

export interface LogOptions {
  /** Commits on other branches whose ancestors will be asked about. Their own changes are not read. */
  readonly otherTips: readonly string[];
  /** The commit to stop at. Without it, the whole history is read. */
  readonly oldest?: string;
}

/** Its changes are made when they are first asked for, which for most commits is never. */
class Commit implements LoggedCommit {
  private made: readonly LoggedChange[] | undefined;

  constructor(
    readonly sha: string | null,
    readonly index: number,
    readonly time: number,
    readonly parents: readonly number[],
    private readonly changesOf: (commit: LoggedCommit, test?: PathTest) => LoggedChange[],
  ) {}

  get changes(): readonly LoggedChange[] {
    return (this.made ??= this.changesOf(this));
  }

  changesWhere(test: PathTest): LoggedChange[] {
    return this.sha === null ? this.changes.filter(({ path }) => test(path)) : this.changesOf(this, test);
  }
}

function uncommittedChanges(commit: LoggedCommit, { committed, files }: Revision): LoggedChange[] {
  const changes: LoggedChange[] = [];
  committed.forEach((id, path) => {
    if (files.get(path) !== id) changes.push({ commit, path, before: [id], after: files.get(path) ?? null });
  });
  files.forEach((id, path) => {
    if (!committed.has(path)) changes.push({ commit, path, before: [], after: id });
  });
  return changes;
}

/** Which rows of the store belong to each path, in the history of one revision. */
interface PathIndex {
  /** The numbers of the paths, in the order of their newest changes. */
  readonly paths: readonly number[];
  /** For each path its newest row, and for each row the next older one of the same path. Or else -1. */
  readonly newest: Int32Array;
  readonly older: Int32Array;
  /** For each row, the index of its commit. */
  readonly commitOf: Int32Array;
}

const readingAhead = new WeakMap<Repo, Promise<unknown>>();

/**
 * Has git start on a history of which the cache knows nothing, for a caller that will be busy for a while and will then
 * need it. A failure shows when it is loaded.
 */
export function readAhead(repo: Repo): void {
  const read = async (): Promise<void> => {
    if (repo.isShallow || repo.changes.rowCount > 0) return;
    const { shas } = await readGraph(repo, (await repo.refs()).head, []);
    await repo.changes.load(repo.git, shas);
  };
  void getOrAdd(readingAhead, repo, () => read().catch(() => null));
}

/** The one walk of history: every file that was added, changed or removed, on every branch that was merged. */
export class ChangeLog {
  /** The commits are newest first, and none stands after one of its parents. */
  readonly commits: readonly LoggedCommit[];
  /** Those that the revision builds on. Only they have changes. */
  readonly ownCommits: readonly LoggedCommit[];
  private readonly ancestry: Ancestry;
  private readonly store: ChangeStore;
  private readonly shallowEdge: ReadonlySet<string>;
  private readonly byRow = new Map<number, LoggedChange>();
  private readonly byPath = new Map<string, LoggedChange[]>();
  private byShortSha: Map<string, LoggedCommit[]> | undefined;

  private constructor(repo: Repo, revision: Revision, { shas, times, parents }: Graph) {
    const head = revision.commit === null ? [] : [shas.indexOf(revision.commit) + 1].filter(Boolean);
    const changesOf = (commit: LoggedCommit, test?: PathTest): LoggedChange[] => this.changesOf(commit, test);
    const commitAt = (sha: string, place: number): Commit => {
      const indexes = parents[place]?.map((distance) => place + 1 + distance) ?? [];
      return new Commit(sha, place + 1, (times[place] ?? 0) * 1000, indexes, changesOf);
    };
    const uncommitted = new Commit(null, 0, Infinity, head, (commit) => uncommittedChanges(commit, revision));
    this.commits = [uncommitted].concat(shas.map(commitAt));
    this.ancestry = new Ancestry(this.commits);
    const own = this.ancestorsOf(uncommitted);
    this.ownCommits = this.commits.filter((commit) => own.has(commit));
    this.store = repo.changes;
    this.shallowEdge = repo.shallowEdge;
  }

  static async load(repo: Repo, revision: Revision, { otherTips, oldest }: LogOptions): Promise<ChangeLog> {
    await readingAhead.get(repo);
    const log = new ChangeLog(repo, revision, await readGraph(repo, revision.commit, otherTips, oldest));
    const steps = log.ownCommits.slice(1).map((commit) => log.stepOf(commit));
    await log.store.load(repo.git, steps);
    return log;
  }

  get uncommitted(): LoggedCommit {
    return this.commits[0] as LoggedCommit;
  }

  /** The newest commit. Null in a repo without commits. */
  get head(): LoggedCommit | null {
    return this.firstParent(this.uncommitted);
  }

  /** Every path that any commit has touched. */
  get paths(): readonly string[] {
    return this.allPaths();
  }

  /** By a full SHA, or by at least its first seven digits. */
  find(prefix: string): LoggedCommit | null {
    if (!this.byShortSha) {
      this.byShortSha = new Map();
      for (const commit of this.commits)
        getOrAdd(this.byShortSha, commit.sha?.slice(0, 7) ?? '', () => []).push(commit);
    }
    return this.byShortSha.get(prefix.slice(0, 7))?.find(({ sha }) => sha?.startsWith(prefix)) ?? null;
  }

  firstParent(commit: LoggedCommit): LoggedCommit | null {
    return this.commits[commit.parents[0] ?? -1] ?? null;
  }

  /** The newest of a commit and its first parents that is no later than a time. */
  reachedAt(time: number, from: LoggedCommit | null): LoggedCommit | null {
    let commit = from;
    while (commit && commit.time > time) commit = this.firstParent(commit);
    return commit;
  }

  /** The commit and all that it builds on. */
  ancestorsOf(commit: LoggedCommit): CommitSet {
    return this.ancestry.of(commit);
  }

  /** Newest first. */
  changesTo(path: string): readonly LoggedChange[] {
    return getOrAdd(this.byPath, path, () => {
      const { newest, older, commitOf } = this.pathIndex();
      const changes = [this.uncommittedByPath().get(path) ?? []].flat();
      for (let row = newest[this.store.numberOf(path) ?? -1] ?? -1; row !== -1; row = older[row] ?? -1)
        changes.push(this.changeAt(row, this.commits[commitOf[row] ?? 0] as LoggedCommit));
      return changes;
    });
  }

  /** What one commit did to one file. */
  changeIn(sha: string, path: string): LoggedChange | undefined {
    const { newest, older, commitOf } = this.pathIndex();
    for (let row = newest[this.store.numberOf(path) ?? -1] ?? -1; row !== -1; row = older[row] ?? -1) {
      const commit = this.commits[commitOf[row] ?? 0];
      if (commit?.sha === sha) return this.changeAt(row, commit);
    }
    return undefined;
  }

  /** The changes that removed a file which is absent now, newest first. */
  removalsOf(path: string): readonly LoggedChange[] {
    const changes = this.changesTo(path);
    const removals = changes.filter(({ after }) => after === null);
    const [last] = changes;
    if (removals.length > 0 || !last?.after) return removals;
    // A merge that leaves out a file which only one side had does not differ from the other side.
    const merge = this.commits[this.ancestry.firstMergeOf(last.commit)];
    return merge ? [{ commit: merge, path, before: [last.after], after: null }] : [];
  }

  private stepOf({ sha }: LoggedCommit): string {
    return this.shallowEdge.size > 0 && this.shallowEdge.has(sha ?? '') ? sha + CUT_OFF : (sha ?? '');
  }

  private copyAt(row: number, commit: LoggedCommit): LoggedChange {
    const { path, before, after } = this.store.changeAt(row);
    return { commit, path, before, after };
  }

  /** One change is one object, however it is reached. */
  private changeAt(row: number, commit: LoggedCommit): LoggedChange {
    return getOrAdd(this.byRow, row, () => this.copyAt(row, commit));
  }

  private changesOf(commit: LoggedCommit, test?: PathTest): LoggedChange[] {
    const changes: LoggedChange[] = [];
    if (!this.ancestorsOf(this.uncommitted).has(commit)) return changes;
    this.store.eachRowOf(this.stepOf(commit), (row, path, isSubmodule) => {
      if (isSubmodule) return;
      if (!test) changes.push(this.changeAt(row, commit));
      else if (test(this.store.paths[path] ?? '')) changes.push(this.copyAt(row, commit));
    });
    return changes;
  }

  private readonly uncommittedByPath = once(
    () => new Map(this.uncommitted.changes.map((change) => [change.path, change])),
  );

  private readonly allPaths = once((): string[] => {
    const uncommitted = this.uncommittedByPath();
    const committed = this.pathIndex().paths.map((number) => this.store.paths[number] ?? '');
    return [...uncommitted.keys()].concat(committed.filter((path) => !uncommitted.has(path)));
  });

  private readonly pathIndex = once((): PathIndex => {
    const { store } = this;
    const paths: number[] = [];
    const [newest, oldest] = [
      new Int32Array(store.paths.length).fill(-1),
      new Int32Array(store.paths.length),
    ];
    const [older, commitOf] = [new Int32Array(store.rowCount).fill(-1), new Int32Array(store.rowCount)];
    let index = 0;
    const add = (row: number, path: number, isSubmodule: boolean): void => {
      if (isSubmodule) return;
      if (newest[path] === -1) {
        newest[path] = row;
        paths.push(path);
      } else older[oldest[path] ?? 0] = row;
      oldest[path] = row;
      commitOf[row] = index;
    };
    for (const commit of this.ownCommits) {
      index = commit.index;
      store.eachRowOf(this.stepOf(commit), add);
    }
    return { paths, newest, older, commitOf };
  });
}
