import { getOrAdd, groupBy } from '../../base/collections';
import { once } from '../../base/once';
import { flagsIn, mayDeclareAt } from './declarations';
import type { Declaration, DeclarationReader } from './declarations';
import { spellingsOfFlag } from './flags';
import { differingRange, gapIn, pieceAround } from './pieces';
import { wordScanner } from './word-search';
import type { OnHit } from './word-search';

/** What stands this far above a name can make it a declaration, as an attribute does for the field below it. */
const LINES_ABOVE = { name: 1, flag: 5 };
const MAX_REACH_BYTES = 4000;
/** A longer run was rewritten, and is not searched for each line that it may have kept. */
const MAX_SEARCHED_BYTES = 64 * 1024;
const [LINE_END, OPENING, CLOSING] = [10, 40, 41];

const isFlag = (name: string): boolean => name.startsWith('--');
const wordsFor = (name: string): string[] => (isFlag(name) ? spellingsOfFlag(name) : [name]);

/** Gives a function that finds the places in some bytes that have one of some names, in any of its spellings. */
function nameScanner(names: Iterable<string>): (bytes: Buffer, onHit: OnHit) => void {
  const spellings = [...names].flatMap((name) => wordsFor(name).map((word) => ({ word, name })));
  const byWord = groupBy(spellings, ({ word }) => word);
  const scan = wordScanner([...byWord.keys()]);
  return (bytes, onHit) =>
    scan(bytes, (word, offset) => {
      for (const { name } of byWord.get(word) ?? []) onHit(name, offset);
    });
}

/** The start of the line that is some lines above an offset's own. */
function startAbove(bytes: Buffer, offset: number, linesAbove: number): number {
  let start = offset;
  for (let lines = 0; start > 0 && offset - start < MAX_REACH_BYTES; start--)
    if (bytes[start - 1] === LINE_END && ++lines > linesAbove) break;
  return start;
}

/** The end of the line below an offset's own, or below all of the brackets that follow it there. */
function endBelow(bytes: Buffer, offset: number): number {
  const limit = Math.min(bytes.length, offset + MAX_REACH_BYTES);
  let [end, lines, depth] = [offset, 0, 0];
  while (end < limit && lines < 2) {
    const byte = bytes[end++];
    if (byte === LINE_END && depth === 0) lines++;
    else if (byte === OPENING && lines === 0) depth++;
    else if (byte === CLOSING && depth > 0) depth--;
  }
  return end;
}

/** Whether the line at an offset has the shape of a declaration of a name. */
function isDeclaredOnLine(run: Buffer, offset: number, name: string): boolean {
  const start = startAbove(run, offset, 0);
  return (
    !isFlag(name) && mayDeclareAt(run.toString('latin1', start, endBelow(run, offset)), offset - start, name)
  );
}

/** A flag may belong to a table, and a name to an enum, that starts further up. */
const mayBeDeclaredAbove = (name: string, hasEnum: () => boolean): boolean =>
  isFlag(name) || (/^[A-Z]/.test(name) && hasEnum());

/** Two runs without the lines at their ends that are too far from any difference to matter. A file may be one long piece. */
function aroundDifference(run: Buffer, other: Buffer): [Buffer, Buffer] {
  if (run.length < 4 * MAX_REACH_BYTES) return [run, other];
  const [start, end] = differingRange(other, run);
  const from = run.lastIndexOf(LINE_END, Math.max(0, start - 2 * MAX_REACH_BYTES)) + 1;
  const cut = run.length - (run.indexOf(LINE_END, end + 2 * MAX_REACH_BYTES) + 1 || run.length);
  return [run.subarray(from, run.length - cut), other.subarray(from, other.length - cut)];
}

/** Some runs of pieces that one version of a file has, each with what the other version has in its place. */
export interface Runs {
  readonly own: readonly Buffer[];
  readonly other: readonly Buffer[];
}

/**
 * Gives a function that finds which of some names one version of a file may declare as the other does not. Nearly
 * every place that has a name is one that did not change, or one that only uses it, and both are quick to see.
 */
export function suspectFinder(
  names: readonly string[],
  reader: DeclarationReader,
): (runs: Runs, isAsked: (name: string) => boolean) => Set<string> {
  const scan = nameScanner(names);
  return ({ own, other }, isAsked) => {
    const suspects = new Set<string>();
    own.forEach((whole, place) => {
      const [run, otherRun] = aroundDifference(whole, other[place] as Buffer);
      const hasEnum = once(() => run.includes('enum '));
      const pieces = new Map<string, ReadonlySet<string>>();
      let piece: [start: number, end: number] = [0, 0];
      const isInPiece = (name: string, offset: number): boolean => {
        if (offset >= piece[1]) piece = pieceAround(run, offset, gapIn(run));
        const [start, end] = piece;
        return getOrAdd(pieces, `${start} ${isFlag(name)}`, () => {
          const text = run.toString('latin1', start, end);
          return new Set((isFlag(name) ? flagsIn(text) : reader.readPieces([text])).map((one) => one.name));
        }).has(name);
      };
      const isSuspect = (name: string, offset: number): boolean => {
        const isOnLine = isDeclaredOnLine(run, offset, name);
        if (!isOnLine && !mayBeDeclaredAbove(name, hasEnum)) return false;
        const start = startAbove(run, offset, LINES_ABOVE[isFlag(name) ? 'flag' : 'name']);
        const lines = run.subarray(start, endBelow(run, offset));
        const isKept = otherRun.length <= MAX_SEARCHED_BYTES && otherRun.includes(lines);
        return !isKept && (isOnLine || isInPiece(name, offset));
      };
      scan(run, (name, offset) => {
        if (!suspects.has(name) && isAsked(name) && isSuspect(name, offset)) suspects.add(name);
      });
    });
    return suspects;
  };
}

/** The declarations of some names in a file, or in some runs of its pieces. Only the pieces that may have one are read. */
export function declarationsOf(
  names: ReadonlySet<string>,
  runs: readonly Buffer[],
  reader: DeclarationReader,
): Declaration[] {
  const scan = nameScanner(names);
  const pieces = runs.flatMap((run) => {
    const hasEnum = once(() => run.includes('enum '));
    const found: [start: number, end: number][] = [];
    scan(run, (name, offset) => {
      if (offset < (found.at(-1)?.[1] ?? 0)) return;
      if (mayBeDeclaredAbove(name, hasEnum) || isDeclaredOnLine(run, offset, name))
        found.push(pieceAround(run, offset, gapIn(run)));
    });
    return found.map(([start, end]) => run.toString('latin1', start, end));
  });
  return reader.readPieces(pieces).filter(({ name }) => names.has(name));
}
