import { parseMarkdown } from '../../document/markdown/parse';
import type { Block } from '../../document/markdown/parse';
import { lineStarts } from '../../document/markdown/span';
import { bodyStartOf } from '../../document/notes/frontmatter';
import type { TextEdit } from './replacements';
import { blockFinder } from '../../document/markdown/block-at';

/** The indentation, quote marks and list markers with which a line starts. */
const CONTAINERS = /^(?:[ \t>]|(?:[-+*]|\d{1,9}[.)])[ \t])*/;
/** A checkbox, a callout's type and a footnote's mark work only at the very start of their paragraph. */
const LEADING_MARK = /^\[(?:[^\]\n]?\](?=[ \t])|![\w-]+\][+-]?|\^[^\]\n]+\]:)/;
/** Obsidian's id of a block must stay at its end. */
const BLOCK_ID = /[ \t]\^[\w-]+$/;

const insertion = (at: number, text: string): TextEdit => ({ start: at, end: at, text });

/** A line of its own would end a table, and in a list it would part an item from its marker. */
function within(text: string, block: Block, comment: string): TextEdit | null {
  const { kind, start, end, item } = block;
  const source = text.slice(start, end);
  if (kind === 'row') {
    const first = CONTAINERS.exec(source)?.[0].length ?? 0;
    if (source[first] === '|') return insertion(start + first + 1, ` ${comment}`);
    const cell = /^(?:[^\\|]|\\.)*/.exec(source)?.[0].trimEnd() ?? '';
    return insertion(start + cell.length, ` ${comment}`);
  }
  if (kind !== 'paragraph') return null;
  const mark = LEADING_MARK.exec(source)?.[0];
  // Whatever follows a callout's type on its line becomes its title.
  if (mark !== undefined && !mark.startsWith('[!')) return insertion(start + mark.length, ` ${comment}`);
  // A line that starts with a comment is HTML to its end, so this one follows the words.
  return item || mark ? insertion(end - (BLOCK_ID.exec(source)?.[0].length ?? 0), ` ${comment}`) : null;
}

/** Only a fence has begun before its first line of code. */
function isFenced(text: string, { start }: Block): boolean {
  return parseMarkdown(text, bodyStartOf(text), start).blocks.at(-1)?.start === start;
}

function above(text: string, block: Block, comment: string): TextEdit {
  const lineEnd = /\r\n?|\n/.exec(text)?.[0] ?? '\n';
  const starts = lineStarts(text).filter((start) => start <= block.start);
  const isIndented = block.kind === 'code' && !isFenced(text, block);
  // The span of a fence starts on the line after its backticks.
  const lineStart = starts.at(block.kind === 'code' && !isIndented ? -2 : -1) ?? 0;
  const start = lineStart === 0 && text.startsWith('\uFEFF') ? 1 : lineStart;
  let containers = CONTAINERS.exec(text.slice(start, block.end))?.[0] ?? '';
  if (isIndented) containers = containers.replace(/(?:\t| {4})$/, '');
  const margin = containers.replace(/[^\s>]/g, ' ');
  // A comment of MDX is a paragraph to other parsers, which would run on into the block.
  const gap = comment.startsWith('{') && !block.item ? lineEnd + margin.trimEnd() : '';
  return insertion(start + containers.length, comment + gap + lineEnd + margin);
}

/** The edit that puts a comment on the line above the block at an offset or, where that would show, into the block. */
export function commentBefore(text: string, offset: number, comment: string): TextEdit | null {
  const block = blockFinder(text, bodyStartOf(text))(offset);
  return block ? (within(text, block, comment) ?? above(text, block, comment)) : null;
}
