import { getOrAdd, groupBy } from '../../base/collections';
import { flagsIn } from './declarations';
import type { Declaration, DeclarationReader } from './declarations';
import { spellingsOfFlag } from './flags';
import { gapIn, pieceAround } from './pieces';
import { wordScanner } from './word-search';

/** What stands this far above a name can make it a declaration, as an attribute does for the field below it. */
const LINES_ABOVE = { name: 1, flag: 5 };
const LINES_BELOW = 1;
const MAX_REACH_BYTES = 4000;
/** With more names than this, it is quicker to read all of a file than to look for each. */
const MAX_NAMES_LOOKED_FOR = 20;
const [LINE_END, OPENING, CLOSING] = [10, 40, 41];

const isFlag = (name: string): boolean => name.startsWith('--');
const wordsFor = (name: string): string[] => (isFlag(name) ? spellingsOfFlag(name) : [name]);

/** The lines that decide what a word declares: its own, a few around it, and all of the brackets that follow it. */
function linesAround(bytes: Buffer, offset: number, linesAbove: number): Buffer {
  let start = offset;
  for (let lines = 0; start > Math.max(0, offset - MAX_REACH_BYTES); start--)
    if (bytes[start - 1] === LINE_END && ++lines > linesAbove) break;
  let end = offset;
  for (let [lines, depth] = [0, 0]; end < Math.min(bytes.length, offset + MAX_REACH_BYTES); end++) {
    const byte = bytes[end];
    if (byte === LINE_END && depth === 0 && ++lines > LINES_BELOW) break;
    if (byte === OPENING && lines === 0) depth++;
    else if (byte === CLOSING && depth > 0) depth--;
  }
  return bytes.subarray(start, end + 1);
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
    own.forEach((run, place) => {
      let flagsByPiece: Map<number, Declaration[]> | undefined;
      const declarationsAt = (offset: number, lines: Buffer, name: string): Declaration[] => {
        // A flag may belong to a table, and a name to an enum, that starts further up.
        if (!isFlag(name) && !run.includes('enum ')) return reader.readPieces([lines.toString('latin1')]);
        const [start, end] = pieceAround(run, offset, gapIn(run));
        const text = (): string => run.toString('latin1', start, end);
        return isFlag(name)
          ? getOrAdd((flagsByPiece ??= new Map<number, Declaration[]>()), start, () => flagsIn(text()))
          : reader.readPieces([text()]);
      };
      scan(run, (word, offset) => {
        for (const { name } of byWord.get(word) ?? []) {
          if (suspects.has(name) || !isAsked(name)) continue;
          const lines = linesAround(run, offset, LINES_ABOVE[isFlag(name) ? 'flag' : 'name']);
          if (other[place]?.includes(lines)) continue;
          if (declarationsAt(offset, lines, name).some((one) => one.name === name)) suspects.add(name);
        }
      });
    });
    return suspects;
  };
}

/** The declarations of some names in one version of a file. Only the pieces that have one of the names are read. */
export function declarationsOf(
  names: ReadonlySet<string>,
  source: Buffer,
  reader: DeclarationReader,
): Declaration[] {
  const isWanted = ({ name }: Declaration): boolean => names.has(name);
  if (names.size > MAX_NAMES_LOOKED_FOR) return reader.readRuns([source]).filter(isWanted);
  const [gap, pieces] = [gapIn(source), new Map<number, number>()];
  for (const word of [...names].flatMap(wordsFor)) {
    for (let at = source.indexOf(word); at !== -1;) {
      const [start, end] = pieceAround(source, at, gap);
      pieces.set(start, end);
      at = source.indexOf(word, end);
    }
  }
  const inOrder = [...pieces].sort(([a], [b]) => a - b);
  return reader.readPieces(inOrder.map((piece) => source.toString('latin1', ...piece))).filter(isWanted);
}
