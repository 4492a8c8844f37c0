import { NONE, unique } from '../base/collections';
import { eachPaced } from '../base/pace';
import type { Pace } from '../base/pace';
import { findWords } from '../git/contents';
import type { Repo } from '../git/repo';
import type { Snapshot } from '../code/snapshot';
import type { Touch } from '../rules/impact';
import { blobsOf, pairOf } from './touches';
import type { FilePair } from './touches';
import { changedWords } from './words';

/** A baseline, with the code files that have changed since; null when there are very many. */
type Earlier = Snapshot & { readonly changed: readonly string[] | null };

/**
 * Finds quoted identifiers that the repo had at a baseline and now has nowhere, whichever file held them.
 * It reads every file that changed, so it looks only from baselines whose changes are few enough to be listed.
 */
export class Vanished {
  private readonly baselines = new Set<Earlier>();
  private readonly pairs = new Map<Earlier, FilePair[]>();
  /** By baseline: the words that left a file, and that file. */
  private readonly left = new Map<Earlier, Map<string, string>>();
  private readonly asked = new Set<string>();
  private remaining = new Set<string>();

  constructor(
    private readonly now: Snapshot,
    private readonly repo: Repo,
    private readonly pace: Pace,
  ) {}

  ask(baseline: Earlier, identifiers: readonly string[]): void {
    for (const word of identifiers) this.asked.add(word);
    this.baselines.add(baseline);
  }

  /** Reads the changed files, and gives the blobs that must be loaded before `search`. */
  async read(): Promise<string[]> {
    for (const baseline of this.baselines) {
      const pairs: FilePair[] = [];
      this.pairs.set(baseline, pairs);
      await this.each(baseline.changed ?? NONE, (path) => pairs.push(pairOf(path, baseline, this.now)));
    }
    return [...this.pairs.values()].flatMap(blobsOf);
  }

  async search(): Promise<void> {
    for (const [baseline, pairs] of this.pairs) {
      const left = new Map<string, string>();
      this.left.set(baseline, left);
      await this.each(pairs, ({ path, before, after }) => {
        if (!before?.text) return;
        for (const word of changedWords(before, after).left) if (this.asked.has(word)) left.set(word, path);
      });
    }
    const hits = await findWords(
      this.repo.git,
      unique([...this.left.values()].flatMap((left) => [...left.keys()])),
    );
    this.remaining = new Set(hits.filter(({ path }) => this.repo.counts(path)).map(({ word }) => word));
  }

  touches(baseline: Earlier, identifiers: readonly string[]): readonly Touch[] {
    const left = this.left.get(baseline);
    if (!left?.size) return NONE;
    return identifiers.flatMap((word) => {
      const path = this.remaining.has(word) ? undefined : left.get(word);
      return path === undefined
        ? []
        : { impact: 'gone', path, names: [word], message: `${word} left ${path}, and the repo` };
    });
  }

  private each<T>(items: readonly T[], work: (item: T) => void): Promise<void> {
    return eachPaced(items, 'Comparing with git', this.pace, work);
  }
}
