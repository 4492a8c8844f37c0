import type { Cache } from '../../base/cache';
import { getOrAdd, unique } from '../../base/collections';
import { eachPaced } from '../../base/pace';
import type { Pace } from '../../base/pace';
import { Ancestry } from './ancestry';
import type { CommitSet, GraphNode } from './ancestry';
import type { Git } from './git';
import type { Repo } from './repo';
import type { Revision } from './revision';

/** A commit, or the changes that are not committed yet, which stand at index 0 like one more commit. */
export interface LoggedCommit extends GraphNode {
  /** Null for the uncommitted changes. */
  readonly sha: string | null;
  /** When it was committed, in milliseconds. */
  readonly time: number;
  /** For a merge, only the files that differ from every parent: what the merge itself did. */
  readonly changes: LoggedChange[];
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
  readonly cache: Cache;
  readonly pace: Pace;
}

type StoredChange = Omit<LoggedChange, 'commit'>;

const SUBMODULE = '160000';
const NO_FILE = /^0+$/;

/** Reads `:MODE MODE ID ID STATUS`. For a merge there is one more colon, mode and id for each further parent. */
function parseChange(header: string, path: string): StoredChange[] {
  const fields = header.trim().replace(/^:+/, '').split(' ');
  const sides = (fields.length - 1) / 2;
  if (fields.slice(0, sides).includes(SUBMODULE)) return [];
  const ids = fields.slice(sides, -1);
  const after = ids.pop() ?? '0';
  return [{ path, before: ids.filter((id) => !NO_FILE.test(id)), after: NO_FILE.test(after) ? null : after }];
}

async function readChanges(git: Git, shas: readonly string[]): Promise<Map<string, StoredChange[]>> {
  const changes = new Map<string, StoredChange[]>(shas.map((sha) => [sha, []]));
  if (shas.length === 0) return changes;
  let current: StoredChange[] | undefined;
  let header: string | null = null;
  const args = ['diff-tree', '--stdin', '--root', '-r', '-c', '--raw', '--no-abbrev', '--no-renames', '-z'];
  await git.stream(args, shas, (fields) => {
    for (const field of fields) {
      if (header !== null) {
        current?.push(...parseChange(header, field));
        header = null;
      } else if (/^\n?:/.test(field)) header = field;
      else current = changes.get(field.trim()) ?? current;
    }
    return false;
  });
  return changes;
}

async function readGraph(
  repo: Repo,
  revision: Revision,
  { otherTips, oldest }: LogOptions,
): Promise<LoggedCommit[]> {
  const head = revision.commit === null ? [] : [revision.commit];
  const input = unique([...head, ...otherTips, ...(oldest === undefined ? [] : [`${oldest}^!`])]);
  const args = ['rev-list', '--date-order', '--parents', '--timestamp', '--stdin'];
  const lines =
    input.length === 0
      ? []
      : (
          await repo.remember(oldest === undefined ? 'graph' : 'recent', input, () =>
            repo.git.text(args, { input }),
          )
        )
          .trim()
          .split('\n');
  const rows = lines.map((line) => line.split(' '));
  const indexOf = new Map(rows.map(([, sha], row) => [sha, row + 1]));
  const indexesOf = (shas: readonly string[]): number[] => shas.flatMap((sha) => indexOf.get(sha) ?? []);
  return [
    { sha: null, index: 0, time: Infinity, parents: indexesOf(head), changes: [] },
    ...rows.map(([seconds, sha = '', ...parents], row) => ({
      sha,
      index: row + 1,
      time: Number(seconds) * 1000,
      parents: indexesOf(parents),
      changes: [],
    })),
  ];
}

function uncommittedChanges({ committed, files }: Revision): StoredChange[] {
  const changes: StoredChange[] = [];
  for (const [path, id] of committed)
    if (files.get(path) !== id) changes.push({ path, before: [id], after: files.get(path) ?? null });
  for (const [path, id] of files) if (!committed.has(path)) changes.push({ path, before: [], after: id });
  return changes;
}

/** The one walk of history: every file that was added, changed or removed, on every branch that was merged. */
export class ChangeLog {
  private readonly ancestry: Ancestry;
  private readonly byPath = new Map<string, LoggedChange[]>();
  private byShortSha: Map<string, LoggedCommit[]> | undefined;

  /** The commits are newest first, and none stands after one of its parents. */
  private constructor(readonly commits: readonly LoggedCommit[]) {
    this.ancestry = new Ancestry(commits);
  }

  static async load(repo: Repo, revision: Revision, options: LogOptions): Promise<ChangeLog> {
    const { cache, pace } = options;
    const log = new ChangeLog(await readGraph(repo, revision, options));
    const own = log.ancestorsOf(log.uncommitted);
    const commits = log.commits.filter((commit) => own.has(commit));
    const table = cache.table<StoredChange[]>('changes', repo.checkout.commonDir);
    const shas = commits.flatMap(({ sha }) => sha ?? []);
    const read = await readChanges(
      repo.git,
      shas.filter((sha) => repo.shallowEdge.has(sha) || !table.has(sha)),
    );
    await eachPaced(commits, 'Reading history', pace, (commit) => {
      const { sha } = commit;
      const changes = sha === null ? uncommittedChanges(revision) : (read.get(sha) ?? table.get(sha) ?? []);
      // Where a shallow clone is cut off, a commit seems to add every file. That is not its real change.
      if (sha !== null && read.has(sha) && !repo.shallowEdge.has(sha)) table.set(sha, changes);
      for (const { path, before, after } of changes) log.add({ commit, path, before, after });
    });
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
  get paths(): Iterable<string> {
    return this.byPath.keys();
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

  /** The commit and all that it builds on. */
  ancestorsOf(commit: LoggedCommit): CommitSet {
    return this.ancestry.of(commit);
  }

  /** Newest first. */
  changesTo(path: string): readonly LoggedChange[] {
    return this.byPath.get(path) ?? [];
  }

  /** The changes that removed a file which is absent now, newest first. */
  removalsOf(path: string): readonly LoggedChange[] {
    const changes = this.changesTo(path);
    const removals = changes.filter(({ after }) => after === null);
    const [last] = changes;
    if (removals.length > 0 || !last?.after) return removals;
    // A merge that leaves out a file which only one side had does not differ from the other side.
    const merge = this.commits.findLast(
      (one) => one.parents.length > 1 && one !== last.commit && this.ancestorsOf(one).has(last.commit),
    );
    return merge ? [{ commit: merge, path, before: [last.after], after: null }] : [];
  }

  private add(change: LoggedChange): void {
    change.commit.changes.push(change);
    getOrAdd(this.byPath, change.path, () => []).push(change);
  }
}
