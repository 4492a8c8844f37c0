import { diffArrays } from 'diff';
import type { Lines } from './entry';
import { hashLines, splitLines } from './fingerprint';

/** The search for a range's lines hashes at most this many lines. It tries the nearest places first. */
const SEARCH_BUDGET = 5_000_000;
/** Two versions that differ in more lines than this are not lined up. */
const MAX_EDITS = 5000;

/** Every place in a text at which a range's lines stand as they were hashed, the nearest first. */
export function placesOf(text: string, range: Lines, hash: string): Lines[] {
  const lines = splitLines(text);
  const length = range.to - range.from;
  const starts = lines
    .map((_line, index) => index + 1)
    .sort((a, b) => Math.abs(a - range.from) - Math.abs(b - range.from));
  return starts
    .slice(0, SEARCH_BUDGET / Math.min(length + 1, lines.length))
    .map((from) => ({ from, to: from + length }))
    .filter((place) => hashLines(lines, place) === hash);
}

/** How far the diff shifts those lines of a range that it keeps, and which lines it writes in place of the others. */
function traceRange(
  range: Lines,
  before: string[],
  after: string[],
): { shifts: number[]; written: string[] } {
  const shifts: number[] = [];
  let written: string[] = [];
  let [oldLine, newLine, isAfterRemoval] = [1, 1, false];
  const parts = diffArrays(before, after, { maxEditLength: MAX_EDITS }) ?? [];
  for (const { added, removed, count, value } of parts) {
    const overlaps = !added && oldLine <= range.to && oldLine + count > range.from;
    if (added && (isAfterRemoval || (oldLine > range.from && oldLine <= range.to)))
      written = written.concat(value);
    if (overlaps && !removed) shifts.push(newLine - oldLine);
    isAfterRemoval = overlaps && removed;
    if (!added) oldLine += count;
    if (!removed) newLine += count;
  }
  return { shifts, written };
}

/** A place at which a range's lines stand now. When it is not certain, they may be a copy of lines that changed. */
export interface Shift {
  readonly to: Lines;
  readonly isCertain: boolean;
}

/**
 * Where a range's lines went when they only shifted or were moved, or null when they changed. The same text
 * elsewhere in the file does not make up for lines that were edited. `before` is the file's earlier text, if known.
 */
export function findShift(range: Lines, hash: string, before: string | null, after: string): Shift | null {
  const places = placesOf(after, range, hash);
  const [nearest] = places;
  if (!nearest) return null;
  const isOneLine = range.from === range.to;
  const earlierPlaces = before === null ? [] : placesOf(before, range, hash);
  const [earlier] = earlierPlaces;
  // One line, such as `return true;`, often stands twice in a file. Several lines in a row seldom do.
  if (before === null) return { to: nearest, isCertain: places.length === 1 && !isOneLine };
  if (!earlier) return { to: nearest, isCertain: places.length === 1 };
  if (places.length < earlierPlaces.length) return null;

  const oldLines = splitLines(before);
  const { shifts, written } = traceRange(earlier, oldLines, splitLines(after));
  const shifted = places.find(({ from }) => shifts.includes(from - earlier.from));
  if (shifted) return { to: shifted, isCertain: true };
  // When two blocks change places, the diff too writes lines in place of the range, but none of them is new.
  const known = new Set(oldLines);
  const wasEdited = written.some((line) => isOneLine || !known.has(line));
  return wasEdited ? null : { to: nearest, isCertain: true };
}

/** Where a range that changed stands now, going by the lines around it. Null when all its lines were removed. */
export function editedRange(range: Lines, before: string | null, after: string): Lines | null {
  const now = splitLines(after);
  const parts =
    before === null ? undefined : diffArrays(splitLines(before), now, { maxEditLength: MAX_EDITS });
  let { from, to } = range;
  let oldLine = 1;
  for (const { added, removed, count } of parts ?? []) {
    if (added) {
      if (oldLine <= range.from) from += count;
      if (oldLine <= range.to || (oldLine === range.to + 1 && to - from < range.to - range.from)) to += count;
      continue;
    }
    if (removed) {
      from -= Math.max(0, Math.min(count, range.from - oldLine));
      to -= Math.max(0, Math.min(count, range.to + 1 - oldLine));
    }
    oldLine += count;
  }
  to = Math.min(to, now.length);
  return from <= to ? { from, to } : null;
}
