import { oneLine } from '../../base/text';
import type { TextBlock } from '../../review/blocks';
import type { Outline } from '../../review/outline';

/** How many paths or lines a glob or a search matches. */
export interface Matches {
  readonly evidence: string;
  readonly count: number;
}

/** A count up to this one may be spelled out in any language. */
const FEW = 12;

/**
 * Advice on a glob or a search that watches far more things than its blocks list or count. Each new one would reopen
 * them, and hardly ever make them untrue.
 */
export function adviceOnWidth(
  path: string,
  outline: Outline,
  blocks: readonly TextBlock[],
  matches: readonly Matches[],
): string[] {
  const wide = matches.filter(({ count }) => count > FEW);
  if (wide.length === 0) return [];
  const indexes = new Set(blocks.map((block) => outline.indexOf(block)));
  const words = outline.blocks
    .filter(({ lead = -1, section = -1 }, index) => [index, lead, section].some((one) => indexes.has(one)))
    .map((block) => outline.textOf(block))
    .join('\n');
  const mostListed = words.split(/[\n,]/).length;
  const numbers = new Set(words.match(/\d+/g));
  return wide
    .filter(({ count }) => count > 2 * mostListed && !numbers.has(String(count)))
    .map(
      ({ evidence, count }) =>
        `${oneLine(path)}:${blocks[0]?.line} neither lists nor counts the ${count} matches of ${evidence}, but each new one will reopen it. Unless it speaks of all of them, record it again with quotes of what it names.`,
    );
}
