import { join } from 'node:path';
import { unique } from '../../base/collections';
import { isGlob } from '../../base/globs';
import { eachPaced } from '../../base/pace';
import type { Pace } from '../../base/pace';
import { isFolder } from '../../base/paths';
import { HASH_OF_NOTHING } from '../../repo/code/fingerprint';
import type { BadEntry, Source } from '../../repo/code/locate';
import type { Snapshot } from '../../repo/code/snapshot';
import { checkSource, isBad, isPart, whyAbsent } from '../../repo/code/source-check';
import type { Comparison, SourceCheck } from '../../repo/code/source-check';
import { isSameContent } from '../../repo/code/version';
import { isSparse, submodulesOf } from '../../repo/git/checkout';
import { GitFailure, orFailure } from '../../repo/git/git';
import { failed, lacksContent, NO_REPO, tooShallow } from '../../repo/git/obstacle';
import type { Obstacle } from '../../repo/git/obstacle';
import type { SourceResult } from '../../references/drift';
import { traceLostSources } from './lost';
import type { LostSource } from './lost';
import { SourceInputs } from './inputs';
import type { Listing, SourcePlace } from './inputs';

export type { Listing };

export interface SourceOutcome {
  readonly result: SourceResult | BadEntry;
  /** The source is a part of a file, and the file changed elsewhere. */
  readonly isNearChange: boolean;
  readonly obstacle: Obstacle | null;
}

const NO_HISTORY: Obstacle = {
  ...NO_REPO,
  cause: 'unpinned_source',
  message: 'a source has no pin, and no history to be compared with',
  hint: 'Pin it with obsx verify.',
};

/** Compares a source with its pin, or else with the baseline. What git ignores has no past to be compared with. */
function compareWithPast(source: Source, comparison: Comparison): SourceCheck | BadEntry {
  const { workTree, path, typed } = source;
  const check = checkSource(source, comparison);
  if (isBad(check) || check.status === 'same') return check;
  if (check.oldHash !== HASH_OF_NOTHING || !workTree.isIgnored(path)) return check;
  if (!workTree.file(path)) return { typed, fault: whyAbsent(source, workTree) };
  return check.isPinned ? check : { ...check, status: 'unchecked', oldHash: null };
}

/** Compares the two sides of one change. A source whose pin is of the new side was verified with the change in place. */
function compareSides(source: Source, comparison: Comparison): SourceCheck | BadEntry {
  const { pin, before, after, ownPath } = comparison;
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
  const lines = asPinned?.shiftedTo ?? source.lines;
  const check = checkSource({ ...source, lines }, { ...comparison, pin: undefined });
  return !isBad(check) && check.oldHash === HASH_OF_NOTHING && check.newHash === null
    ? { ...check, status: 'same' }
    : check;
}

function hasPointers({ symlinks, workTree: { repo }, pattern }: Source): boolean {
  return symlinks.length > 0 || (!!repo && submodulesOf(repo.checkout).some(pattern.test));
}

/** Whether an answer that git failed to give could have led to another result. */
function isInDoubt({ source, status, isPinned, oldHash, lookalike }: SourceCheck): boolean {
  const { workTree, path } = source;
  if (status === 'same') return hasPointers(source);
  if (status !== 'deleted') return !!lookalike || (!isPinned && [null, HASH_OF_NOTHING].includes(oldHash));
  // Only git's listing shows what a folder holds, and what a sparse checkout leaves out.
  const needsListing =
    isGlob(path) ||
    isFolder(join(workTree.root, path)) ||
    (!!workTree.repo && isSparse(workTree.repo.checkout));
  return needsListing && !workTree.isListed;
}

function messageOf(
  { source, status, pointer, lookalike }: SourceCheck,
  movedTo: string | null,
  after: Snapshot,
): string {
  const { typed, path, symbol, outliner, symlinks } = source;
  if (status === 'deleted') {
    if (movedTo !== null) return `${typed} moved to ${movedTo}`;
    return after.file(path) && symbol !== null ? `${symbol} is no longer in ${path}` : `${typed} is gone`;
  }
  if (status !== 'changed') return '';
  if (pointer !== undefined)
    return symlinks.includes(pointer)
      ? `${typed} changed: the symlink ${pointer} has another target`
      : `${typed} changed: the submodule ${pointer} is at another commit`;
  if (lookalike)
    return `${typed} changed; its old text stands at line ${lookalike.from}, which may be a copy`;
  return symbol !== null && !outliner
    ? `${path} changed (symbols are not read in its language, so the whole file counts)`
    : `${typed} changed`;
}

/** A source that was compared, before history is asked about those that are gone. */
interface Compared {
  readonly listing: Listing;
  readonly check: SourceCheck | BadEntry;
  readonly isNearChange: boolean;
  /** A failure of git that bears on this source. */
  readonly failure: Obstacle | null;
}

function compare(listing: Listing, inputs: SourceInputs, { baselines, isOneChange }: SourcePlace): Compared {
  const { source, subject } = listing;
  const comparison = inputs.comparisonFor(listing);
  const { before, after } = comparison;
  const check = (isOneChange ? compareSides : compareWithPast)(source, comparison);
  const wasVerifiedWithChange = isOneChange && !isBad(check) && check.isPinned;
  const isNearChange =
    !!before &&
    isPart(source) &&
    !wasVerifiedWithChange &&
    !isSameContent(before.file(source.path), after.file(source.path)) &&
    !source.workTree.repo?.roles.isGenerated(source.path);
  const noBaseline = baselines?.obstacleFor(subject) ?? null;
  // A pin stands in for the history that a shallow clone lacks, so that is no failure.
  const failure = inputs.failure ?? (noBaseline?.code === 'shallow_clone' ? null : noBaseline);
  const isUnchecked =
    !isBad(check) && (failure ? isInDoubt(check) : !!check.lookalike && !!source.workTree.repo?.isShallow);
  return { listing, check: isUnchecked ? { ...check, status: 'unchecked' } : check, isNearChange, failure };
}

function whyUnchecked({ listing: { subject, source }, failure }: Compared, place: SourcePlace): Obstacle {
  const { workTree, baselines } = place;
  if (workTree.isIgnored(source.path)) return NO_HISTORY;
  if (failure) return failure;
  if (workTree.repo && baselines?.of(subject))
    return workTree.repo.isShallow ? tooShallow(workTree.repo) : lacksContent(workTree.repo);
  return baselines?.obstacleFor(subject) ?? subject.obstacle ?? NO_HISTORY;
}

function isLost(check: SourceCheck | BadEntry, after: Snapshot): boolean {
  return !isBad(check) && check.status === 'deleted' && !after.file(check.source.path);
}

function outcomeOf(
  compared: Compared,
  history: ReadonlyMap<Source, LostSource> | GitFailure,
  after: Snapshot,
  place: SourcePlace,
): SourceOutcome {
  const { listing, check, isNearChange } = compared;
  if (isBad(check)) return { result: check, isNearChange, obstacle: null };
  const { workTree, baselines } = place;
  const { repo } = workTree;
  const { typed, path, symbol, isLink } = listing.source;
  const baseline = baselines?.of(listing.subject);
  let { status } = check;
  let obstacle = status === 'unchecked' ? whyUnchecked(compared, place) : null;
  let movedTo: string | null = null;

  if (isLost(check, after)) {
    const lost = history instanceof GitFailure ? undefined : history.get(listing.source);
    // Without history it is not known whether the source moved, so `verify` must not drop it.
    obstacle = history instanceof GitFailure ? failed(history) : null;
    movedTo = lost?.movedTo ?? null;
    const wasThere = check.oldHash === null ? !!baseline : check.oldHash !== HASH_OF_NOTHING;
    if (!wasThere && !lost?.hasExisted) {
      obstacle ??= repo?.isShallow ? tooShallow(repo) : null;
      if (!obstacle)
        return { result: { typed, fault: whyAbsent(listing.source, after) }, isNearChange: false, obstacle };
      status = 'unchecked';
    }
  }
  const { isPinned, oldHash, newHash, shiftedTo, textBefore } = check;
  const result: SourceResult = {
    typed,
    root: workTree.root,
    path,
    symbol,
    isPart: isPart(listing.source),
    isInVault: isLink || (repo?.roles.isVaultFile(path) ?? true),
    hasHistory: !!repo && !(status === 'unchecked' && workTree.isIgnored(path)),
    baseline: baseline ? { sha: baseline.sha } : null,
    status,
    isPinned,
    oldHash,
    newHash,
    shiftedTo,
    textBefore,
    movedTo,
    message: messageOf({ ...check, status }, movedTo, after),
  };
  return { result, isNearChange, obstacle };
}

/** A source holds while it matches its pin, or, if it has none, what it was at the note's baseline. */
export async function checkSources(
  listings: readonly Listing[],
  place: SourcePlace,
  pace: Pace,
): Promise<Map<Listing, SourceOutcome>> {
  const inputs = await SourceInputs.load(listings, place, pace);
  const all: Compared[] = [];
  await eachPaced(listings, 'Comparing sources', pace, (listing) =>
    all.push(compare(listing, inputs, place)),
  );
  const lost = all.flatMap(({ listing, check }) => (isLost(check, inputs.after) ? listing.source : []));
  const history = await orFailure(traceLostSources(place.view, unique(lost)));
  const outcomes = new Map<Listing, SourceOutcome>();
  await eachPaced(all, 'Comparing sources', pace, (compared) =>
    outcomes.set(compared.listing, outcomeOf(compared, history, inputs.after, place)),
  );
  return outcomes;
}
