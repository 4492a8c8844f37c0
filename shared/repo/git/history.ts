import { countWhile, groupBy } from '../../base/collections';
import type { Git } from './git';
import { mergedPullRequest } from './messages';
import type { Refs } from './refs';

export interface Commit {
  readonly sha: string;
  /** When it was committed, in milliseconds. */
  readonly time: number;
  readonly parents: readonly string[];
  readonly message: string;
}

/** How far back a question needs history to go. */
export interface Reach {
  /** These commits must be loaded. They are the full SHAs of commits that exist. */
  readonly commits?: readonly string[];
  /** HEAD's first-parent history must be loaded back to this time. `-Infinity` asks for the whole history. */
  readonly since?: number;
  readonly pullRequests?: readonly number[];
}

/** Where a commit stands against HEAD. */
export interface Position {
  /** How many commits HEAD has that it lacks. */
  readonly behind: number;
  readonly isInHead: boolean;
  /** The index in `line` of the newest commit that it contains. It is `line.length` when it contains none. */
  readonly lineIndex: number;
}

/**
 * Loading can safely stop where all branches meet in one commit. In a repo where they never do, it stops this many
 * commits after the question was covered, which leaves room for commits with wrong dates.
 */
const SPARE_COMMITS = 1000;

/** The recent part of a repo's commit graph, in memory. */
export class History {
  /** HEAD's first-parent history, newest first. */
  readonly line: Commit[] = [];
  private readonly lineIndex = new Map<string, number>();
  /** For each index of `line`, the oldest time from HEAD down to it. Unlike the times themselves, this is sorted. */
  private readonly oldestSoFar: number[] = [];
  private joined: { at: Map<string, number>; newerThan: number[] } | undefined;
  private landedSet: Set<Commit> | undefined;
  private byPullRequest: Map<number, Commit[]> | undefined;

  constructor(
    /** Newest first. */
    readonly commits: ReadonlyMap<string, Commit>,
    readonly refs: Refs,
    readonly isWhole: boolean,
  ) {
    for (let commit = commits.get(refs.head ?? ''); commit; commit = commits.get(commit.parents[0] ?? '')) {
      this.lineIndex.set(commit.sha, this.line.length);
      this.oldestSoFar.push(Math.min(commit.time, this.oldestSoFar.at(-1) ?? Infinity));
      this.line.push(commit);
    }
  }

  /** The tips and their ancestors, as far as they are loaded. The walk ends at each commit for which `stop` is true. */
  ancestors(tips: readonly string[], stop: (commit: Commit) => boolean = () => false): Set<Commit> {
    const seen = new Set<Commit>();
    const stack = [...tips];
    for (let sha = stack.pop(); sha !== undefined; sha = stack.pop()) {
      const commit = this.commits.get(sha);
      if (!commit || seen.has(commit) || stop(commit)) continue;
      seen.add(commit);
      stack.push(...commit.parents);
    }
    return seen;
  }

  get landed(): ReadonlySet<Commit> {
    return (this.landedSet ??= this.ancestors(this.refs.landed));
  }

  /** The landed commits that are a PR's merge or squash. */
  mergesOf(pullRequest: number): readonly Commit[] {
    this.byPullRequest ??= groupBy(this.landed, (commit) => mergedPullRequest(commit.message));
    return this.byPullRequest.get(pullRequest) ?? [];
  }

  /** The commit that HEAD's first-parent history had reached at a time. It is null before the first commit. */
  reachedAt(time: number): Commit | null {
    return this.line[countWhile(this.oldestSoFar, (oldest) => oldest > time)] ?? null;
  }

  position(sha: string): Position {
    const { at, newerThan } = this.joins();
    let lineIndex = this.lineIndex.get(sha) ?? this.line.length;
    const side = this.ancestors([sha], (commit) => {
      const index = this.lineIndex.get(commit.sha);
      if (index !== undefined) lineIndex = Math.min(lineIndex, index);
      return index !== undefined;
    });
    const shared = [...side].filter((commit) => (at.get(commit.sha) ?? Infinity) < lineIndex).length;
    return { behind: (newerThan[lineIndex] ?? 0) - shared, isInHead: at.has(sha), lineIndex };
  }

  /** Whether all that a question needs is loaded, and what is not cannot change the answer. */
  covers({ commits = [], since = Infinity, pullRequests = [] }: Reach, spareCommits = 0): boolean {
    if (!commits.every((sha) => this.commits.has(sha))) return false;
    if (this.isWhole) return true;
    if (this.line.length === 0 || !this.reachedAt(since)) return false;
    if (!pullRequests.every((number) => this.mergesOf(number).length > 0)) return false;
    const tips = [this.refs.head ?? '', ...this.refs.landed];
    const unloaded = (from: Iterable<Commit>): string[] =>
      [...from].flatMap((commit) => commit.parents.filter((parent) => !this.commits.has(parent)));
    const edge = new Set([
      ...unloaded(this.ancestors(tips)),
      ...tips.filter((sha) => !this.commits.has(sha)),
    ]);
    const branchesJoin = unloaded(this.commits.values()).every((sha) => edge.has(sha));
    return branchesJoin && (edge.size <= 1 || spareCommits >= SPARE_COMMITS);
  }

  /**
   * `at` gives, for each commit of HEAD, the index of the commit of `line` that is it or that merged it.
   * `newerThan` gives, for each index, how many commits have come into HEAD since.
   */
  private joins(): { at: Map<string, number>; newerThan: number[] } {
    if (this.joined) return this.joined;
    const at = new Map<string, number>();
    const arrivals = this.line.map(() => 0);
    for (let index = this.line.length - 1; index >= 0; index--) {
      const brought = this.ancestors([this.line[index]?.sha ?? ''], (commit) => at.has(commit.sha));
      for (const commit of brought) at.set(commit.sha, index);
      arrivals[index] = brought.size;
    }
    const newerThan = [0];
    for (const count of arrivals) newerThan.push((newerThan.at(-1) ?? 0) + count);
    return (this.joined = { at, newerThan });
  }
}

/** With this argument, `rev-list` prints the records that `parseCommitRecord` reads. */
const COMMIT_FORMAT = '--format=%ct %P%n%B%x00';

function parseCommitRecord(record: string): Commit {
  const shaStart = record.indexOf('commit ') + 'commit '.length;
  const shaEnd = record.indexOf('\n', shaStart);
  const headerEnd = record.indexOf('\n', shaEnd + 1);
  const [seconds, ...parents] = record
    .slice(shaEnd + 1, headerEnd)
    .trim()
    .split(' ');
  return {
    sha: record.slice(shaStart, shaEnd),
    time: Number(seconds) * 1000,
    parents,
    message: record.slice(headerEnd + 1),
  };
}

/** The commits that `rev-list` gives for revisions such as `[a, '^' + b]`, newest first. */
export async function listCommits(
  git: Git,
  revisions: readonly string[],
  flags: readonly string[] = [],
): Promise<Commit[]> {
  const output = await git.text(['rev-list', COMMIT_FORMAT, ...flags, '--stdin'], { input: revisions });
  return output.split('\0').slice(0, -1).map(parseCommitRecord);
}

/** Starts one git process, and stops it as soon as it has gone back far enough. So a long history costs no more. */
export async function loadHistory(git: Git, refs: Refs, reach: Reach): Promise<History> {
  const tips = [...new Set([...(refs.head ? [refs.head] : []), ...refs.landed, ...(reach.commits ?? [])])];
  const commits = new Map<string, Commit>();
  if (tips.length === 0) return new History(commits, refs, true);
  let nextCheck = 0;
  let reachedAt: number | null = null;
  const stopped = await git.stream(['rev-list', COMMIT_FORMAT, '--stdin'], tips, (records) => {
    for (const commit of records.map(parseCommitRecord)) commits.set(commit.sha, commit);
    if (commits.size < nextCheck || reach.since === -Infinity) return false;
    nextCheck = commits.size * 1.5;
    const history = new History(commits, refs, false);
    if (history.covers(reach, Infinity)) reachedAt ??= commits.size;
    return reachedAt !== null && history.covers(reach, commits.size - reachedAt);
  });
  const isCut =
    stopped && [...commits.values()].some(({ parents }) => parents.some((sha) => !commits.has(sha)));
  return new History(commits, refs, !isCut && tips.every((sha) => commits.has(sha)));
}
