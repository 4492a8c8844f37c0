import { getOrAdd, unique } from '../../base/collections';
import type { Tree } from '../git/contents';
import { History } from '../git/history';
import type { Commit, Position } from '../git/history';
import type { Repo } from '../git/repo';
import { Timeline } from '../git/timeline';
import { lister } from './snapshot';
import type { Pattern, Snapshot, WorkTree } from './snapshot';

/** A baseline is found either from the full SHA of a commit that exists, or from a time in milliseconds. */
export type Anchor = string | number;

/** A repo as it was when a note was last known to be true. */
export interface Baseline extends Snapshot {
  /** It is null when the note is older than the first commit. */
  readonly sha: string | null;
  readonly position: Position;
  /** The newest commit of HEAD's first-parent history that it contains, or null when there is none. */
  readonly joinsAt: string | null;
  /** The blob id that a file had then, or null when there was no such file. */
  idOf(path: string): string | null;
  /** Whether HEAD has the same code as the baseline, leaving the note's own file aside. */
  matchesHead(ownPath: string | null): boolean;
}

interface StoredHistory {
  readonly tips: string;
  readonly commits: readonly Commit[];
  readonly isWhole: boolean;
}

/** History as far back as some baselines. They need no messages, and without those it is small enough to cache. */
async function readHistory(repo: Repo, shas: readonly string[], since: number): Promise<History> {
  const refs = await repo.refs();
  const tips = [refs.head, ...refs.landed].join();
  const reach = { commits: shas, since };
  const historyOf = ({ commits, isWhole }: StoredHistory): History =>
    new History(new Map(commits.map((commit) => [commit.sha, commit])), refs, isWhole);
  const stored = await repo.remember<StoredHistory>(
    'baselines',
    [tips, String(since), ...shas],
    async (earlier) => {
      // What was read for all the notes serves for one that is checked again after an edit.
      if (earlier?.tips === tips && historyOf(earlier).covers(reach, Infinity)) return earlier;
      const { commits, isWhole } = await repo.history(reach);
      return { tips, commits: [...commits.values()].map((commit) => ({ ...commit, message: '' })), isWhole };
    },
  );
  return historyOf(stored);
}

/** The baselines of all the notes about one repo. However many there are, git is started only a few times. */
export class Baselines {
  private readonly bySha = new Map<string | null, Baseline>();
  private readonly everListed: (pattern: Pattern) => readonly string[];

  private constructor(
    private readonly workTree: WorkTree,
    private readonly repo: Repo,
    private readonly history: History,
    private readonly headFiles: Tree,
    private readonly timeline: Timeline,
  ) {
    this.everListed = lister(() => new Set([...headFiles.keys(), ...timeline.paths]));
  }

  /** Without `needsFiles`, a baseline can only say whether HEAD has moved on, which saves listing all files. */
  static async load(
    workTree: WorkTree,
    repo: Repo,
    given: readonly Anchor[],
    needsFiles: boolean,
  ): Promise<Baselines> {
    const anchors = unique(given);
    const commits = anchors.filter((anchor) => typeof anchor === 'string');
    const times = anchors.filter((anchor) => typeof anchor === 'number');
    const since = times.reduce((oldest, time) => Math.min(oldest, time), Infinity);
    const [history, headFiles] = await Promise.all([
      readHistory(repo, commits, since),
      needsFiles ? repo.headTree() : new Map<string, string>(),
    ]);
    const shas = new Set(anchors.map((anchor) => shaAt(history, anchor)));
    const { head } = history.refs;
    const newestFirst = [...history.commits.keys()].filter((sha) => head && shas.has(sha));
    return new Baselines(
      workTree,
      repo,
      history,
      headFiles,
      await Timeline.load(repo, head ?? '', newestFirst),
    );
  }

  /** The files that are not the same at HEAD and at all the baselines. */
  get changedPaths(): Iterable<string> {
    return this.timeline.paths;
  }

  /** Gives null when the baseline is older than the first commit that a shallow clone has. */
  at(anchor: Anchor): Baseline | null {
    const sha = shaAt(this.history, anchor);
    if (sha === null && this.repo.isShallow) return null;
    return getOrAdd(this.bySha, sha, () => this.build(sha));
  }

  private build(sha: string | null): Baseline {
    const idThen = sha === null ? () => null : this.timeline.idsAt(sha);
    const idOf = (path: string): string | null => {
      const id = idThen(path);
      return id === undefined ? (this.headFiles.get(path) ?? null) : id;
    };
    const changed = sha === null || !this.history.refs.head ? null : this.timeline.changedSince(sha);
    const position = this.history.position(sha ?? '');
    const submodules = new Map(this.headFiles.submodules);
    for (const path of this.timeline.submodules) {
      const commit = idThen(path);
      if (commit === null) submodules.delete(path);
      else if (commit !== undefined) submodules.set(path, commit);
    }
    const blobOf = (path: string): string | null => (submodules.has(path) ? null : idOf(path));
    const listings = new Map<string, readonly string[]>();
    return {
      file: (path) => this.workTree.blob(path, blobOf(path)),
      files: (pattern) => getOrAdd(listings, pattern.key, () => this.everListed(pattern).filter(blobOf)),
      submodules,
      sha,
      position,
      joinsAt: this.history.line[position.lineIndex]?.sha ?? null,
      idOf,
      matchesHead: (ownPath) => !!changed?.every((path) => path === ownPath),
    };
  }
}

function shaAt(history: History, anchor: Anchor): string | null {
  return typeof anchor === 'string' ? anchor : (history.reachedAt(anchor)?.sha ?? null);
}
