import { join } from 'node:path';
import { unique } from '../../base/collections';
import { globBase, isGlob } from '../../base/globs';
import { eachPaced } from '../../base/pace';
import type { Pace } from '../../base/pace';
import { isFolder } from '../../base/paths';
import { filesOf, HASH_OF_NOTHING } from '../../code/fingerprint';
import type { BadEntry, Source } from '../../code/locate';
import type { Snapshot, WorkTree } from '../../code/snapshot';
import { checkSource, isBad, isPart, whyAbsent } from '../../code/source-check';
import type { SourceCheck } from '../../code/source-check';
import { isSameContent } from '../../code/version';
import { isSparse } from '../../git/checkout';
import { GitFailure, orFailure } from '../../git/git';
import { failed, lacksContent, NO_REPO } from '../../git/obstacle';
import type { Obstacle } from '../../git/obstacle';
import type { SourceResult } from '../drift';
import { followMoves } from '../moves';
import type { NoteBaselines } from '../note-baselines';
import type { RepoView } from '../repo-view';
import type { ReadSubject } from '../subject';

/** One entry of one note's `sources`. */
export interface Listing {
  readonly subject: ReadSubject;
  readonly source: Source;
}

export interface SourceOutcome {
  readonly result: SourceResult | BadEntry;
  /** The source is a part of a file, and the file changed elsewhere. */
  readonly isNearChange: boolean;
  readonly obstacle: Obstacle | null;
}

/** A repo, or a vault that is in none, with what its sources are compared to. */
export interface SourcePlace {
  readonly workTree: WorkTree;
  readonly view: RepoView | null;
  readonly baselines: NoteBaselines | null;
  /** One change is being judged, whatever the notes' own baselines and pins are. */
  readonly isOneChange: boolean;
}

const NO_HISTORY: Obstacle = {
  ...NO_REPO,
  cause: 'unpinned_source',
  message: 'a source has no pin, and no history to be compared with',
  hint: 'Pin it with obsx verify.',
};

/** Reads all that comparing these sources will take, and gives the files as they are now. */
async function prepare(
  listings: readonly Listing[],
  { workTree, view, baselines }: SourcePlace,
  pace: Pace,
): Promise<Snapshot> {
  const { repo } = workTree;
  const sources = unique(listings.map(({ source }) => source));
  const missing: Source[] = [];
  await eachPaced(
    sources,
    'Reading sources',
    pace,
    (source) => void (workTree.file(source.path) ?? missing.push(source)),
  );
  if (missing.length > 0 || (repo && isSparse(repo.checkout)))
    await workTree.readAhead(
      missing.map(({ pattern }) => pattern),
      pace,
    );
  if (!repo || !view) return workTree;
  const after =
    view.revisionName.kind === 'work-tree' ? workTree : workTree.tree((await view.present()).revision.files);
  // A source that git does not track may be one that it ignores.
  const tracked = await repo.headTree();
  if (sources.some(({ path }) => !tracked.has(path))) await workTree.loadListing();
  const blobs = new Set<string>();
  await eachPaced(listings, 'Comparing with git', pace, ({ subject, source }) => {
    for (const snapshot of [after, baselines?.of(subject)]) {
      for (const path of snapshot ? filesOf(source, snapshot, null) : [])
        blobs.add(snapshot?.file(path)?.blobId ?? '');
    }
  });
  blobs.delete('');
  await repo.blobs.load(blobs);
  return after;
}

/** Compares a source with its pin, or else with the baseline. */
function compare(
  { subject: { note }, source }: Listing,
  before: Snapshot | null,
  after: Snapshot,
): SourceCheck | BadEntry {
  const { workTree, path, typed } = source;
  const pin = note.fields.pins.get(typed);
  const check = checkSource(source, { pin, before, after, ownPath: workTree.pathOf(note) });
  if (isBad(check) || check.status === 'same') return check;
  if (check.oldHash === HASH_OF_NOTHING && workTree.isIgnored(path)) {
    if (!workTree.file(path)) return { typed, fault: whyAbsent(source, workTree) };
    if (pin === undefined) return { ...check, status: 'unchecked', oldHash: null };
  }
  const isUnlisted =
    !workTree.isListed && !workTree.file(path) && (isGlob(path) || isFolder(join(workTree.root, path)));
  return check.status === 'deleted' && after === workTree && isUnlisted
    ? { ...check, status: 'unchecked' }
    : check;
}

/** Compares the two sides of one change. A source whose pin is of the new side was verified with the change in place. */
function compareSides(
  { subject: { note }, source }: Listing,
  before: Snapshot | null,
  after: Snapshot,
): SourceCheck | BadEntry {
  const [pin, ownPath] = [note.fields.pins.get(source.typed), source.workTree.pathOf(note)];
  const matchWithPin = (snapshot: Snapshot | null): SourceCheck | null => {
    const check =
      pin === undefined || !snapshot
        ? null
        : checkSource(source, { pin, before: null, after: snapshot, ownPath });
    return check && !isBad(check) && check.status === 'same' ? check : null;
  };
  const asPinned = matchWithPin(before);
  const verified = asPinned ? null : matchWithPin(after);
  if (verified) return verified;
  const check = checkSource(
    { ...source, lines: asPinned?.shiftedTo ?? source.lines },
    { pin: undefined, before, after, ownPath },
  );
  return !isBad(check) && check.oldHash === HASH_OF_NOTHING && check.newHash === null
    ? { ...check, status: 'same' }
    : check;
}

function messageOf(
  { source, status, oldHash, isPinned }: SourceCheck,
  movedTo: string | null,
  after: Snapshot,
): string {
  const { typed, path, symbol, outliner } = source;
  if (status === 'changed')
    return symbol !== null && !outliner
      ? `${path} changed (symbols are not read in its language, so the whole file counts)`
      : `${typed} changed`;
  if (status !== 'deleted') return '';
  if (movedTo !== null) return `${typed} moved to ${movedTo}`;
  if (!isPinned && oldHash === HASH_OF_NOTHING) return `${typed} matches no file`;
  return after.file(path) && symbol !== null ? `${symbol} is no longer in ${path}` : `${typed} is gone`;
}

/** Where each source went whose file is gone. A glob goes where its folder went. */
async function findMoves(view: RepoView, paths: readonly string[]): Promise<Map<string, string>> {
  if (paths.length === 0) return new Map();
  const past = await view.past();
  const placeOf = (path: string): string => (isGlob(path) && !past.former.has(path) ? globBase(path) : path);
  const moves = await followMoves(past, paths.map(placeOf));
  return new Map(
    paths.flatMap((path) => {
      const move = moves.get(placeOf(path));
      return move?.isCertain ? [[path, move.to + path.slice(placeOf(path).length)]] : [];
    }),
  );
}

function obstacleFor(
  { subject, source }: Listing,
  { workTree, baselines }: SourcePlace,
  failure: Obstacle | null,
): Obstacle {
  if (workTree.isIgnored(source.path)) return NO_HISTORY;
  if (!failure && workTree.repo && baselines?.of(subject)) return lacksContent(workTree.repo);
  return failure ?? baselines?.obstacleFor(subject) ?? subject.obstacle ?? NO_HISTORY;
}

/** A source holds while it matches its pin, or, if it has none, what it was at the note's baseline. */
export async function checkSources(
  listings: readonly Listing[],
  place: SourcePlace,
  pace: Pace,
): Promise<Map<Listing, SourceOutcome>> {
  const { workTree, view, baselines, isOneChange } = place;
  const prepared = await orFailure(prepare(listings, place, pace));
  let failure = prepared instanceof GitFailure ? failed(prepared) : null;
  const after = prepared instanceof GitFailure ? workTree : prepared;
  const checks = new Map<Listing, { check: SourceCheck | BadEntry; isNearChange: boolean }>();
  await eachPaced(listings, 'Comparing sources', pace, (listing) => {
    const before = failure ? null : (baselines?.of(listing.subject) ?? null);
    const check = (isOneChange ? compareSides : compare)(listing, before, after);
    const { source } = listing;
    const wasVerifiedWithChange = isOneChange && !isBad(check) && check.isPinned;
    const isNearChange =
      !!before &&
      isPart(source) &&
      !wasVerifiedWithChange &&
      !isSameContent(before.file(source.path), after.file(source.path));
    checks.set(listing, {
      check,
      isNearChange: isNearChange && !workTree.repo?.roles.isGenerated(source.path),
    });
  });

  const lost = [...checks].flatMap(([{ source }, { check }]) =>
    !isBad(check) && check.status === 'deleted' && !after.file(source.path) ? source.path : [],
  );
  const moves = view ? await orFailure(findMoves(view, unique(lost))) : new Map<string, string>();
  if (moves instanceof GitFailure) failure ??= failed(moves);
  const outcomes = new Map<Listing, SourceOutcome>();
  await eachPaced([...checks], 'Comparing sources', pace, ([listing, { check, isNearChange }]) => {
    if (isBad(check)) return void outcomes.set(listing, { result: check, isNearChange, obstacle: null });
    const { source, ...comparison } = check;
    const { typed, path, symbol, isLink } = source;
    const movedTo = (check.status === 'deleted' && !(moves instanceof GitFailure) && moves.get(path)) || null;
    const baseline = failure ? null : baselines?.of(listing.subject);
    const result: SourceResult = {
      typed,
      root: workTree.root,
      path,
      symbol,
      isPart: isPart(source),
      isInVault: isLink || (workTree.repo?.roles.isVaultFile(path) ?? true),
      hasHistory: !!workTree.repo && !(check.status === 'unchecked' && workTree.isIgnored(path)),
      baseline: baseline ? { sha: baseline.sha } : null,
      ...comparison,
      movedTo,
      message: messageOf(check, movedTo, after),
    };
    outcomes.set(listing, {
      result,
      isNearChange,
      obstacle: check.status === 'unchecked' ? obstacleFor(listing, place, failure) : null,
    });
  });
  return outcomes;
}
