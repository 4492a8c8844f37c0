import { countWhile, groupBy } from '../base/collections';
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
  /** Full SHAs of commits that exist. */
  readonly commits?: readonly string[];
  /** HEAD's first-parent line must get to this time; `-Infinity` is the whole history. */
  readonly since?: number;
  readonly pullRequests?: readonly number[];
}

/** Where a commit stands against HEAD. */
export interface Position {
  /** The commits of HEAD that it lacks. */
  readonly behind: number;
  readonly isInHead: boolean;
  /** The index in `line` of the newest commit that it contains; `line.length` for none. */
  readonly lineIndex: number;
}

/** With branches always open, history never narrows to one commit; this many more absorb clock skew. */
const SLACK = 1000;

/** The recent part of a repo's commit graph, in memory. */
export class History {
  /** HEAD's first-parent history, newest first. */
  readonly line: Commit[] = [];
  private readonly lineIndex = new Map<string, number>();
  /** The oldest time from HEAD down to each index: sorted, even where commit times are not. */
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

  /** The tips and their ancestors, as far as they are loaded, without going into what `stop` accepts. */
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

  /** The commit that HEAD's first-parent history had reached at a time; null before its first. */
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
  covers({ commits = [], since = Infinity, pullRequests = [] }: Reach, slack = 0): boolean {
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
    return branchesJoin && (edge.size <= 1 || slack >= SLACK);
  }

  /** For each commit of HEAD, the index in `line` at which it came in; and how many came in before each index. */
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

/** The arguments of a `rev-list` whose records `parseCommitRecord` reads. */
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

/** One process, stopped as soon as it has gone far enough: a long history costs only what is asked of it. */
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
