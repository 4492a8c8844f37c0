import { readInlines } from '../markdown/inline';
import type { Block, Heading, Markdown } from '../markdown/parse';
import { contains } from '../markdown/span';
import type { Span } from '../markdown/span';
import { obsidianComments } from './comments';
import { isCommonStatus, REMARK_START, statusWord } from './status-words';

const NAME = String.raw`(?:(?:current|task|story|spec|overall)[ ]){0,2}status`;
const MARKS = String.raw`(?:[*_]{1,3}|</?(?:b|strong)>)`;
/** A field starts its line, perhaps after an emoji or a callout's type, or follows another field on it. */
const FIELD_START = String.raw`(?:^(?:\[!\w+\][+-]?)?[^\p{L}\p{N}\x60"'<*_~]{0,8}|[ ][|·•—–][ ]{1,4}|[ ](?=\*\*))`;
/** `Status:`, `**Status**:`, `**Status:**`, `**Status** -` or Dataview's `status::`. */
const LABEL = new RegExp(
  String.raw`${FIELD_START}(?<opening>${MARKS})?${NAME}(?<closing>${MARKS}?\s?(?:::?|：)(?:${MARKS}(?=\s|$))?|${MARKS}\s[-–—]\s)`,
  'iu',
);
/** Dataview's field within a sentence: `[status:: done]` or `(status:: done)`. */
const BRACKETED_FIELD = /(?<=[[(]status::)(?:\[\[[^\]]*\]\]|[^\])])+/i;
/** A heading, a table's cell or a paragraph that says "Status" and no more. */
const LABEL_ALONE = new RegExp(String.raw`^[^\p{L}]{0,10}${NAME}[^\p{L}]{0,6}$`, 'iu');
/** Where a value ends before its line does: at the next field, a comment or a line break. */
const VALUE_END =
  /\s[|·•—–]\s+[*_]*[\p{L} ]{1,24}[*_]*:|\s\*\*[\p{L} ]{1,24}(?::\*\*|\*\*:)|<!--|<br\b|%%|\\$|\s\^[\w-]+$/u;
/** Sections that describe the note as a whole. Under any other heading, a status is that of a step or a finding. */
const ABOUT_THE_NOTE =
  /^[^\p{L}]*(?:(?:task|story|document|issue) )?(?:meta(?:data)?|info(?:rmation)?|details|properties|overview|summary|header)[^\p{L}]*$/iu;

const FIELD = /^[^:：]{1,40}(?:[:：]|\s[-–—]\s)/;
const PROPERTY = /^[^\p{L}]*[\p{L}\d_ -]+[*_]*::/u;

const MAX_LINE_LENGTH = 1000;
const MAX_WORDS_WITHOUT_LABEL = 4;

function textOf({ text }: Markdown, { start, end }: Span): string {
  return text.slice(start, end);
}

/** The lines of a block that a reader sees, without their indentation and quote marks. */
function visibleLines(markdown: Markdown, block: Block, hidden: readonly Span[]): Span[] {
  const text = textOf(markdown, block);
  const comments = [...hidden, ...(text.includes('<!--') ? readInlines(markdown.text, block).comments : [])];
  return [...text.matchAll(/[^\s>].*/g)]
    .map(({ index, 0: line }) => ({
      start: block.start + index,
      end: block.start + index + Math.min(line.length, MAX_LINE_LENGTH),
    }))
    .filter(({ start }) => !comments.some((comment) => contains(comment, start)));
}

/** Leaves out the spaces around a value, and the emphasis or backticks around the whole of it. Null if it is empty. */
function tightened(markdown: Markdown, span: Span): Span | null {
  const typed = textOf(markdown, span);
  const value = typed.slice(0, VALUE_END.exec(typed)?.index).trim();
  const marks = /^(\*{1,3}|_{1,2}|`)(?:(?!\1).)+\1$/.exec(value)?.[1]?.length ?? 0;
  const start = span.start + typed.indexOf(value);
  return /[^\s*_`]/.test(value) ? { start: start + marks, end: start + value.length - marks } : null;
}

/** The value of a field such as `**Status:** Done` on one line. */
function labelledValue(markdown: Markdown, line: Span): Span | null {
  const typed = textOf(markdown, line);
  const isInCode = (offset: number): boolean => typed.slice(0, offset).split('`').length % 2 === 0;
  const bracketed = BRACKETED_FIELD.exec(typed);
  if (bracketed && !isInCode(bracketed.index)) {
    const start = line.start + bracketed.index;
    return tightened(markdown, { start, end: start + bracketed[0].length });
  }
  const label = LABEL.exec(typed);
  // In "the **status**: done", the word is part of a sentence. After another field it is a field too.
  if (!label || isInCode(label.index) || (label.index > 0 && !typed.slice(0, label.index).includes(':')))
    return null;
  const start = label.index + label[0].length;
  // In `**Status: Done**`, the emphasis that opened before the label closes after the value.
  const { opening, closing = '' } = label.groups ?? {};
  const end = opening && !/[*_<]/.test(closing) ? typed.indexOf(opening.replace('<', '</'), start) : -1;
  return tightened(markdown, { start: line.start + start, end: end === -1 ? line.end : line.start + end });
}

function cellsOf(markdown: Markdown, row: Block): Span[] {
  return [...textOf(markdown, row).matchAll(/[^|]+/g)].map(({ index, 0: cell }) => ({
    start: row.start + index,
    end: row.start + index + Math.min(cell.length, MAX_LINE_LENGTH),
  }));
}

/** The row `| Status | Done |`, or the column "Status" of a table that has a single row under its header. */
function valueInTable(markdown: Markdown, row: Block, next: Block | undefined): Span | null {
  const isLabel = (cell: Span): boolean => LABEL_ALONE.test(textOf(markdown, cell));
  const cells = cellsOf(markdown, row);
  const pairValue =
    cells.length === 2 && cells.findIndex(isLabel) === 0 && cells[1] ? tightened(markdown, cells[1]) : null;
  const header = row.lead?.kind === 'row' ? row.lead : null;
  // In a header, the second cell is more often the name of a column, as in `| Status | Meaning |`.
  if (!header) return pairValue && isCommonStatus(textOf(markdown, pairValue)) ? pairValue : null;
  const isOnlyRow = next?.kind !== 'row' && /^[\s|:-]+$/.test(markdown.text.slice(header.end, row.start));
  const cell = isOnlyRow ? cells[cellsOf(markdown, header).findIndex(isLabel)] : undefined;
  return pairValue ?? (cell ? tightened(markdown, cell) : null);
}

/** The line below a "Status" heading, unless it is a sentence, a link, another field or one of a list of steps. */
function valueBelowLabel(markdown: Markdown, line: Span, { item }: Block): Span | null {
  const isStep =
    item && markdown.items.some((other) => other !== item && other.lead === item.lead && other.box);
  const value = isStep ? null : tightened(markdown, line);
  if (!value) return null;
  const typed = textOf(markdown, value);
  const isField = REMARK_START.exec(typed)?.[0] === ':' && !/^[^:]*:[*_\s]*\d{4}-/.test(typed);
  const isShort = statusWord(typed).split('_').length <= MAX_WORDS_WITHOUT_LABEL && !/^!?\[[^[]/.test(typed);
  return !isField && (isShort || isCommonStatus(typed)) ? value : null;
}

/** Whether a section is the note's opening, or one such as "Status" or "Metadata" that speaks of the whole note. */
function isAboutTheNote(section: Heading | null, markdown: Markdown): boolean {
  if (!section) return true;
  const isTitle = section === markdown.headings[0] && section.level === 1;
  const isGeneral =
    LABEL_ALONE.test(section.text) || ABOUT_THE_NOTE.test(section.text) || LABEL.test(section.text);
  return isTitle || (isGeneral && isAboutTheNote(section.parent, markdown));
}

/**
 * A list's item speaks for the note only where it is itself a field, as `- Status: done` is. A field that is attached to
 * an item's words, as a property of a block in Logseq is, belongs to that one item.
 */
function isAboutItsItem(markdown: Markdown, block: Block, lines: readonly Span[], value: Span): boolean {
  const { item, lead } = block;
  if (!item) return false;
  if (item.box || (lead?.item === item && lead.start >= item.start)) return true;
  const { text, blocks } = markdown;
  if (!/::\s*$/.test(text.slice(block.start, value.start))) {
    const isOnFirstLine = !text.slice(block.start, value.start).includes('\n');
    const isField = (line: Span): boolean => line.start > value.start || FIELD.test(textOf(markdown, line));
    // Where other items follow, the lines below an item's first are about that item.
    return (
      !isOnFirstLine &&
      (markdown.items.some((other) => other !== item && other.lead === item.lead) || !lines.every(isField))
    );
  }
  // The properties of a page in Logseq fill its first block, and nothing else stands in it.
  const upToHere = blocks.filter((other) => other.item?.lead === item.lead && other.start <= block.start);
  return !upToHere.every((other) =>
    visibleLines(markdown, other, []).every((line) => PROPERTY.test(textOf(markdown, line))),
  );
}

/** Finds the value of a status line, heading, table cell or inline field in the top of a note's body. */
export function findStatusLine(markdown: Markdown): Span | null {
  const { blocks } = markdown;
  const hidden = obsidianComments(markdown);
  let isBelowLabel = false;
  for (const [index, block] of blocks.entries()) {
    if (block.kind === 'html' && textOf(markdown, block).startsWith('<!--')) continue;
    const isText = block.kind === 'paragraph' || block.kind === 'heading';
    const isCandidate = isAboutTheNote(block.section, markdown) && !block.item?.parent;
    const inTable = isCandidate && block.kind === 'row' && valueInTable(markdown, block, blocks[index + 1]);
    if (inTable) return inTable;
    if (!isText || !isCandidate) {
      isBelowLabel = false;
      continue;
    }
    const lines = visibleLines(markdown, block, hidden);
    const labelled = lines.map((line) => labelledValue(markdown, line)).find((value) => value !== null);
    if (labelled && !isAboutItsItem(markdown, block, lines, labelled)) return labelled;
    for (const line of block.kind === 'heading' ? lines.slice(0, 1) : lines) {
      const value = isBelowLabel && block.kind === 'paragraph' && valueBelowLabel(markdown, line, block);
      if (value) return value;
      isBelowLabel = !block.item && LABEL_ALONE.test(textOf(markdown, line));
    }
  }
  return null;
}
