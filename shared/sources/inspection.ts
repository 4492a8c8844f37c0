import { NONE } from '../base/collections';
import type { Obstacle } from '../git/obstacle';
import type { Repo } from '../git/repo';
import type { Note } from '../notes/note';
import { isBad } from './check';
import { NOTHING_CITED } from './cited';
import type { BadEntry, Locator, Source } from './locate';
import { mentionsOf } from './mentions';
import type { Mentions } from './mentions';
import type { Anchor, Baseline, Past } from './past';
import type { Home } from './snapshot';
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
  readonly home: Home | null;
  readonly mentions: Mentions;
  readonly sources: Source[] = [];
  readonly badEntries: BadEntry[] = [];
  readonly views = new Map<Home, View>();
  lacksRepo = false;
  cited = NOTHING_CITED;

  constructor(
    readonly subject: Subject,
    readonly locator: Locator,
  ) {
    const { note, repo, hasCommit } = subject;
    this.mentions = mentionsOf(note);
    const { paths, identifiers } = this.mentions;
    this.home = repo && (hasCommit || paths.length > 0 || identifiers.length > 0) ? locator.home(repo) : null;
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

  get homes(): Home[] {
    const homes = this.home ? [this.home] : [];
    for (const { home } of this.sources) if (!homes.includes(home)) homes.push(home);
    return homes;
  }

  sourcesIn(home: Home): readonly Source[] {
    return this.sources.filter((source) => source.home === home);
  }

  mentionsIn(home: Home): readonly string[] {
    return home === this.home ? this.mentions.paths : NONE;
  }

  goneIn(home: Home): readonly string[] {
    return home === this.home ? this.cited.gone : NONE;
  }

  anchorsIn(home: Home): readonly Anchor[] {
    const anchor = home.repo === this.subject.repo ? this.subject.anchor : this.subject.time;
    return anchor === null ? NONE : [anchor];
  }

  /** Finds its baseline in a home, and returns the blobs that comparing with it will take. */
  compare(home: Home, past: Past, vanished: Vanished): string[] {
    const anchor = this.anchorsIn(home)[0];
    const baseline = anchor === undefined ? null : past.baseline(anchor);
    if (baseline && home === this.home) {
      if (this.mentions.paths.length > 0) this.cited = past.citations.resolve(this.mentions.paths, baseline);
      if (this.mentions.identifiers.length > 0) vanished.ask(baseline, this.mentions.identifiers);
    }
    const pairs = baseline ? this.pairsIn(home, baseline) : NONE;
    this.views.set(home, { past, baseline, vanished, pairs });
    return blobsOf(pairs);
  }

  private pairsIn(home: Home, baseline: Baseline): FilePair[] {
    const ownPath = home.pathOf(this.subject.note);
    const pairs = home === this.home ? this.cited.files.map((path) => pairOf(path, baseline, home)) : [];
    for (const source of this.sourcesIn(home)) {
      for (const pair of pairsOfSource(source, baseline, home, ownPath)) pairs.push(pair);
    }
    const counts = ({ path }: FilePair): boolean => path !== ownPath && !home.repo?.roles.isGenerated(path);
    // A filtered list keeps spare room, which adds up over many notes.
    return pairs.filter(counts).slice();
  }
}
