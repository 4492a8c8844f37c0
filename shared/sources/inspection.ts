import { join } from 'node:path';
import { NONE, unique } from '../base/collections';
import { isGlob } from '../base/globs';
import { isFolder, statOf } from '../base/paths';
import type { Position } from '../git/history';
import { NO_REPO, tooShallow } from '../git/obstacle';
import type { Obstacle } from '../git/obstacle';
import type { Repo } from '../git/repo';
import type { Note } from '../notes/note';
import { checkSource, isBad, isPart } from './check';
import type { SourceCheck } from './check';
import { NOTHING_CITED } from './cited';
import type { Cited } from './cited';
import type { BadEntry, Locator, Source } from './locate';
import { isSurelyPath, mentionsOf } from './mentions';
import type { Mentions } from './mentions';
import type { Anchor, Baseline, Past } from './past';
import type { Home } from './snapshot';
import type { Impact, Touch } from './touch';
import {
  blobsOf,
  fileTouches,
  goneTouch,
  nearbyTouch,
  pairOf,
  pairsOfSource,
  ranked,
  sourceTouch,
} from './touches';
import type { FilePair, GonePath } from './touches';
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

export interface Drift {
  /** In its own repo. */
  readonly baseline: string | null;
  /** How it was compared, in each place where git could say. */
  readonly views: ReadonlyMap<Home, View>;
  /** Set when the baseline's content no longer matches HEAD's. */
  readonly moved: Position | null;
  readonly sources: readonly SourceCheck[];
  readonly badEntries: readonly BadEntry[];
  readonly cited: Cited;
  /** `cited.gone`, with where each went. */
  readonly gone: readonly GonePath[];
  readonly touches: readonly Touch[];
  readonly impact: Impact;
  /** What kept a check that the verdict depends on from being made. */
  readonly obstacle: Obstacle | null;
}

const NO_HISTORY: Obstacle = {
  ...NO_REPO,
  message: 'a source has no pin, and no history to be compared with',
  hint: 'Pin it with obsx creation verify.',
};

export interface View {
  readonly past: Past;
  readonly baseline: Baseline | null;
  readonly vanished: Vanished;
  readonly pairs: readonly FilePair[];
}

/** One note's way through `driftOf`. */
export class Inspection {
  private readonly home: Home | null;
  private readonly mentions: Mentions;
  private readonly sources: Source[] = [];
  private readonly badEntries: BadEntry[] = [];
  private readonly views = new Map<Home, View>();
  private lacksRepo = false;
  private cited = NOTHING_CITED;

  constructor(
    private readonly subject: Subject,
    private readonly locator: Locator,
  ) {
    const { note, repo, hasCommit } = subject;
    this.mentions = mentionsOf(note);
    const { paths, identifiers } = this.mentions;
    this.home = repo && (hasCommit || paths.length > 0 || identifiers.length > 0) ? locator.home(repo) : null;
  }

  async locateSources(): Promise<void> {
    const { note, repo } = this.subject;
    for (const typed of note.fields.sources) {
      const source = await this.locator.locate(typed, repo, note.path);
      if (!source) this.lacksRepo = true;
      else if (isBad(source)) this.badEntries.push(source);
      else this.sources.push(source);
    }
  }

  get homes(): Home[] {
    return unique([this.home, ...this.sources.map(({ home }) => home)]).filter((home) => home !== null);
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
    const [anchor] = this.anchorsIn(home);
    const baseline = anchor === undefined ? null : past.baseline(anchor);
    if (baseline && home === this.home) {
      if (this.mentions.paths.length > 0) this.cited = past.citations.resolve(this.mentions.paths, baseline);
      if (this.mentions.identifiers.length > 0) vanished.ask(baseline, this.mentions.identifiers);
    }
    const pairs = baseline ? this.pairsIn(home, baseline) : NONE;
    this.views.set(home, { past, baseline, vanished, pairs });
    return blobsOf(pairs);
  }

  conclude(obstacles: ReadonlyMap<Home, Obstacle | null>): Drift {
    for (const [home, obstacle] of obstacles) if (obstacle) this.views.delete(home);
    const checked = this.sources.map((source) => this.check(source));
    const sources = checked.filter((check): check is SourceCheck => !isBad(check));
    const view = this.home ? this.views.get(this.home) : undefined;
    const gone = view ? this.cited.gone.map((path) => ({ path, movedTo: view.past.movedTo(path) })) : NONE;
    const touches = ranked([
      ...sources.map(sourceTouch).filter((touch) => touch !== null),
      ...gone.map(goneTouch),
      ...this.changes(sources, view),
    ]);
    const badEntries = [...this.badEntries, ...checked.filter(isBad)];
    const obstacle = this.obstacle(sources, obstacles);
    const { repo } = this.subject;
    const baseline = view?.baseline;
    const isMatch = baseline?.changed?.every((path) => path === this.home?.pathOf(this.subject.note));
    const isUnclear = obstacle !== null || badEntries.length > 0 || !this.isAllSeen(baseline, !!isMatch);
    return {
      baseline: (repo && this.views.get(this.locator.home(repo))?.baseline?.sha) ?? null,
      views: this.views,
      moved: baseline && !isMatch ? baseline.position : null,
      sources,
      badEntries,
      cited: this.cited,
      gone,
      touches,
      impact: touches[0]?.impact ?? (isUnclear ? 'unclear' : 'none'),
      obstacle,
    };
  }

  /** `none` is a promise that it names something, and that all of it was looked at. */
  private isAllSeen(baseline: Baseline | null | undefined, isMatch: boolean): boolean {
    const { paths, identifiers } = this.mentions;
    if (!baseline) return this.sources.length > 0 && !paths.some(isSurelyPath);
    const namesFile = this.sources.length + this.cited.files.length + this.cited.folders.length > 0;
    return namesFile || (identifiers.length > 0 && isMatch);
  }

  private pairsIn(home: Home, baseline: Baseline): FilePair[] {
    const ownPath = home.pathOf(this.subject.note);
    const pairs = home === this.home ? this.cited.files.map((path) => pairOf(path, baseline, home)) : [];
    for (const source of this.sourcesIn(home)) {
      for (const pair of pairsOfSource(source, baseline, home, ownPath)) pairs.push(pair);
    }
    return pairs.filter(({ path }) => path !== ownPath && !home.repo?.roles.isGenerated(path));
  }

  private check(source: Source): SourceCheck | BadEntry {
    const { home, path, typed } = source;
    const view = this.views.get(home);
    const pin = this.subject.note.fields.pins.get(typed);
    const check = checkSource(source, {
      pin,
      before: view?.baseline ?? null,
      after: home,
      ownPath: home.pathOf(this.subject.note),
    });
    if (isBad(check) || check.status !== 'deleted' || home.file(path)) return check;
    if (!home.isListed && (isGlob(path) || isFolder(join(home.root, path))))
      return { ...check, status: 'unchecked' };
    return { ...check, movedTo: view?.past.movedTo(path) ?? null };
  }

  private changes(checks: readonly SourceCheck[], view: View | undefined): Touch[] {
    const { identifiers } = this.mentions;
    // A pin can be newer than the baseline, when work was verified before it was committed.
    const pinned = checks.filter(
      ({ source, status, isPinned }) => isPinned && status === 'same' && !isPart(source),
    );
    const pairs: FilePair[] = [];
    for (const [home, { pairs: all }] of this.views) {
      for (const pair of all) {
        const isVouched = pinned.some(
          ({ source }) =>
            source.home === home && (source.path === pair.path || source.pattern.test(pair.path)),
        );
        pairs.push(isVouched ? { ...pair, before: pair.after } : pair);
      }
    }
    const touches = fileTouches(pairs, new Set(identifiers));
    const baseline = view?.baseline;
    if (!baseline) return touches;
    const folders = this.cited.folders.filter((folder) => baseline.hasChangeIn(folder));
    return [
      ...touches,
      ...view.vanished.touches(baseline, identifiers),
      ...folders.map((folder) => nearbyTouch(`${folder}/`)),
    ];
  }

  private obstacle(
    checks: readonly SourceCheck[],
    obstacles: ReadonlyMap<Home, Obstacle | null>,
  ): Obstacle | null {
    const { subject } = this;
    const why = (home: Home): Obstacle | null => {
      const isCut = this.views.get(home)?.baseline === null && this.anchorsIn(home).length > 0;
      return obstacles.get(home) ?? (home.repo && isCut ? tooShallow(home.repo) : subject.obstacle);
    };
    if (this.lacksRepo) return subject.obstacle ?? NO_REPO;
    const unchecked = checks.find(({ status }) => status === 'unchecked');
    if (unchecked) return why(unchecked.source.home) ?? NO_HISTORY;
    if (this.home && this.views.get(this.home)?.baseline) return null;
    if (this.home && subject.hasCommit) return why(this.home);
    // Without history, a mentioned file that is on disk is still known not to be gone.
    const places = [this.locator.home(null), this.home];
    const isInDoubt = (path: string): boolean =>
      isSurelyPath(path) && !places.some((home) => home && statOf(join(home.root, path)));
    const cause = this.home ? why(this.home) : subject.obstacle;
    return cause && this.mentions.paths.some(isInDoubt) ? cause : null;
  }
}
