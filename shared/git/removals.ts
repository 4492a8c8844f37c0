import { getOrAdd } from '../base/collections';
import { changesIn, stepOf } from './diffs';
import type { FileChange } from './diffs';
import { GitFailure, orFailure } from './git';
import type { Git } from './git';
import type { Commit } from './history';

/** When files came and went along HEAD's first-parent line. Indexes count back from HEAD. */
export class Removals {
  private readonly removedAt = new Map<string, number>();
  private readonly addedAt = new Map<string, number>();
  private readonly renames = new Map<number, Map<string, string>>();

  private constructor(
    private readonly git: Git,
    private readonly line: readonly Commit[],
    private readonly changes: readonly FileChange[][],
  ) {
    for (const [index, files] of changes.entries()) {
      for (const { path, before, after } of files) {
        if (after === null) getOrAdd(this.removedAt, path, () => index);
        if (before === null) getOrAdd(this.addedAt, path, () => index);
      }
    }
  }

  static async load(git: Git, line: readonly Commit[]): Promise<Removals> {
    return new Removals(git, line, await changesIn(git, line.map(stepOf)));
  }

  get paths(): Iterable<string> {
    return this.removedAt.keys();
  }

  /** When a file was last removed, and what it held then. */
  removalOf(path: string): { index: number; blob: string } | null {
    const index = this.removedAt.get(path) ?? -1;
    const blob = this.changes[index]?.find((change) => change.path === path)?.before;
    return blob ? { index, blob } : null;
  }

  wasRemovedAfter(path: string, index: number): boolean {
    return (this.removedAt.get(path) ?? Infinity) < index;
  }

  wasAddedAfter(path: string, index: number): boolean {
    return (this.addedAt.get(path) ?? Infinity) < index;
  }

  /** Rename detection reads file contents, so it runs only on the commits that can have moved these paths. */
  async loadMoves(paths: Iterable<string>): Promise<void> {
    const indexes = new Set<number>();
    const queue = new Set(paths);
    for (const path of queue) {
      const index = this.removedAt.get(path);
      if (index === undefined || indexes.has(index)) continue;
      const added = this.changes[index]?.filter(({ before }) => before === null) ?? [];
      if (added.length > 0) indexes.add(index);
      for (const change of added) queue.add(change.path);
    }
    const steps = [...indexes].flatMap((index) => this.line[index] ?? []).map(stepOf);
    let found = await orFailure(changesIn(this.git, steps, ['-M', '-l2000']));
    // Where contents are missing, as in a partial clone, unchanged files can still be followed.
    if (found instanceof GitFailure) found = await changesIn(this.git, steps, ['-M100%']);
    for (const [step, index] of [...indexes].entries()) {
      const moves = found[step]?.flatMap(({ movedFrom, path }) =>
        movedFrom ? [[movedFrom, path] as const] : [],
      );
      this.renames.set(index, new Map(moves));
    }
  }

  /** Where a file is now, through any number of moves; null when it was deleted on the way. */
  movedTo(path: string): string | null {
    let current = path;
    for (let before = Infinity; this.wasRemovedAfter(current, before);) {
      const index = this.removedAt.get(current) ?? 0;
      if (this.wasAddedAfter(current, index)) break;
      const next = this.renames.get(index)?.get(current);
      if (next === undefined) return null;
      [current, before] = [next, index];
    }
    return current === path ? null : current;
  }
}
