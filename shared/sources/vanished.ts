import { getOrAdd, NONE, unique } from '../base/collections';
import { findWords } from '../git/contents';
import type { Repo } from '../git/repo';
import type { Snapshot } from './snapshot';
import type { Touch } from './touch';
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
  private readonly pairs = new Map<Earlier, FilePair[]>();
  /** By baseline: the words that left a file, and that file. */
  private readonly left = new Map<Earlier, Map<string, string>>();
  private readonly asked = new Set<string>();
  private remaining = new Set<string>();

  constructor(
    private readonly now: Snapshot,
    private readonly repo: Repo,
  ) {}

  ask(baseline: Earlier, identifiers: readonly string[]): void {
    for (const word of identifiers) this.asked.add(word);
    getOrAdd(this.pairs, baseline, () =>
      (baseline.changed ?? []).map((path) => pairOf(path, baseline, this.now)),
    );
  }

  get blobs(): string[] {
    return [...this.pairs.values()].flatMap(blobsOf);
  }

  /** Must run after `blobs` were loaded. */
  async search(pause: () => Promise<void> | undefined): Promise<void> {
    for (const [baseline, pairs] of this.pairs) {
      const left = new Map<string, string>();
      for (const { path, before, after } of pairs) {
        if (!before?.text) continue;
        for (const word of changedWords(before, after).left) if (this.asked.has(word)) left.set(word, path);
      }
      this.left.set(baseline, left);
      await pause();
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
}
