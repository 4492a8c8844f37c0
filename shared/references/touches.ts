import { NONE } from '../base/collections';
import { someOf } from '../base/text';
import { isPart } from '../code/source-check';
import type { SourceCheck } from '../code/source-check';
import { filesOf, HASH_OF_NOTHING } from '../code/fingerprint';
import type { Source } from '../code/locate';
import type { Snapshot } from '../code/snapshot';
import { IMPACTS } from '../rules/impact';
import type { Touch } from '../rules/impact';
import { isSameContent } from '../code/version';
import type { Version } from '../code/version';
import { changedWords, holdsWord } from './words';

/** One file that a note names, at its baseline and now. */
export interface FilePair {
  readonly path: string;
  readonly before: Version | null;
  readonly after: Version | null;
  /** Named itself, and not only as part of a folder or a glob. */
  readonly isNamed: boolean;
}

export interface GonePath {
  readonly path: string;
  readonly movedTo: string | null;
}

export function pairOf(path: string, before: Snapshot, after: Snapshot, isNamed = true): FilePair {
  return { path, after: after.file(path), before: before.file(path), isNamed };
}

export function pairsOfSource(
  source: Source,
  before: Snapshot,
  after: Snapshot,
  ownPath: string | null,
): FilePair[] {
  const pair = pairOf(source.path, before, after);
  if (pair.before && pair.after) return [pair];
  const paths = new Set([...filesOf(source, after, ownPath), ...filesOf(source, before, ownPath)]);
  return [...paths].map((path) => pairOf(path, before, after, path === source.path));
}

/** The blobs that must be loaded before these files can be compared. */
export function blobsOf(pairs: readonly FilePair[]): string[] {
  const ids: string[] = [];
  for (const { before, after } of pairs) {
    if (before?.blobId) ids.push(before.blobId);
    if (after?.blobId) ids.push(after.blobId);
  }
  return ids;
}

export function goneMessage({ path, movedTo }: GonePath): string {
  return movedTo === null ? `${path} is gone` : `${path} moved to ${movedTo}`;
}

export function goneTouch(gone: GonePath): Touch {
  return { impact: 'gone', path: gone.path, names: NONE, message: goneMessage(gone) };
}

export function nearbyTouch(path: string, verb = 'changed'): Touch {
  return { impact: 'nearby', path, names: NONE, message: `${path} ${verb}` };
}

export function sourceMessage({ source, status, movedTo, oldHash, isPinned }: SourceCheck): string {
  const { typed, path, symbol, outliner, workTree } = source;
  if (status === 'deleted') {
    if (!isPinned && oldHash === HASH_OF_NOTHING && movedTo === null) return `${typed} matches no file`;
    return workTree.file(path) && symbol !== null
      ? `${symbol} is no longer in ${path}`
      : goneMessage({ path: typed, movedTo });
  }
  const isWholeFile = symbol !== null && !outliner;
  return isWholeFile
    ? `${path} changed (symbols are not read in its language, so the whole file counts)`
    : `${typed} changed`;
}

export function sourceTouch(check: SourceCheck): Touch | null {
  const { source, status } = check;
  if (status !== 'changed' && status !== 'deleted') return null;
  const impact = status === 'deleted' ? 'gone' : isPart(source) ? 'direct' : 'nearby';
  const names = source.symbol === null ? NONE : [source.symbol];
  return { impact, path: source.path, names, message: sourceMessage(check) };
}

/** Whichever is smaller is walked, so that a note with very many identifiers costs no more than the change. */
function common(a: ReadonlySet<string>, b: ReadonlySet<string>): readonly string[] {
  if (a.size > b.size) return common(b, a);
  if (a.size === 0) return NONE;
  const both: string[] = [];
  for (const word of a) if (b.has(word)) both.push(word);
  return both.length > 1 ? both.sort() : both;
}

/** What became of the files that a note names, given the identifiers that it quotes. */
export function fileTouches(pairs: readonly FilePair[], identifiers: ReadonlySet<string>): Touch[] {
  const isHeld = (word: string): boolean => pairs.some(({ after }) => holdsWord(after, word));
  const touches = pairs.map(({ path, before, after, isNamed }): Touch | null => {
    if (isSameContent(before, after)) return null;
    if (!after && isNamed) return goneTouch({ path, movedTo: null });
    const isReadable = identifiers.size > 0 && before?.text !== null;
    const words = isReadable ? changedWords(before, after) : null;
    const left = words ? common(words.left, identifiers).filter((word) => !isHeld(word)) : [];
    if (left.length > 0)
      return { impact: 'gone', path, names: left, message: `${someOf(left)} left ${path}` };
    const names = words ? common(words.all, identifiers) : [];
    if (names.length > 0)
      return { impact: 'direct', path, names, message: `${someOf(names)} changed in ${path}` };
    return isNamed ? nearbyTouch(path, before ? 'changed' : 'was added') : null;
  });
  return touches.filter((touch) => touch !== null);
}

/** Worst first, with only the worst for each path; among equals the earlier is kept. */
export function ranked(touches: Touch[]): Touch[] {
  if (touches.length < 2) return touches;
  const worst = new Map<string, Touch>();
  for (const impact of IMPACTS) {
    for (const touch of touches)
      if (touch.impact === impact && !worst.has(touch.path)) worst.set(touch.path, touch);
  }
  return [...worst.values()];
}
