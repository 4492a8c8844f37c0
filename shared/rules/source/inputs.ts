import { getOrAdd, unique } from '../../base/collections';
import { eachPaced } from '../../base/pace';
import type { Pace } from '../../base/pace';
import { fingerprint, hashLines, splitLines } from '../../repo/code/fingerprint';
import { FolderChanges } from '../../repo/code/folder-changes';
import type { FolderQuestion } from '../../repo/code/folder-changes';
import type { Source } from '../../repo/code/locate';
import { loadSymlinks } from '../../repo/code/pointers';
import type { Snapshot, WorkTree } from '../../repo/code/snapshot';
import { isPart } from '../../repo/code/source-check';
import type { Comparison } from '../../repo/code/source-check';
import type { Version } from '../../repo/code/version';
import { isSparse } from '../../repo/git/checkout';
import { GitFailure, orFailure } from '../../repo/git/git';
import { failed } from '../../repo/git/obstacle';
import type { Obstacle } from '../../repo/git/obstacle';
import { isStored } from '../../repo/git/revision';
import type { NoteBaselines } from '../../references/note-baselines';
import type { RepoView } from '../../references/repo-view';
import type { ReadSubject } from '../../references/subject';

/** One entry of one note's `sources`. */
export interface Listing {
  readonly subject: ReadSubject;
  readonly source: Source;
}

/** A repo, or a vault that is in none, with what its sources are compared to. */
export interface SourcePlace {
  readonly workTree: WorkTree;
  readonly view: RepoView | null;
  readonly baselines: NoteBaselines | null;
  /** One change is being judged, whatever the notes' own baselines and pins are. */
  readonly isOneChange: boolean;
}

/** The text in which a range was pinned is looked for among this many of its file's newest versions. */
const MAX_VERSIONS_SEARCHED = 50;

/** Reads all that comparing some sources takes. When one question to git fails, the others are still asked. */
export class SourceInputs {
  /** The files in the state that is being judged. */
  after: Snapshot;
  /** The first failure of git, if there was one. */
  failure: Obstacle | null = null;
  private folders: FolderChanges | null = null;
  private readonly pinnedTexts = new Map<Listing, string>();

  private constructor(
    private readonly place: SourcePlace,
    private readonly pace: Pace,
  ) {
    this.after = place.workTree;
  }

  static async load(listings: readonly Listing[], place: SourcePlace, pace: Pace): Promise<SourceInputs> {
    const inputs = new SourceInputs(place, pace);
    const sources = unique(listings.map(({ source }) => source));
    await inputs.attempt(inputs.readDisk(sources));
    await inputs.attempt(inputs.readRevision(listings));
    await inputs.attempt(inputs.readFiles(listings));
    await inputs.attempt(inputs.readFolders(listings));
    await inputs.attempt(inputs.findPinnedTexts(listings));
    return inputs;
  }

  comparisonFor(listing: Listing): Comparison {
    const { subject, source } = listing;
    const question = this.folderQuestion(listing);
    return {
      pin: subject.note.fields.pins.get(source.typed),
      before: this.before(listing),
      after: this.after,
      ownPath: source.workTree.pathOf(subject.note),
      isSameFolder: question ? this.folders?.isSame(question) : undefined,
      pinnedText: this.pinnedTexts.get(listing),
    };
  }

  private async attempt(work: Promise<void>): Promise<void> {
    const outcome = await orFailure(work);
    if (outcome instanceof GitFailure) this.failure ??= failed(outcome);
  }

  /** Until `readRevision` has succeeded, there is nothing that a baseline could be compared with. */
  private before({ subject }: Listing): Snapshot | null {
    return this.folders && (this.place.baselines?.of(subject) ?? null);
  }

  private isFolder({ path, symbol, lines }: Source, snapshot: Snapshot): boolean {
    return symbol === null && lines === null && !snapshot.file(path);
  }

  /** Null for a source that is not a folder on both sides, and for one whose pin decides. */
  private folderQuestion(listing: Listing): FolderQuestion | null {
    const { subject, source } = listing;
    const before = this.before(listing);
    if (!before || !this.isFolder(source, before) || !this.isFolder(source, this.after)) return null;
    if (subject.note.fields.pins.has(source.typed) && !this.place.isOneChange) return null;
    return { pattern: source.pattern, before, ownPath: source.workTree.pathOf(subject.note) };
  }

  private async readDisk(sources: readonly Source[]): Promise<void> {
    const { workTree } = this.place;
    const { repo } = workTree;
    await eachPaced(sources, 'Reading sources', this.pace, ({ path }) => workTree.file(path));
    const patterns = sources.flatMap(({ path, pattern }) => (workTree.file(path) ? [] : pattern));
    if (patterns.length > 0 || (repo && isSparse(repo.checkout)))
      await workTree.loadFolders(patterns, this.pace);
  }

  private async readRevision(listings: readonly Listing[]): Promise<void> {
    const { workTree, view, baselines } = this.place;
    if (!view) return;
    if (view.revisionName.kind !== 'work-tree')
      this.after = workTree.tree((await view.present()).revision.files);
    const head = await view.repo.headTree();
    this.folders = new FolderChanges(
      workTree,
      workTree.tree(head),
      this.after,
      baselines?.changedPaths ?? [],
    );
    // A source that git does not track may be one that it ignores, which only the listing shows.
    if (listings.some(({ source }) => !head.has(source.path))) await workTree.loadListing();
  }

  /** Each version of a file is parsed once, for all the symbols that are wanted from it. */
  private async readFiles(listings: readonly Listing[]): Promise<void> {
    const { workTree, isOneChange } = this.place;
    const wanted = new Map<Version, Set<Source>>();
    await eachPaced(listings, 'Comparing with git', this.pace, (listing) => {
      const { subject, source } = listing;
      const isPinEnough = subject.note.fields.pins.has(source.typed) && !isOneChange;
      const [now, then] = [this.after, this.before(listing)].map((snapshot) => snapshot?.file(source.path));
      if (now) getOrAdd(wanted, now, () => new Set()).add(source);
      if (!then || (isPinEnough && !isPart(source))) return;
      const sources = getOrAdd(wanted, then, () => new Set());
      if (!isPinEnough || source.lines) sources.add(source);
    });
    const hashSymbols = (version: Version): void => {
      for (const { symbol, outliner } of wanted.get(version) ?? [])
        if (symbol !== null && outliner) version.symbolHash(outliner, symbol);
    };
    const onDisk = [...wanted.keys()].filter(({ blobId }) => blobId === null);
    await eachPaced(onDisk, 'Reading sources', this.pace, hashSymbols);
    await workTree.loadHashes(wanted.keys(), hashSymbols);
    // Following a range takes the whole text, so these blobs are kept.
    const withRanges = [...wanted].filter(([, sources]) => [...sources].some(({ lines }) => lines));
    await workTree.repo?.blobs.load(withRanges.flatMap(([{ blobId }]) => blobId ?? []));
    for (const listing of listings.filter(({ source }) => source.symlinks.length > 0))
      await loadSymlinks(listing.source, [this.after, this.before(listing) ?? this.after]);
  }

  private async readFolders(listings: readonly Listing[]): Promise<void> {
    const { workTree, isOneChange } = this.place;
    const fileLists = new Map<readonly string[], Snapshot>();
    await eachPaced(listings, 'Reading sources', this.pace, (listing) => {
      const { source } = listing;
      const before = this.before(listing);
      // A folder is hashed whole as it was only when one change is judged, or when a file has taken its place.
      for (const snapshot of [this.after, isOneChange || this.after.file(source.path) ? before : null])
        if (snapshot && this.isFolder(source, snapshot))
          fileLists.set(snapshot.files(source.pattern), snapshot);
    });
    await workTree.loadHashes(
      [...fileLists].flatMap(([paths, snapshot]) => paths.map((path) => snapshot.file(path))),
    );
    await this.pace('Reading sources', 0, 0);
    await this.folders?.load(listings.flatMap((listing) => this.folderQuestion(listing) ?? []));
  }

  /** A range may have been pinned before its file was committed. Its line numbers then refer to a later version. */
  private async findPinnedTexts(listings: readonly Listing[]): Promise<void> {
    const { workTree, view, isOneChange } = this.place;
    if (!view || isOneChange) return;
    await this.pace('Reading sources', 0, 0);
    const displaced = listings.flatMap((listing) => {
      const { subject, source } = listing;
      const { lines } = source;
      const pin = subject.note.fields.pins.get(source.typed);
      if (!lines || pin === undefined) return [];
      const isInPlace = (snapshot: Snapshot | null): boolean =>
        !!snapshot && fingerprint(source, snapshot, null) === pin;
      return isInPlace(this.after) || isInPlace(this.before(listing)) ? [] : { listing, lines, pin };
    });
    if (displaced.length === 0) return;
    const { log } = await view.past();
    const versionsOf = ({ source }: Listing): Version[] =>
      log
        .changesTo(source.path)
        .slice(0, MAX_VERSIONS_SEARCHED)
        .flatMap(({ after: id }) => (id && isStored(id) && workTree.blob(source.path, id)) || []);
    await view.repo.blobs.load(
      displaced.flatMap(({ listing }) => versionsOf(listing).flatMap(({ blobId }) => blobId ?? [])),
    );
    await eachPaced(displaced, 'Comparing with git', this.pace, ({ listing, lines, pin }) => {
      const text = versionsOf(listing).find(
        (one) => hashLines(splitLines(one.text ?? ''), lines) === pin,
      )?.text;
      if (text) this.pinnedTexts.set(listing, text);
    });
  }
}
