import { getOrAdd, groupBy } from '../../base/collections';

/** A file's content as the hashes of its lines, each with the number of bytes that it stands for. */
export interface LineProfile {
  readonly lines: ReadonlyMap<number, number>;
  readonly size: number;
}

/** A shorter line, such as a closing bracket, stands in nearly every file. */
const MIN_LINE_LENGTH = 5;
/** Only the start of a larger file is compared. */
const MAX_BYTES = 128 * 1024;

/** The comments with which a file opens, where its licence stands. In prose, `#` starts a heading. */
const CODE_HEADER = /^(?:\s+|\/\*[^]*?\*\/|<!--[^]*?-->|(?:\/\/|#(?![a-z[])|--\s|;;).*|"{3}[^]*?"{3})+/;
const PROSE_HEADER = /^(?:\s+|<!--[^]*?-->|\{\/\*[^]*?\*\/\})+/;
const LICENCE = /copyright|licen[cs]e|SPDX/i;
/** What a file imports says little about what it is, and changes when it moves. Nor does the mode that it runs in. */
const PREAMBLE =
  /^(?:(?:import|from [\w.]+ import|package|use|using|#include) |#!\/|set -[a-z]+\b|['"]use \w+['"]|export \{\s*\};?\s*$).*/gm;

/** A file keeps its sort when it is renamed: prose stays prose and data stays data, while code may change its language. */
export function sortOf(path: string): 'prose' | 'data' | 'code' {
  if (/\.(?:md[xc]?|markdown|rst|txt)$/i.test(path)) return 'prose';
  return /\.(?:json\w?|ya?ml|csv|log|snap|lock|svg|png|jpe?g|gif|pdf)$/i.test(path) ? 'data' : 'code';
}

/** A file's text without its licence header and its imports, which any two files may have in common. */
export function ownTextOf(path: string, content: Buffer): string {
  const text = content.toString('latin1', 0, MAX_BYTES).replace(/^\xEF\xBB\xBF/, '');
  const isProse = sortOf(path) === 'prose';
  const header = (isProse ? PROSE_HEADER : CODE_HEADER).exec(text)?.[0] ?? '';
  const rest = LICENCE.test(header) ? text.slice(header.length) : text;
  return isProse ? rest : rest.replace(PREAMBLE, '');
}

/** How much two lists have in common, from 0 to 1. An item counts as often as both have it. */
export function likeness(ours: readonly string[], theirs: readonly string[]): number {
  const unmatched = groupBy(ours, (item) => item);
  const shared = theirs.filter((item) => unmatched.get(item)?.pop() !== undefined);
  return (2 * shared.length) / Math.max(1, ours.length + theirs.length);
}

/** White space does not count, so neither do indentation and line ends. */
export function profileOf(text: string): LineProfile {
  const lines = new Map<number, number>();
  let size = 0;
  let hash = 0;
  let length = 0;
  for (let at = 0; at <= text.length; at++) {
    const byte = at < text.length ? text.charCodeAt(at) : 10;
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

/** A part of a profile. `lengthOf` says how many of each line's bytes belong to it. */
export function partOf(
  { lines }: LineProfile,
  lengthOf: (line: number, length: number) => number,
): LineProfile {
  const part = new Map([...lines].map(([line, length]) => [line, Math.max(0, lengthOf(line, length))]));
  return { lines: part, size: [...part.values()].reduce((sum, length) => sum + length, 0) };
}

/** What one file has beyond another. A line that it has more often counts too. */
export function partBeyond(ours: LineProfile, theirs: LineProfile): LineProfile {
  return partOf(ours, (line, length) => length - (theirs.lines.get(line) ?? 0));
}

/** How many bytes two files have in common. */
export function overlap(ours: LineProfile, theirs: LineProfile): number {
  let shared = 0;
  for (const [line, length] of ours.lines) shared += Math.min(length, theirs.lines.get(line) ?? 0);
  return shared;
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
