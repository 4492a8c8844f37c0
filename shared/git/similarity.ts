import { getOrAdd } from '../base/collections';

/** A file's content as the hashes of its lines, each with the number of bytes that it stands for. */
export interface LineProfile {
  readonly lines: ReadonlyMap<number, number>;
  readonly size: number;
}

/** White space does not count, so neither do indentation and line ends. */
export function profileOf(bytes: Buffer): LineProfile {
  const lines = new Map<number, number>();
  let [size, hash, length] = [0, 0, 0];
  for (let at = 0; at <= bytes.length; at++) {
    const byte = bytes[at] ?? 10;
    if (byte > 32) {
      hash = (Math.imul(hash, 31) + byte) & 0x3fffffff;
      length++;
    } else if (byte === 10 && length > 0) {
      lines.set(hash, (lines.get(hash) ?? 0) + length);
      size += length;
      hash = length = 0;
    }
  }
  return { lines, size };
}

/** A line that stands in more files than this, such as a closing brace, says nothing about any of them. */
const MAX_FILES_WITH_LINE = 200;

/** Gives a function that tells, for one file, how many bytes it has in common with each of these files. */
export function overlapFinder<File>(
  files: ReadonlyMap<File, LineProfile>,
): (profile: LineProfile) => Map<File, number> {
  const byLine = new Map<number, File[]>();
  for (const [file, { lines }] of files)
    for (const line of lines.keys()) getOrAdd(byLine, line, () => []).push(file);
  return ({ lines }) => {
    const shared = new Map<File, number>();
    for (const [line, length] of lines) {
      const holders = byLine.get(line) ?? [];
      if (holders.length > MAX_FILES_WITH_LINE) continue;
      for (const file of holders)
        shared.set(file, (shared.get(file) ?? 0) + Math.min(length, files.get(file)?.lines.get(line) ?? 0));
    }
    return shared;
  };
}
