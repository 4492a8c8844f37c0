import { getOrAdd, unique } from '../base/collections';
import { globBase, isGlob } from '../base/globs';
import type { Tree } from '../git/contents';
import type { History, Position } from '../git/history';
import { Removals } from '../git/removals';
import type { Repo } from '../git/repo';
import { Timeline } from '../git/timeline';
import { Citations } from './cited';
import type { Loss } from './cited';
import { lister } from '../code/snapshot';
import type { WorkTree, Pattern, Snapshot } from '../code/snapshot';

/** What a baseline is found from: a commit that exists, or a time. */
export type Anchor = string | number;

/** A repo as it was when a note was last known to be true. */
export interface Baseline extends Snapshot, Loss {
  /** Null when the note is older than the first commit. */
  readonly sha: string | null;
  readonly position: Position;
  /** The code files that differ from HEAD; null when there are very many. */
  readonly changed: readonly string[] | null;
  hasChangeIn(folder: string): boolean;
}

export interface Questions {
  readonly anchors: readonly Anchor[];
  /** Whether any note names a file, which takes the list of all files. */
  readonly namesFiles: boolean;
  readonly mentions: Iterable<string>;
  /** Whether a source is missing, so that its move may have to be followed. */
  readonly missesSource: boolean;
}

/** Listed files are read. There can be any number of old baselines, so those get a far lower limit. */
export const MAX_CHANGED_FILES = 2000;
const MAX_CHANGED_LONG_AGO = 100;
const RECENT_COMMITS = 50;

/** The baselines of all the notes about one repo, from a fixed handful of git processes. */
export class Past {
  private readonly baselines = new Map<string | null, Baseline>();
  private readonly everListed: (pattern: Pattern) => readonly string[];
  private readonly changedUnder = new Map<string, string[]>();

  private constructor(
    private readonly workTree: WorkTree,
    private readonly repo: Repo,
    private readonly history: History,
    private readonly tree: Tree,
    private readonly timeline: Timeline,
    private readonly removals: Removals,
    readonly citations: Citations,
  ) {
    this.everListed = lister(() => new Set([...tree.keys(), ...timeline.paths]));
    citations.addFormer(removals.paths);
  }

  static async load(workTree: WorkTree, repo: Repo, questions: Questions): Promise<Past> {
    const anchors = unique(questions.anchors);
    const commits = anchors.filter((anchor) => typeof anchor === 'string');
    const since = anchors.reduce<number>(
      (time, anchor) => (typeof anchor === 'number' ? Math.min(time, anchor) : time),
      Infinity,
    );
    const [history, tree] = await Promise.all([
      repo.history({ commits, since }),
      questions.namesFiles ? repo.headTree() : new Map<string, string>(),
    ]);
    const shas = new Set(anchors.map((anchor) => shaAt(history, anchor)));
    const citations = new Citations(repo, tree.keys(), true);
    const needsRemovals =
      questions.missesSource || unique(questions.mentions).some((mention) => !citations.present(mention));
    const depth = needsRemovals
      ? [...shas].reduce((most, sha) => Math.max(most, history.position(sha ?? '').lineIndex), 0)
      : 0;
    const { head } = history.refs;
    const newestFirst = [...history.commits.keys()].filter((sha) => head && shas.has(sha));
    const recent = new Set(history.line.slice(0, RECENT_COMMITS + 1).map(({ sha }) => sha));
    const [timeline, removals] = await Promise.all([
      Timeline.load(repo, head ?? '', newestFirst, (sha) =>
        recent.has(sha) ? MAX_CHANGED_FILES : MAX_CHANGED_LONG_AGO,
      ),
      Removals.load(repo.git, history.line.slice(0, depth)),
    ]);
    return new Past(workTree, repo, history, tree, timeline, removals, citations);
  }

  /** Null when it lies past the edge of a shallow clone. */
  baseline(anchor: Anchor): Baseline | null {
    const sha = shaAt(this.history, anchor);
    if (sha === null && this.repo.isShallow) return null;
    return getOrAdd(this.baselines, sha, () => this.build(sha));
  }

  isTracked(path: string): boolean {
    return this.tree.has(path);
  }

  /** Must have run before `movedTo` is asked about these paths. */
  loadMoves(paths: readonly string[]): Promise<void> {
    return this.removals.loadMoves(
      unique(paths).flatMap((path) => this.citations.formerFiles(this.placeOf(path))),
    );
  }

  /** A folder has moved to where most of its files went, keeping their names; and a glob with its folder. */
  movedTo(named: string): string | null {
    const path = this.placeOf(named);
    const votes = new Map<string, number>();
    const files = this.citations.formerFiles(path);
    for (const file of files) {
      const [tail, now] = [file.slice(path.length), this.removals.movedTo(file)];
      if (!now?.endsWith(tail)) continue;
      const place = now.slice(0, now.length - tail.length);
      votes.set(place, (votes.get(place) ?? 0) + 1);
    }
    const place = [...votes].find(([, count]) => count * 2 >= files.length)?.[0];
    return place === undefined ? null : place + named.slice(path.length);
  }

  private placeOf(named: string): string {
    return isGlob(named) && this.citations.formerFiles(named).length === 0 ? globBase(named) : named;
  }

  private build(sha: string | null): Baseline {
    const { workTree, tree, timeline, removals } = this;
    const position = this.history.position(sha ?? '');
    const idThen = sha === null ? () => null : timeline.idsAt(sha);
    const idOf = (path: string): string | null => {
      const id = idThen(path);
      return id === undefined ? (tree.get(path) ?? null) : id;
    };
    const wasRemoved = (path: string): boolean => removals.wasRemovedAfter(path, position.lineIndex);
    return {
      file: (path) => workTree.blob(path, idOf(path)),
      files: (pattern) => this.everListed(pattern).filter(idOf),
      sha,
      position,
      changed: sha === null || !this.history.refs.head ? null : timeline.changedSince(sha),
      wasLost: (path) => wasRemoved(path) && idOf(path) !== null,
      cameAndWent: (path) => wasRemoved(path) && removals.wasAddedAfter(path, position.lineIndex),
      hasChangeIn: (folder) =>
        sha === null || this.everChangedIn(folder).some((path) => idOf(path) !== (tree.get(path) ?? null)),
    };
  }

  private everChangedIn(folder: string): readonly string[] {
    return getOrAdd(this.changedUnder, folder, () =>
      [...this.timeline.paths].filter((path) => path.startsWith(`${folder}/`) && this.repo.counts(path)),
    );
  }
}

function shaAt(history: History, anchor: Anchor): string | null {
  return typeof anchor === 'string' ? anchor : (history.reachedAt(anchor)?.sha ?? null);
}
