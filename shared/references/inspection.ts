import { NONE } from '../base/collections';
import type { Obstacle } from '../git/obstacle';
import type { Repo } from '../git/repo';
import type { Note } from '../notes/note';
import { isBad } from '../code/source-check';
import { NOTHING_CITED } from './cited';
import type { BadEntry, Locator, Source } from '../code/locate';
import { mentionsOf } from './mentions';
import type { Mentions } from './mentions';
import type { Anchor, Baseline, Past } from './past';
import type { WorkTree } from '../code/snapshot';
import { blobsOf, pairOf, pairsOfSource } from './touches';
import type { FilePair } from './touches';
import type { Vanished } from './vanished';

/** A note, and where and when to hold it against. */
export interface Subject {
  readonly note: Note;
  readonly repo: Repo | null;
  /** Its baseline in its own repo, and its time for sources elsewhere; null where not known. */
  readonly anchor: Anchor | null;
  readonly time: number | null;
  /** Whether the anchor is its `source_commit`, which is compared with HEAD even if it names nothing. */
  readonly hasCommit: boolean;
  /** Why it has no repo or no anchor, if that is git's doing. */
  readonly obstacle: Obstacle | null;
}

export interface View {
  readonly past: Past;
  readonly baseline: Baseline | null;
  readonly vanished: Vanished;
  readonly pairs: readonly FilePair[];
}

/** What one note names, and what is gathered about it on its way through `driftOf`. */
export class Inspection {
  readonly workTree: WorkTree | null;
  readonly mentions: Mentions;
  readonly sources: Source[] = [];
  readonly badEntries: BadEntry[] = [];
  readonly views = new Map<WorkTree, View>();
  lacksRepo = false;
  cited = NOTHING_CITED;

  constructor(
    readonly subject: Subject,
    readonly locator: Locator,
  ) {
    const { note, repo, hasCommit } = subject;
    this.mentions = mentionsOf(note);
    const { paths, identifiers } = this.mentions;
    this.workTree =
      repo && (hasCommit || paths.length > 0 || identifiers.length > 0) ? locator.workTree(repo) : null;
  }

  async locateSources(): Promise<void> {
    const { note, repo, obstacle } = this.subject;
    for (const typed of note.fields.sources) {
      // With no repo named or missed, a pin was taken in the vault.
      const wasInVault = obstacle === null && note.fields.pins.has(typed);
      const source =
        (await this.locator.locate(typed, repo, note.path)) ??
        (wasInVault ? await this.locator.formerVaultFile(typed) : null);
      if (!source) this.lacksRepo = true;
      else if (isBad(source)) this.badEntries.push(source);
      else this.sources.push(source);
    }
  }

  get workTrees(): WorkTree[] {
    const workTrees = this.workTree ? [this.workTree] : [];
    for (const { workTree } of this.sources) if (!workTrees.includes(workTree)) workTrees.push(workTree);
    return workTrees;
  }

  sourcesIn(workTree: WorkTree): readonly Source[] {
    return this.sources.filter((source) => source.workTree === workTree);
  }

  mentionsIn(workTree: WorkTree): readonly string[] {
    return workTree === this.workTree ? this.mentions.paths : NONE;
  }

  goneIn(workTree: WorkTree): readonly string[] {
    return workTree === this.workTree ? this.cited.gone : NONE;
  }

  anchorsIn(workTree: WorkTree): readonly Anchor[] {
    const anchor = workTree.repo === this.subject.repo ? this.subject.anchor : this.subject.time;
    return anchor === null ? NONE : [anchor];
  }

  /** Finds its baseline in a home, and returns the blobs that comparing with it will take. */
  compare(workTree: WorkTree, past: Past, vanished: Vanished): string[] {
    const anchor = this.anchorsIn(workTree)[0];
    const baseline = anchor === undefined ? null : past.baseline(anchor);
    if (baseline && workTree === this.workTree) {
      if (this.mentions.paths.length > 0) this.cited = past.citations.resolve(this.mentions.paths, baseline);
      if (this.mentions.identifiers.length > 0) vanished.ask(baseline, this.mentions.identifiers);
    }
    const pairs = baseline ? this.pairsIn(workTree, baseline) : NONE;
    this.views.set(workTree, { past, baseline, vanished, pairs });
    return blobsOf(pairs);
  }

  private pairsIn(workTree: WorkTree, baseline: Baseline): FilePair[] {
    const ownPath = workTree.pathOf(this.subject.note);
    const pairs =
      workTree === this.workTree ? this.cited.files.map((path) => pairOf(path, baseline, workTree)) : [];
    for (const source of this.sourcesIn(workTree)) {
      for (const pair of pairsOfSource(source, baseline, workTree, ownPath)) pairs.push(pair);
    }
    const counts = ({ path }: FilePair): boolean =>
      path !== ownPath && !workTree.repo?.roles.isGenerated(path);
    // A filtered list keeps spare room, which adds up over many notes.
    return pairs.filter(counts).slice();
  }
}
