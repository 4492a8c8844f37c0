import type { Lines } from './entry';
import { hashLines, splitLines } from './fingerprint';

/** The search for shifted lines hashes at most this many lines, nearest places first. */
const SEARCH_BUDGET = 5_000_000;

/** Every place, nearest first, where the range's lines stand as they were hashed. */
function placesOf(text: string, range: Lines, hash: string): Lines[] {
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

/** Where a range's lines went when they only shifted; null when they changed. */
export function shiftedRange(range: Lines, hash: string, before: string | null, after: string): Lines | null {
  const places = placesOf(after, range, hash);
  // A copy of the same lines elsewhere in the file is not where they went.
  const copiesBefore = before !== null && places.length > 0 ? placesOf(before, range, hash).length : 0;
  return places.length < copiesBefore ? null : (places[0] ?? null);
}

/** Where a range that changed stands now, going by the lines around it. */
export async function editedRange(range: Lines, before: string | null, after: string): Promise<Lines | null> {
  const { diffArrays } = await import('diff');
  const now = splitLines(after);
  const parts = before === null ? undefined : diffArrays(splitLines(before), now, { maxEditLength: 5000 });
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
