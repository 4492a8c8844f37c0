/** A piece is the lines of a file between two blank ones. No declaration is read across the end of a piece. */

const [LF_GAP, CRLF_GAP] = [Buffer.from('\n\n'), Buffer.from('\r\n\r\n')];
/** A piece is looked for no further on than this, so that a file which was rewritten is not searched again and again. */
const MAX_SHIFT = 32 * 1024;

/** What stands between the pieces of a file, going by its first line. */
export const gapIn = (bytes: Buffer): Buffer => (bytes[bytes.indexOf(10) - 1] === 13 ? CRLF_GAP : LF_GAP);

/** Where the piece that holds an offset starts and ends. */
export function pieceAround(bytes: Buffer, offset: number, gap: Buffer): [start: number, end: number] {
  const [before, after] = [bytes.lastIndexOf(gap, offset), bytes.indexOf(gap, offset)];
  return [before === -1 ? 0 : before + gap.length, after === -1 ? bytes.length : after];
}

/** How many bytes two files have in common, each from an offset of its own. */
function commonLength(one: Buffer, from: number, other: Buffer, otherFrom: number): number {
  const most = Math.min(one.length - from, other.length - otherFrom);
  let length = 0;
  for (let step = 16_384; step > 16; step /= 8) {
    while (length + step <= most) {
      const [start, otherStart] = [from + length, otherFrom + length];
      if (one.compare(other, otherStart, otherStart + step, start, start + step) !== 0) break;
      length += step;
    }
  }
  while (length < most && one[from + length] === other[otherFrom + length]) length++;
  return length;
}

/**
 * The runs of pieces that are left of two versions of a file, once pieces that both have are taken away. A commit
 * changes little of a long file, and comparing bytes is far quicker than reading them. It may leave more than a diff
 * would, but never less.
 */
export function differingPieces(before: Buffer, after: Buffer): { lost: Buffer[]; gained: Buffer[] } {
  const gap = gapIn(before);
  if (gap !== gapIn(after)) return { lost: [before], gained: [after] };
  const [lost, gained]: [Buffer[], Buffer[]] = [[], []];
  // Both offsets are always at the start of a piece.
  let [from, otherFrom] = [0, 0];
  while (from < before.length && otherFrom < after.length) {
    const common = commonLength(before, from, after, otherFrom);
    if (from + common === before.length && otherFrom + common === after.length) return { lost, gained };
    const lastGap = before.subarray(from, from + common).lastIndexOf(gap);
    const shared = lastGap === -1 ? 0 : lastGap + gap.length;
    [from, otherFrom] = [from + shared, otherFrom + shared];

    // The versions meet again at the first piece that the newer one has too, with the gaps on both its sides.
    const ahead = after.subarray(otherFrom, otherFrom + MAX_SHIFT);
    let [start, found] = [before.indexOf(gap, from), -1];
    while (start !== -1 && found === -1) {
      const end = before.indexOf(gap, start + gap.length);
      found = ahead.indexOf(before.subarray(start, end === -1 ? before.length : end + gap.length));
      if (found === -1) start = end;
    }
    if (found === -1) break;
    lost.push(before.subarray(from, start));
    gained.push(ahead.subarray(0, found));
    [from, otherFrom] = [start + gap.length, otherFrom + found + gap.length];
  }
  return { lost: [...lost, before.subarray(from)], gained: [...gained, after.subarray(otherFrom)] };
}

/** What is left of a run, as offsets, once the start and the end that it shares with another are taken away. */
export function differingRange(old: Buffer, run: Buffer): [start: number, end: number] {
  const start = commonLength(old, 0, run, 0);
  let end = run.length;
  for (let other = old.length; end > start && other > start && run[end - 1] === old[other - 1]; other--)
    end--;
  return [start, end];
}

/** Where the newer of two versions differs from the older, as offsets. A range is empty where text was only taken out. */
export function differingRanges(before: Buffer, after: Buffer): [start: number, end: number][] {
  const { lost, gained } = differingPieces(before, after);
  return gained.map((run, place) => {
    const [start, end] = differingRange(lost[place] as Buffer, run);
    const offset = run.byteOffset - after.byteOffset;
    return [offset + start, offset + end];
  });
}
