import { countWhile } from '../../base/collections';
import { parseMarkdown } from './parse';
import type { Block } from './parse';
import { contains } from './span';

/** Parses a text, and gives a function that finds the block at an offset. */
export function blockFinder(text: string, bodyStart = 0): (offset: number) => Block | undefined {
  const { blocks } = parseMarkdown(text, bodyStart);
  const starts = blocks.map(({ start }) => start);
  return (offset) => {
    const block = blocks[countWhile(starts, (start) => start <= offset) - 1];
    return block && contains(block, offset) ? block : undefined;
  };
}
