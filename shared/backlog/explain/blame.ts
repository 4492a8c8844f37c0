import type { PathTest } from '../../base/globs';
import { changesIn, stepOf } from '../../repo/git/diffs';
import type { FileChange } from '../../repo/git/diffs';
import { listCommits } from '../../repo/git/history';
import type { Commit } from '../../repo/git/history';
import type { Repo } from '../../repo/git/repo';
import { checkSource, isBad, isPart } from '../../repo/code/source-check';
import type { Lines } from '../../repo/code/entry';
import { hunksBetween } from './hunks';
import type { Hunk } from './hunks';
import type { Source } from '../../repo/code/locate';
import type { WorkTree, Snapshot } from '../../repo/code/snapshot';
import { isSameContent } from '../../repo/code/version';
import type { Version } from '../../repo/code/version';
import { hasChangedLineWith } from './changed-words';
import { readTree } from '../../repo/git/contents';

/** Something that a note names, and that is no longer as it was. */
export interface Suspect {
  /** The files that it stands for. */
  readonly test: PathTest;
  /** The quoted names, or the symbol, whose lines changed. */
  readonly names: readonly string[];
  readonly source?: Source;
  readonly move?: { readonly from: string; readonly to: string };
}

export interface Blamed {
  /** Newest first. */
  readonly commits: readonly Commit[];
  readonly hunks: readonly Hunk[];
  /** Some of the change is not committed yet. */
  readonly isUncommitted: boolean;
}

interface Step {
  readonly commit: Commit;
  readonly changes: readonly FileChange[];
}

/** Contents are read for this many files of a folder, and this many of the commits that changed them. */
const MAX_FILES = 20;
const MAX_COMMITS = 200;

function spanIn(source: Source | undefined, file: Version | null): Lines | null {
  const symbol = source?.symbol && source.outliner && file?.outline(source.outliner)?.find(source.symbol);
  return symbol ? { from: symbol.startLine, to: symbol.endLine } : null;
}

/** Finds the commits and the hunks behind what changed in a repo since a baseline. */
export class Blame {
  private constructor(
    private readonly workTree: WorkTree,
    private readonly repo: Repo,
    private readonly baseline: Snapshot,
    private readonly head: Snapshot,
    private readonly steps: readonly Step[],
  ) {}

  /** The baseline is null for a note that is older than the first commit. */
  static async load(workTree: WorkTree, repo: Repo, baseline: string | null): Promise<Blame> {
    const [{ head }, tree] = await Promise.all([repo.refs(), repo.headTree()]);
    const range = [head ?? '', ...(baseline === null ? [] : [`^${baseline}`])];
    const commits = head === null ? [] : await listCommits(repo.git, range, ['--no-merges']);
    const changes = await changesIn(repo, commits.map(stepOf));
    const steps = commits.map((commit, index) => ({ commit, changes: changes[index] ?? [] }));
    const before = workTree.tree(baseline === null ? new Map() : await readTree(repo.git, baseline));
    return new Blame(workTree, repo, before, workTree.tree(tree), steps);
  }

  /** The commits that changed any of these files. */
  commitsTo(test: PathTest): Commit[] {
    return this.stepsIn(test).map(({ commit }) => commit);
  }

  /** Finds the commits and the hunks that changed something. `onDisk` are further files, which may have uncommitted edits. */
  async trace(suspect: Suspect, onDisk: readonly string[]): Promise<Blamed> {
    const { test, names, source, move } = suspect;
    const steps = this.stepsIn(test);
    const changed = steps.flatMap(({ changes }) => changes.map(({ path }) => path));
    const pairs = [...new Set([...onDisk.filter(test), ...changed])]
      .map((path) => {
        const now = move && path.startsWith(move.from) ? move.to + path.slice(move.from.length) : path;
        return { path, after: this.workTree.file(now), before: this.baseline.file(path) };
      })
      .filter(({ before, after }) => before !== after)
      .slice(0, MAX_FILES);
    const atHead = pairs.map(({ path }) => [this.workTree.file(path), this.head.file(path)] as const);
    await this.repo.blobs.load(
      [...pairs.map(({ before }) => before), ...atHead.flat()].flatMap((file) => file?.blobId ?? []),
    );
    const hunks = pairs.flatMap(({ path, before, after }) => {
      if (before?.text === null || after?.text === null) return [];
      const focus = { before: source?.lines ?? spanIn(source, before), after: spanIn(source, after), names };
      return hunksBetween(path, before?.text ?? '', after?.text ?? '', focus);
    });
    const isUncommitted = atHead.some(([now, committed]) => !isSameContent(now, committed));
    const relevant = await this.commitsToPart(steps, suspect);
    const commits = (relevant.length > 0 || isUncommitted ? relevant : steps).map(({ commit }) => commit);
    return { commits, hunks, isUncommitted };
  }

  private stepsIn(test: PathTest): Step[] {
    return this.steps
      .map(({ commit, changes }) => ({ commit, changes: changes.filter(({ path }) => test(path)) }))
      .filter(({ changes }) => changes.length > 0);
  }

  /** Of the commits that changed a file, keeps those that changed the symbol, the range or a line with a quoted name. */
  private async commitsToPart(
    steps: readonly Step[],
    { names, source, move }: Suspect,
  ): Promise<readonly Step[]> {
    const part = source && isPart(source) ? source : null;
    if (move || (!part && names.length === 0)) return steps;
    const recent = steps.slice(0, MAX_COMMITS);
    const ids = recent.flatMap(({ changes }) => changes.flatMap(({ before, after }) => [before, after]));
    await this.repo.blobs.load(ids.filter((id) => id !== null));
    let lines = part?.lines ?? null;
    const changesPart = ({ path, ...blobs }: FileChange): boolean => {
      const at = (id: string | null): Snapshot =>
        this.workTree.tree(new Map(id === null ? [] : [[path, id]]));
      const [before, after] = [at(blobs.before), at(blobs.after)];
      if (!part) return names.some((name) => hasChangedLineWith(name, before.file(path), after.file(path)));
      const check = checkSource({ ...part, lines }, { pin: undefined, before, after, ownPath: null });
      if (isBad(check)) return false;
      lines = check.shiftedTo ?? lines;
      return check.status !== 'same';
    };
    // The commits are looked at from the oldest on, because each may shift the range's line numbers for the next.
    return recent
      .toReversed()
      .filter(({ changes }) => changes.some(changesPart))
      .reverse();
  }
}
