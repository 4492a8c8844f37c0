import { getOrAdd, unique } from '../../base/collections';
import type { Pattern, Snapshot, WorkTree } from './snapshot';
import { isSameContent } from './version';
import type { Version } from './version';

/** One note's question: is this folder as it was at my baseline? */
export interface FolderQuestion {
  readonly pattern: Pattern;
  readonly before: Snapshot;
  /** The note's own file, which does not count. */
  readonly ownPath: string | null;
}

/**
 * Tells whether folders have changed since their notes' baselines. Hashing a folder at each baseline would take
 * work for each note and each file. This looks only at the files that have changed at all, and stops at the first
 * one that differs.
 */
export class FolderChanges {
  private readonly byPattern = new Map<string, { suspects: string[]; present: Set<string> }>();

  /** `changedPaths` are the files that are not the same at HEAD and at all the baselines. */
  constructor(
    private readonly workTree: WorkTree,
    private readonly head: Snapshot,
    private readonly after: Snapshot,
    private readonly changedPaths: readonly string[],
  ) {}

  /** Loads what `isSame` will need for these questions. */
  async load(questions: readonly FolderQuestion[]): Promise<void> {
    const firstPairs = questions.map((question) => this.otherVersions(question).next().value ?? []);
    await this.workTree.loadHashes(firstPairs.flat());
    // Two blobs nearly always differ in content too. Where only their line ends do, the other files decide.
    const undecided = questions.filter((_question, index) => {
      const [before, after] = firstPairs[index] ?? [];
      return !!before && !!after && isSameContent(before, after);
    });
    const versions = new Set<Version | null>();
    for (const question of undecided)
      for (const [before] of this.otherVersions(question)) versions.add(before);
    await this.workTree.loadHashes(versions);
  }

  isSame(question: FolderQuestion): boolean {
    for (const [before, after] of this.otherVersions(question))
      if (!isSameContent(before, after)) return false;
    return true;
  }

  /** Yields both versions of each file of the folder that was another blob at the baseline. */
  private *otherVersions({
    pattern,
    before,
    ownPath,
  }: FolderQuestion): Generator<[Version | null, Version | null], undefined> {
    const { suspects, present } = getOrAdd(this.byPattern, pattern.key, () => this.findSuspects(pattern));
    for (const path of suspects) {
      const now = present.has(path) ? this.after.file(path) : null;
      const then = before.file(path);
      if (then !== now && path !== ownPath) yield [then, now];
    }
  }

  /** The files of a folder that some commit has changed since a baseline, or that are not as HEAD has them. */
  private findSuspects(pattern: Pattern): { suspects: string[]; present: Set<string> } {
    const { head, after } = this;
    const present = new Set(after.files(pattern));
    const uncommitted = unique([...present, ...head.files(pattern)]).filter(
      (path) => !present.has(path) || !isSameContent(after.file(path), head.file(path)),
    );
    return { suspects: unique([...this.changedPaths.filter(pattern.test), ...uncommitted]), present };
  }
}
