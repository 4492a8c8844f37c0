import { getOrAdd, groupBy } from '../../base/collections';
import { once } from '../../base/once';
import { flagsIn, mayDeclareAt } from './declarations';
import type { Declaration, DeclarationReader } from './declarations';
import { spellingsOfFlag } from './flags';
import { differingRange, gapIn, pieceAround } from './pieces';
import { wordScanner } from './word-search';

/** What stands this far above a name can make it a declaration, as an attribute does for the field below it. */
const LINES_ABOVE = { name: 1, flag: 5 };
const MAX_REACH_BYTES = 4000;
/** A longer run was rewritten, and is not searched for each line that it may have kept. */
const MAX_SEARCHED_BYTES = 64 * 1024;
/** With more words than this, it is quicker to read all of a file than to look for each. */
const MAX_WORDS_LOOKED_FOR = 60;
const [LINE_END, OPENING, CLOSING] = [10, 40, 41];

const isFlag = (name: string): boolean => name.startsWith('--');
const wordsFor = (name: string): string[] => (isFlag(name) ? spellingsOfFlag(name) : [name]);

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
  const spellings = names.flatMap((name) => wordsFor(name).map((word) => ({ word, name })));
  const byWord = groupBy(spellings, ({ word }) => word);
  const scan = wordScanner([...byWord.keys()]);
  return ({ own, other }, isAsked) => {
    const suspects = new Set<string>();
    own.forEach((whole, place) => {
      const [run, otherRun] = aroundDifference(whole, other[place] as Buffer);
      const hasEnum = once(() => run.includes('enum '));
      const pieces = new Map<string, ReadonlySet<string>>();
      let piece: [start: number, end: number] = [0, 0];
      // A flag may belong to a table, and a name to an enum, that starts further up.
      const isInPiece = (name: string, offset: number): boolean => {
        if (offset >= piece[1]) piece = pieceAround(run, offset, gapIn(run));
        const [start, end] = piece;
        return getOrAdd(pieces, `${start} ${isFlag(name)}`, () => {
          const text = run.toString('latin1', start, end);
          return new Set((isFlag(name) ? flagsIn(text) : reader.readPieces([text])).map((one) => one.name));
        }).has(name);
      };
      const isSuspect = (name: string, offset: number): boolean => {
        const [start, end] = [startAbove(run, offset, 0), endBelow(run, offset)];
        const isOnLine =
          !isFlag(name) && mayDeclareAt(run.toString('latin1', start, end), offset - start, name);
        if (!isOnLine && !isFlag(name) && !(/^[A-Z]/.test(name) && hasEnum())) return false;
        const lines = run.subarray(startAbove(run, offset, LINES_ABOVE[isFlag(name) ? 'flag' : 'name']), end);
        const isKept = otherRun.length <= MAX_SEARCHED_BYTES && otherRun.includes(lines);
        return !isKept && (isOnLine || isInPiece(name, offset));
      };
      scan(run, (word, offset) => {
        for (const { name } of byWord.get(word) ?? [])
          if (!suspects.has(name) && isAsked(name) && isSuspect(name, offset)) suspects.add(name);
      });
    });
    return suspects;
  };
}

/** The declarations of some names in a file, or in some runs of its pieces. Only the pieces that have one of the names are read. */
export function declarationsOf(
  names: ReadonlySet<string>,
  runs: readonly Buffer[],
  reader: DeclarationReader,
): Declaration[] {
  const words = [...names].flatMap(wordsFor);
  const hasWord = (text: string): boolean =>
    words.length > MAX_WORDS_LOOKED_FOR || words.some((word) => text.includes(word));
  const pieces = (words.length === 0 ? [] : runs).flatMap((run) => {
    const text = run.toString('latin1');
    return hasWord(text) ? text.split(gapIn(run).toString()).filter(hasWord) : [];
  });
  return reader.readPieces(pieces).filter(({ name }) => names.has(name));
}
