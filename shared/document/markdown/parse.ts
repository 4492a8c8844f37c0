import type { Token } from 'markdown-it';
import { MODULE_CODE } from './dialect';
import type { Dialect } from './dialect';
import { parser } from './parser';
import { lineStarts } from './span';
import type { Span } from './span';

/** A heading. Its span is its own lines, and its section runs on to `sectionEnd`. */
export interface Heading extends Span {
  readonly level: number;
  /** As it was typed, with any emphasis or backticks, and without the `#` marks or the underline. */
  readonly text: string;
  /** Where the next heading of the same or a higher level starts, or the text ends. */
  readonly sectionEnd: number;
  readonly parent: Heading | null;
}

/** A checkbox, such as `[ ]`, `[x]` or the Tasks plugin's `[/]` and `[-]`. */
export interface Box {
  /** The character between the brackets. */
  readonly mark: string;
  readonly isTicked: boolean;
  /** The offset of the opening bracket. */
  readonly start: number;
}

/** A list item. Its span includes the items that are nested in it. */
export interface ListItem extends Span {
  readonly parent: ListItem | null;
  readonly section: Heading | null;
  readonly box: Box | null;
  /** The block that leads into its list: the one before the list, or the text of its parent item. */
  readonly lead: Block | null;
}

/** A run of text. Its span starts after any list marker or `#`, and for code it leaves the fences out. */
export interface Block extends Span {
  readonly kind: 'heading' | 'paragraph' | 'row' | 'code' | 'html' | 'definition';
  /** The heading that it stands under. For a heading, that is the heading itself. */
  readonly section: Heading | null;
  readonly item: ListItem | null;
  readonly isQuoted: boolean;
  /** For fenced code: the first word after the fence, in lower case. */
  readonly language: string;
  /** For a table's row: the header row. For any other block: the block before it. */
  readonly lead: Block | null;
}

/** The structure of a text, in the order of the text. All offsets count from the start of the whole text. */
export interface Markdown {
  readonly text: string;
  readonly blocks: readonly Block[];
  readonly headings: readonly Heading[];
  readonly items: readonly ListItem[];
}

type Draft<T> = { -readonly [Key in keyof T]: T[Key] };

/** The marks in use for a box. Other letters in brackets are labels, as spec-kit's `[P]` is. */
const BOX = /^\[([ xX/>!?~✓✔-]?)\](?![([])/u;

class Builder {
  readonly blocks: Block[] = [];
  readonly headings: Draft<Heading>[] = [];
  readonly items: Draft<ListItem>[] = [];
  private readonly starts: number[];
  private readonly openItems: Draft<ListItem>[] = [];
  private readonly listLeads: (Block | null)[] = [];
  private section: Draft<Heading> | null = null;
  private headerRow: Block | null = null;
  private quoteDepth = 0;

  constructor(
    private readonly text: string,
    private readonly from: number,
    private readonly to: number,
  ) {
    this.starts = lineStarts(text.slice(from, to));
  }

  add(token: Token, next: Token | undefined): void {
    const [first = 0, last = 0] = token.map ?? [];
    switch (token.type) {
      case 'heading_open':
        return this.addHeading(this.lines(first, last), Number(token.tag.slice(1)), next?.content ?? '');
      case 'paragraph_open':
        return this.addParagraph(this.content(this.lines(first, last), next?.content ?? ''));
      case 'fence': {
        const lineCount = token.content.split('\n').length - (/(?:^|\n)$/.test(token.content) ? 1 : 0);
        const language = /^[\w+#-]*/.exec(token.info.trim().toLowerCase())?.[0];
        return void this.addBlock('code', this.lines(first + 1, first + 1 + lineCount), { language });
      }
      case 'code_block':
        return void this.addBlock('code', this.lines(first, last));
      case MODULE_CODE:
        return void this.addBlock('code', this.lines(first, last), { language: MODULE_CODE });
      case 'html_block':
        return void this.addBlock('html', this.lines(first, last));
      case 'reference_definition':
        return void this.addBlock('definition', this.lines(first, last));
      case 'table_open':
        this.headerRow = null;
        return;
      case 'tr_open': {
        const row = this.addBlock('row', this.lines(first, last), this.headerRow && { lead: this.headerRow });
        this.headerRow ??= row;
        return;
      }
      case 'bullet_list_open':
      case 'ordered_list_open':
        return void this.listLeads.push(this.blocks.at(-1) ?? null);
      case 'bullet_list_close':
      case 'ordered_list_close':
        return void this.listLeads.pop();
      case 'list_item_open':
        return this.openItem(this.lines(first, last));
      case 'list_item_close':
        return void this.openItems.pop();
      case 'blockquote_open':
      case 'blockquote_close':
        this.quoteDepth += token.nesting;
    }
  }

  /** From the start of one line to the last visible character before another. Lines count from 0. */
  private lines(first: number, last: number): Span {
    const offsetOf = (line: number): number => this.from + (this.starts[line] ?? this.to - this.from);
    const start = offsetOf(first);
    return { start, end: start + this.text.slice(start, offsetOf(last)).trimEnd().length };
  }

  /** Leaves out the list, quote and heading marks that stand before a block's first word. */
  private content({ start, end }: Span, content: string): Span {
    const lineEnd = content.indexOf('\n');
    const firstLine = lineEnd === -1 ? content : content.slice(0, lineEnd).trimEnd();
    return { start: start + Math.max(0, this.text.slice(start, end).indexOf(firstLine)), end };
  }

  private addBlock(kind: Block['kind'], { start, end }: Span, more?: Partial<Block> | null): Block {
    const block: Block = {
      kind,
      start,
      end,
      section: this.section,
      item: this.openItems.at(-1) ?? null,
      isQuoted: this.quoteDepth > 0,
      language: more?.language ?? '',
      lead: more?.lead ?? this.blocks.at(-1) ?? null,
    };
    this.blocks.push(block);
    return block;
  }

  private addHeading(span: Span, level: number, text: string): void {
    let parent = this.section;
    for (; parent && parent.level >= level; parent = parent.parent) parent.sectionEnd = span.start;
    this.section = { start: span.start, end: span.end, level, text, sectionEnd: this.to, parent };
    this.headings.push(this.section);
    this.addBlock('heading', this.content(span, text));
  }

  private addParagraph(span: Span): void {
    const item = this.openItems.at(-1);
    const startsItem = item && (this.blocks.at(-1)?.start ?? -1) < item.start;
    const mark = startsItem ? BOX.exec(this.text.slice(span.start, span.start + 4))?.[1] : undefined;
    if (item && mark !== undefined) item.box = { mark, isTicked: /[xX✓✔]/u.test(mark), start: span.start };
    this.addBlock('paragraph', span);
  }

  private openItem(span: Span): void {
    const parent = this.openItems.at(-1) ?? null;
    const item = {
      start: span.start,
      end: span.end,
      parent,
      section: this.section,
      box: null,
      lead: this.listLeads.at(-1) ?? null,
    };
    this.items.push(item);
    this.openItems.push(item);
  }
}

/**
 * The one reader of Markdown structure. `from` is where the body starts, after any frontmatter. A caller that
 * needs only the top of a note passes `to`, as parsing is the costliest step in reading one.
 */
export function parseMarkdown(
  text: string,
  from = 0,
  to = text.length,
  dialect: Dialect = 'markdown',
): Markdown {
  const start = text[from] === '\uFEFF' ? from + 1 : from;
  const tokens: Token[] = [];
  const body = text.slice(start, to).replace(/\r\n?/g, '\n');
  parser().block.parse(body, parser(), { dialect }, tokens);
  const builder = new Builder(text, start, Math.min(to, text.length));
  tokens.forEach((token, index) => builder.add(token, tokens[index + 1]));
  return { text, blocks: builder.blocks, headings: builder.headings, items: builder.items };
}
