import { groupBy } from '../base/collections';
import { composed } from '../base/text';
import { parseMarkdown } from '../document/markdown/parse';
import type { Block, Heading } from '../document/markdown/parse';
import { lineStarts, positionFinder } from '../document/markdown/span';
import { bodyStartOf, findBlock, splitEntries } from '../document/notes/frontmatter';
import { shortHash } from './hash';

/** A paragraph, a list item, a table row, a fence, a heading or a description: what one verdict is about. */
export interface TextBlock {
  /** Its whole lines, with any list marker or fence, as offsets into the text and as line numbers. */
  readonly start: number;
  readonly end: number;
  readonly line: number;
  readonly endLine: number;
  /** A hash of its words, which is the same however they are wrapped, indented or numbered. */
  readonly words: string;
  /** The index of the heading that it stands under. */
  readonly section?: number;
  /** The index of its table's header, or of the block that leads into its list. */
  readonly lead?: number;
  /** Set when the text has other blocks with the same words: how many of those stand before it. */
  readonly twin?: number;
}

const COMMENT = /<!--(?:(?!<!--)[^])*?-->/g;
const TAG = /<\/?[a-z][^<>]*>/gi;
const EMPTY_ANCHOR = /<a\s[^<>]*(?:\/>|>\s*<\/a>)/gi;
const FENCE = /^[\s>]*(?:(?:[-*+]|\d+[.)])\s+)?(?:```|~~~)/;

/** In prose, white space counts only where it parts two words, so that padding a table changes nothing. */
function wordsOf(text: string, { kind, isQuoted, start, end }: Block): string {
  const typed = composed(text.slice(start, end));
  const unquoted = isQuoted ? typed.replace(/^[ \t>]+/gm, '') : typed;
  if (kind === 'code') return unquoted.replace(/\s+/g, ' ').trim();
  const visible = unquoted.replace(COMMENT, '').replace(/\s+/g, ' ').trim();
  if (kind === 'html' && visible.replace(TAG, '').trim() === '') return '';
  if (kind === 'paragraph' && visible.replace(EMPTY_ANCHOR, '').trim() === '') return '';
  const bare =
    kind === 'row'
      ? visible.replace(/^\||\|$/g, '')
      : kind === 'heading'
        ? visible.replace(/ (?:#+|=+|-+)$/, '')
        : visible;
  return bare.replace(/(?<!\w) | (?!\w)/g, '');
}

/**
 * The frontmatter's `description`, which an agent reads before a skill or a rule, and a site shows above a page. Other
 * keys are settings. How YAML quotes or folds it is no part of its words.
 */
function descriptionOf(text: string): Pick<TextBlock, 'start' | 'end' | 'words'> | null {
  const frontmatter = bodyStartOf(text) > 0 ? findBlock(text) : null;
  if (!frontmatter) return null;
  const yaml = text.slice(frontmatter.start, frontmatter.end);
  const entry = splitEntries(yaml).find(({ key }) => key?.toLowerCase() === 'description');
  if (!entry) return null;
  const value = composed(yaml.slice(entry.valueStart, entry.end)).replace(/^\s*[|>][-+\d]*\s/, '');
  const words = value
    .replace(/["'\\]/g, '')
    .replace(/\s+/g, ' ')
    .trim();
  if (words === '') return null;
  const [start, end] = [entry.start, yaml.slice(0, entry.end).trimEnd().length];
  return {
    start: frontmatter.start + start,
    end: frontmatter.start + end,
    words: shortHash(`description: ${words}`),
  };
}

/**
 * The blocks of a text. A comment, a lone tag, an empty anchor or a link's definition says nothing to a reader, and is
 * none.
 */
export function readBlocks(text: string, bodyStart: number): TextBlock[] {
  const starts = lineStarts(text);
  const positionOf = positionFinder(text);
  const textOfLine = (line: number): string => text.slice(starts[line - 1] ?? text.length, starts[line]);
  const indexes = new Map<Block | Heading | null, number>();
  const description = descriptionOf(text.slice(0, bodyStart));
  const blocks: TextBlock[] = description
    ? [
        {
          ...description,
          line: positionOf(description.start).line,
          endLine: positionOf(description.end - 1).line,
        },
      ]
    : [];
  for (const block of parseMarkdown(text, bodyStart).blocks) {
    const { kind, section, item, lead } = block;
    const words = kind === 'definition' ? '' : wordsOf(text, block);
    if (words === '') continue;
    let [line, endLine] = [positionOf(block.start).line, positionOf(block.end - 1).line];
    const isHeader = kind === 'row' && /^[\s>]*[|:-][\s|:-]*$/.test(textOfLine(line + 1));
    if (isHeader) endLine++;
    if (kind === 'code' && line - 1 > (blocks.at(-1)?.endLine ?? 0) && FENCE.test(textOfLine(line - 1))) {
      line--;
      let closing = endLine + 1;
      while (closing < starts.length && textOfLine(closing).trim() === '') closing++;
      if (FENCE.test(textOfLine(closing))) endLine = closing;
    }
    const start = line === 1 && text.startsWith('\uFEFF') ? 1 : (starts[line - 1] ?? 0);
    indexes.set(block, blocks.length);
    if (kind === 'heading' && section) indexes.set(section, blocks.length);
    blocks.push({
      start,
      end: start + text.slice(start, starts[endLine]).trimEnd().length,
      line,
      endLine,
      words: shortHash(words),
      section: indexes.get(kind === 'heading' ? (section?.parent ?? null) : section),
      lead: indexes.get(kind === 'row' && !isHeader ? lead : (item?.lead ?? null)),
    });
  }
  const alike = groupBy(blocks, ({ words }) => words);
  const seen = new Map<string, number>();
  return blocks.map((block) => {
    if (alike.get(block.words)?.length === 1) return block;
    const twin = seen.get(block.words) ?? 0;
    seen.set(block.words, twin + 1);
    return { ...block, twin };
  });
}
