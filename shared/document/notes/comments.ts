import type { Markdown } from '../markdown/parse';
import type { Span } from '../markdown/span';

/** Finds what Obsidian hides from a reader: the text between two `%%` marks. A mark in code opens nothing. */
export function obsidianComments({ text, blocks }: Markdown): Span[] {
  const comments: Span[] = [];
  for (const block of blocks.filter(({ kind }) => kind !== 'code')) {
    for (const { index } of text.slice(block.start, block.end).matchAll(/(?<=^|\s)%%/g)) {
      const start = block.start + index;
      const closing = start < (comments.at(-1)?.end ?? 0) ? -1 : text.indexOf('%%', start + 2);
      if (closing !== -1) comments.push({ start, end: closing + 2 });
    }
  }
  return comments;
}
