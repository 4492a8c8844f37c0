import { getOrAdd } from '../../base/collections';

/** A file's content as the hashes of its lines, each with the number of bytes that it stands for. */
export interface LineProfile {
  readonly lines: ReadonlyMap<number, number>;
  readonly size: number;
}

/** A shorter line, such as a closing bracket, stands in nearly every file. */
const MIN_LINE_LENGTH = 5;
/** Only the start of a larger file is compared. */
const MAX_BYTES = 128 * 1024;

/** White space does not count, so neither do indentation and line ends. */
export function profileOf(content: Buffer): LineProfile {
  const bytes = content.subarray(0, MAX_BYTES);
  const lines = new Map<number, number>();
  let size = 0;
  let hash = 0;
  let length = 0;
  for (let at = 0; at <= bytes.length; at++) {
    const byte = at < bytes.length ? (bytes[at] as number) : 10;
    if (byte > 32) {
      hash = (Math.imul(hash, 31) + byte) & 0x3fffffff;
      length++;
    } else if (byte === 10 && length > 0) {
      if (length >= MIN_LINE_LENGTH) {
        lines.set(hash, (lines.get(hash) ?? 0) + length);
        size += length;
      }
      hash = length = 0;
    }
  }
  return { lines, size };
}

/** A line that stands in more files than this, such as an import, says nothing about any of them. */
const MAX_FILES_WITH_LINE = 200;

/** Gives a function that tells, for one file, how many bytes it has in common with each of these files. */
export function overlapFinder<File>(
  files: ReadonlyMap<File, LineProfile>,
): (profile: LineProfile) => Map<File, number> {
  const byLine = new Map<number, { file: File; length: number }[]>();
  for (const [file, { lines }] of files)
    lines.forEach((length, line) => getOrAdd(byLine, line, () => []).push({ file, length }));
  return ({ lines }) => {
    const shared = new Map<File, number>();
    for (const [line, length] of lines) {
      const holders = byLine.get(line) ?? [];
      if (holders.length > MAX_FILES_WITH_LINE) continue;
      for (const { file, length: theirs } of holders)
        shared.set(file, (shared.get(file) ?? 0) + Math.min(length, theirs));
    }
    return shared;
  };
}
