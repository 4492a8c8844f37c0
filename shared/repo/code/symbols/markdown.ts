import MarkdownIt, { type Token } from 'markdown-it';
import type { Outline, SymbolSpan } from './outline';

interface Section {
  readonly title: string;
  readonly level: number;
  /** Its heading's place among the file's tokens. */
  readonly index: number;
  /** The line of its heading, counted from 0. */
  readonly line: number;
}

const FRONTMATTER = /^---[ \t]*\n(?:.*\n)*?(?:---|\.\.\.)[ \t]*(?=\n|$)/;
const COMMENT = /<!--.*?-->/gs;

const TABLE_RULE = /^(?=.*\|)(?=.*-)[ |:-]+$/m;

// These two rules are off because they would drop text: definitions of links, and cells past a table's last column.
const markdown = new MarkdownIt({ html: true }).disable(['reference', 'table']);

const squeezed = (text: string): string => text.replace(/[ \t\n]+/g, ' ').trim();

/** Simplifies a title as GitHub does for an anchor, so that `#getting-started` finds "Getting started". */
function slug(title: string): string {
  return title
    .toLowerCase()
    .replace(/[^\p{L}\p{M}\p{N}\s_-]/gu, '')
    .replace(/[\s-]+/g, ' ')
    .trim();
}

export function outlineMarkdown(text: string): Outline {
  const body = text.replace(FRONTMATTER, (block) => block.replace(/[^\n]/g, ''));
  const tokens = markdown.parse(body, {});
  const sections = tokens.flatMap(({ type, level, tag, map }, index): Section[] =>
    type === 'heading_open' && level === 0 && map
      ? [{ title: titleOf(tokens[index + 1]), level: Number(tag.slice(1)), index, line: map[0] }]
      : [],
  );

  const spanOf = (section: Section): SymbolSpan => {
    const next = sections.find(({ index, level }) => index > section.index && level <= section.level);
    return {
      startLine: section.line + 1,
      endLine:
        body
          .split('\n')
          .slice(0, next?.line)
          .findLastIndex((line) => line.trim() !== '') + 1,
      canonical: tokens.slice(section.index, next?.index).map(blockText).filter(Boolean).join('\n'),
    };
  };

  return {
    names: [...new Set(sections.map(({ title }) => title))].filter(Boolean),
    find(name) {
      const spans = select(sections, name).map(spanOf);
      if (spans.length === 0) return null;
      return {
        startLine: Math.min(...spans.map(({ startLine }) => startLine)),
        endLine: Math.max(...spans.map(({ endLine }) => endLine)),
        canonical: spans
          .map(({ canonical }) => canonical)
          .sort()
          .join('\n'),
      };
    },
  };
}

function select(sections: readonly Section[], name: string): Section[] {
  const spellings = [squeezed, (title: string) => squeezed(title).toLowerCase(), slug];
  const matches = spellings.map((spell) =>
    sections.filter(({ title }) => spell(title) && spell(title) === spell(name)),
  );
  return matches.find((found) => found.length > 0) ?? [];
}

function titleOf(inline: Token | undefined): string {
  const words = (inline?.children ?? []).map(({ type, content }) => {
    if (type === 'softbreak') return ' ';
    return type === 'text' || type === 'code_inline' ? content : '';
  });
  return squeezed(words.join(''));
}

/** Users' pins hash this, so it is written here and not by the library's renderer, which may change. */
function blockText(token: Token): string {
  switch (token.type) {
    case 'inline': {
      const text = squeezed((token.children ?? []).map(inlineText).join(''));
      return TABLE_RULE.test(token.content) ? withoutPadding(text) : text;
    }
    case 'fence':
    case 'code_block':
      return `<pre ${token.info.trim()}>${token.content.replace(/\n$/, '')}</pre>`;
    case 'html_block':
      return squeezed(token.content.replace(COMMENT, ''));
    case 'paragraph_open':
    case 'paragraph_close':
      return '';
    default:
      return tagText(token);
  }
}

function withoutPadding(table: string): string {
  return table.replace(/ ?\| ?/g, '|').replace(/(?<=\|):?-+:?(?=\|)/g, '-');
}

function inlineText(token: Token): string {
  switch (token.type) {
    case 'text':
      return token.content;
    case 'softbreak':
    case 'hardbreak':
      return ' ';
    case 'html_inline':
      return token.content.replace(COMMENT, '');
    case 'code_inline':
      return `\`${token.content}\``;
    default:
      return tagText(token) + token.content;
  }
}

function tagText(token: Token): string {
  const values = ['href', 'src', 'title', 'start'].flatMap((name) => token.attrGet(name) ?? []);
  return `<${token.nesting < 0 ? '/' : ''}${[token.tag, ...values].join(' ')}>`;
}
