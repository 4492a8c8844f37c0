import type { MarkdownIt, StateBlock, StateInline } from 'markdown-it';
import { MODULE_CODE } from './dialect';

/** A tag or a comment that has not ended by then is read as plain Markdown, so that no text takes quadratic time. */
const MAX_LINES = 300;
const MAX_INLINE_COMMENT = 5000;
const CODE_INDENT = 4;
const FENCE = /^(?:`{3,}(?=[^`]*$)|~{3,})/;
/** The content of the four elements that are named here is no Markdown. */
const TAG = /^<\/?(?!(?:pre|script|style|textarea)\b)(?:[A-Za-z][\w.-]*(?:[\s/>]|$)|>)/;
/** MkDocs indents the body of an admonition (`!!! note`), of one that folds (`??? note`) and of a tab (`=== "Linux"`). */
const ADMONITION = /^(?:!!! ?\w|\?\?\?\+? ?[\w"]|===[!+]? ")/;

type BlockRule = (state: StateBlock, first: number, end: number, isSilent: boolean) => boolean;

const isMdx = (state: StateBlock): boolean => state.env.dialect === 'mdx';
const indentOf = (state: StateBlock, line: number): number => (state.sCount[line] ?? 0) - state.blkIndent;
const lineOf = ({ src, bMarks, tShift, eMarks }: StateBlock, line: number): string =>
  src.slice((bMarks[line] ?? 0) + (tShift[line] ?? 0), eMarks[line]).trimEnd();

/** The first line from `first` on that passes a test, or else `end`. */
function findLine(state: StateBlock, first: number, end: number, test: (text: string) => boolean): number {
  let line = first;
  while (line < end && !test(lineOf(state, line))) line++;
  return line;
}

function addBlock(state: StateBlock, type: string, first: number, end: number): true {
  state.push(type, '', 0).map = [first, end];
  state.line = end;
  return true;
}

/** Reads the lines that are indented as far as this one as Markdown, and not as code. */
function readIndented(state: StateBlock, first: number, end: number, indent: number): true {
  state.blkIndent += indent;
  state.level++;
  state.md.block.tokenize(state, first, end);
  state.level--;
  state.blkIndent -= indent;
  return true;
}

const admonition: BlockRule = (state, first, end, isSilent) => {
  if (indentOf(state, first) >= CODE_INDENT || !ADMONITION.test(lineOf(state, first))) return false;
  const body = state.skipEmptyLines(first + 1);
  if (body >= end || indentOf(state, body) < CODE_INDENT) return false;
  if (isSilent) return true;
  addBlock(state, 'paragraph_open', first, first + 1);
  state.push('inline', '', 0).content = lineOf(state, first);
  return readIndented(state, body, end, CODE_INDENT);
};

/** MDX has no indented code, since people indent what stands between tags. */
const mdxIndent: BlockRule = (state, first, end) =>
  isMdx(state) &&
  indentOf(state, first) >= CODE_INDENT &&
  readIndented(state, first, end, indentOf(state, first));

/** For the same reason, the lines of a fence may be indented more or less than its start. */
const mdxFence: BlockRule = (state, first, end) => {
  const [marks] = (isMdx(state) && FENCE.exec(lineOf(state, first))) || [];
  if (marks === undefined) return false;
  const last = findLine(state, first + 1, end, (text) => text.startsWith(marks) && /^(?:`+|~+)$/.test(text));
  const fence = state.push('fence', 'code', 0);
  fence.info = lineOf(state, first).slice(marks.length);
  fence.content = state.getLines(first + 1, last, 0, true);
  state.line = Math.min(last + 1, end);
  fence.map = [first, state.line];
  return true;
};

const mdxModule: BlockRule = (state, first, end) =>
  isMdx(state) &&
  state.level === 0 &&
  /^(?:import|export) /.test(lineOf(state, first)) &&
  addBlock(
    state,
    MODULE_CODE,
    first,
    findLine(state, first, end, (text) => text === ''),
  );

/** Docusaurus reads `.md` files as MDX too, so a comment in braces is one in any file. It may hold blank lines. */
const blockComment: BlockRule = (state, first, end) => {
  if (indentOf(state, first) >= CODE_INDENT || !lineOf(state, first).startsWith('{/*')) return false;
  const limit = Math.min(end, first + MAX_LINES);
  const last = findLine(state, first, limit, (text) => text.includes('*/}'));
  return last < limit && addBlock(state, 'html_block', first, last + 1);
};

function inlineComment(state: StateInline, isSilent: boolean): boolean {
  const { src, pos, posMax } = state;
  if (!src.startsWith('{/*', pos)) return false;
  const reach = pos === 0 ? posMax : Math.min(posMax, pos + MAX_INLINE_COMMENT);
  const length = src.slice(pos, reach).indexOf('*/}') + '*/}'.length;
  if (length < '{/**/}'.length) return false;
  if (!isSilent) state.push('html_inline', '', 0).content = src.slice(pos, pos + length);
  state.pos += length;
  return true;
}

/**
 * HTML runs on to a blank line. So it would swallow the start of a fence right below a tag, and the fence's end would
 * open another. Here a fence ends it. In MDX, Markdown starts again after any line that ends with a tag.
 */
const tag: BlockRule = (state, first, end, isSilent) => {
  if (state.env.dialect === 'strict') return false;
  if (indentOf(state, first) >= CODE_INDENT || !TAG.test(lineOf(state, first))) return false;
  if (isSilent) return isMdx(state) && /^<[^<>]*>$/.test(lineOf(state, first));
  const limit = Math.min(end, first + MAX_LINES);
  const endsTag = (text: string): boolean => isMdx(state) && text.endsWith('>');
  const last = findLine(state, first, limit, (text) => text === '' || FENCE.test(text) || endsTag(text));
  if (last === limit || lineOf(state, last) === '') return false;
  return addBlock(state, 'html_block', first, FENCE.test(lineOf(state, last)) ? last : last + 1);
};

/** Teaches markdown-it what MDX and MkDocs add to the structure of a page. */
export function addSiteSyntax({ block, inline }: MarkdownIt): void {
  const endsParagraph = { alt: ['paragraph'] };
  block.ruler.before('table', 'mdx_indent', mdxIndent);
  block.ruler.before('table', 'mdx_fence', mdxFence);
  block.ruler.before('table', 'mdx_module', mdxModule);
  block.ruler.before('table', 'mdx_comment', blockComment);
  block.ruler.before('table', 'admonition', admonition, endsParagraph);
  block.ruler.before('html_block', 'tag', tag, endsParagraph);
  inline.ruler.before('html_inline', 'mdx_comment', inlineComment);
}
