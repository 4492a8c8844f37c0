import { countWhile, getOrAdd } from '../../base/collections';
import type { PathTest } from '../../base/globs';
import { changesIn } from './diffs';
import type { Repo } from './repo';

interface Versions {
  readonly atHead: string | null;
  readonly counts: boolean;
  /** For each earlier version of the file, the index of the newest commit that has it. Index 0 is the newest before HEAD. */
  readonly from: number[];
  readonly ids: (string | null)[];
}

/** The longest timeline of each repo. It serves for any of its commits, such as the baseline of a note that was edited. */
const longest = new WeakMap<Repo, Timeline>();

/**
 * What every file was at each of many commits, from one diff between each commit and the next.
 * The result is right in any order of the commits, but the diffs are smallest in the order of history.
 */
export class Timeline {
  /** Those of its paths that are submodules, whose ids are commits. */
  readonly submodules = new Set<string>();
  private readonly indexOf = new Map<string, number>();
  private readonly files = new Map<string, Versions>();
  private readonly differing: (readonly string[] | null)[] = [];

  static async load(repo: Repo, head: string, newestFirst: readonly string[]): Promise<Timeline> {
    const commits = newestFirst.filter((sha) => sha !== head);
    const known = longest.get(repo);
    if (known && commits.every((sha) => known.indexOf.has(sha))) return known;
    const steps = commits.map((from, index) => ({ from, to: commits[index - 1] ?? head }));
    const differences = await changesIn(repo, steps);
    const timeline = new Timeline();
    const differing = new Set<string>();
    for (const [index, changes] of differences.entries()) {
      for (const { path, before, after, isSubmodule } of changes) {
        if (isSubmodule) timeline.submodules.add(path);
        const versions = timeline.versions(path, after, repo.counts);
        versions.from.push(index);
        versions.ids.push(before);
        if (before === versions.atHead) differing.delete(path);
        else if (versions.counts) differing.add(path);
      }
      timeline.indexOf.set(commits[index] ?? '', index);
      timeline.differing.push(differing.size <= 1 ? [...differing] : null);
    }
    if (commits.length > (known?.indexOf.size ?? 0)) longest.set(repo, timeline);
    return timeline;
  }

  /** The files that are not the same at all its commits, which may be more than were asked for. */
  get paths(): Iterable<string> {
    return this.files.keys();
  }

  /** Gives a path's blob id at a commit, null for no file, or undefined when it is as at HEAD. */
  idsAt(commit: string): (path: string) => string | null | undefined {
    const index = this.indexOf.get(commit) ?? -1;
    const isReached = (from: number): boolean => from <= index;
    return (path) => {
      const versions = this.files.get(path);
      const count = versions ? countWhile(versions.from, isReached) : 0;
      return count === 0 ? undefined : versions?.ids[count - 1];
    };
  }

  /** The code files that differ between a commit and HEAD, if there is at most one. With more, it gives null. */
  changedSince(commit: string): readonly string[] | null {
    const index = this.indexOf.get(commit);
    return index === undefined ? [] : (this.differing[index] ?? null);
  }

  private versions(path: string, atHead: string | null, counts: PathTest): Versions {
    return getOrAdd(this.files, path, () => ({ atHead, counts: counts(path), from: [], ids: [] }));
  }
}
