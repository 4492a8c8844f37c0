import { matchesOf } from '../../base/text';
import { MODULE_CODE } from '../../document/markdown/dialect';
import type { Dialect } from '../../document/markdown/dialect';
import { parseMarkdown } from '../../document/markdown/parse';
import type { Markdown } from '../../document/markdown/parse';
import { renderedTextIn } from '../../document/markdown/rendered';
import { bodyStartOf } from '../../document/notes/frontmatter';
import type { Entries } from '../../references/entry-history';
import { lettersOf } from '../../document/conventions/slugs';
import type { SlugStyle } from '../../document/conventions/slugs';

/** Among a page's anchors, this says that a generator adds headings to it, so that not all of them can be seen. */
export const MORE_HEADINGS = '*';
/** This says that the page has a component or a macro, which may have anchors of its own. */
export const MORE_IDS = '**';

/** A renamed heading or region is known again by this many characters below it. */
const BODY_LENGTH = 80;
/** `{#id}`, `{: #id .class}`, `[#id]`, or `#id` in a comment of MDX, at the end of a heading. */
const HEADING_ID = /(?:\\?\{(?::|\/\*)? ?(?:\.[\w-]+ )*#([^\s{}]+?)(?:\*\/| [^{}]*)?\\?\}|\[#([^\s[\]]+)\])$/;
/** The id of a tag, the same as an attribute in braces, or Obsidian's `^block`. */
const ID = /\s(?:id|name)\s*=\s*["']?([^"'\s>]+)|\{:? ?#([\w.:-]+)[^}\n]*\}|\s(\^[\w-]+)\s*$/gm;
const HTML_HEADING = /<h([1-6])(?:\s[^<>]*)?>(.{1,1000}?)<\/h\1>/gis;
/** An include of text. In MyST, which has labels such as `(setup)=`, an anchor may also lead to any other page. */
const INCLUDES_TEXT =
  /^\s*(?:-+8<-|\{\{ *#include|\{%-? ?include|\{!|<!--\s*(?:@include|include:? \S+\.\w+ *-->)|\([\w.:-]+\)=\s*$)/m;
/** A shortcode of Hugo at the start of a line. One that is closed again only wraps the text inside it. */
const SHORTCODE = /^[ \t]*\{\{[<%] *([\w/.-]+)/gm;
const IMPORTS_TEXT = /^import .*\.mdx?["']/m;
const COMPONENT_OR_MACRO = /^[ \t]*(?:<(?!Tab(?:s|Item)\b)[A-Z][a-z]|\{\{|\{%)/m;
/** Sites make a heading of a component such as `<Step title="Install">`. */
const COMPONENT_TITLE = /<[A-Z][a-z]\w*\s(?:[^<>]{0,200}\s)?title="([^"]+)"/g;

interface Title {
  readonly start: number;
  readonly source: string;
  readonly body: string;
}

const bodyFrom = (text: string, start: number, end = text.length): string =>
  text
    .slice(start, Math.min(end, start + 4 * BODY_LENGTH))
    .trim()
    .slice(0, BODY_LENGTH);

function titlesIn({ text, headings, blocks }: Markdown): Title[] {
  const inHtml = blocks.flatMap(({ kind, start, end }) =>
    (kind === 'code' ? [] : matchesOf(text.slice(start, end), HTML_HEADING)).map(
      ({ index, 2: source = '' }) => ({ start: start + index, source: source.trim(), body: '' }),
    ),
  );
  const typed = headings.map(({ start, text: source, end, sectionEnd }) => ({
    start,
    source,
    body: bodyFrom(text, end, sectionEnd),
  }));
  return [...typed, ...inHtml].sort((a, b) => a.start - b.start);
}

function hasMoreHeadings(prose: string, modules: string): boolean {
  // `::: shop.cart` has mkdocstrings write a reference. Where `:::` also closes, it is a box such as `::: tip`.
  const hasReference = /^\s*::: *[\w.-]+\s*$/m.test(prose) && !/^\s*:::\s*$/m.test(prose);
  const shortcodes = new Set(matchesOf(prose, SHORTCODE).map(([, name = '']) => name));
  const hasShortcode = [...shortcodes].some((name) => !name.startsWith('/') && !shortcodes.has(`/${name}`));
  return (
    hasReference ||
    hasShortcode ||
    INCLUDES_TEXT.test(prose) ||
    IMPORTS_TEXT.test(prose) ||
    IMPORTS_TEXT.test(modules)
  );
}

/**
 * Each anchor of a page. That of a heading comes with the first words below it. Other spellings that hold come
 * without, so that they are never taken for a heading's new name.
 */
export function readAnchors(text: string, style: SlugStyle, dialect: Dialect): Entries {
  const markdown = parseMarkdown(text, bodyStartOf(text), text.length, dialect);
  const rendered = renderedTextIn(markdown);
  const anchors = new Map<string, string>();
  const counts = new Map<string, number>();
  const add = (anchor: string, body: string): void => void (anchors.has(anchor) || anchors.set(anchor, body));
  const numbered = (slug: string): string => {
    let [anchor, count] = [slug, counts.get(slug) ?? 0];
    while (counts.has(anchor)) anchor = `${slug}${style.joint}${++count}`;
    counts.set(slug, count).set(anchor, counts.get(anchor) ?? 0);
    return anchor;
  };
  for (const { source, body } of titlesIn(markdown)) {
    const { 1: inBraces, 2: inBrackets } = HEADING_ID.exec(source) ?? [];
    const id = inBraces ?? inBrackets;
    const isNamed = id !== undefined && (style.takesIds || source.endsWith('*/}'));
    if (id !== undefined) add(id, isNamed ? body : '');
    if (isNamed) continue;
    // Tools differ on whether the space beside an image, a comment or a component becomes a hyphen.
    const words = rendered(source);
    const [whole, trimmed] = [style.slugOf(words), style.slugOf(words.trim())];
    add(numbered(trimmed), body);
    if (whole !== trimmed) add(numbered(whole), body);
  }
  const textOf = (blocks: Markdown['blocks']): string =>
    blocks.map(({ start, end }) => text.slice(start, end)).join('\n');
  const prose = textOf(markdown.blocks.filter(({ kind, language }) => kind !== 'code' || language === ''));
  for (const [, id, attribute, block] of matchesOf(`\n${prose}`, ID)) add(id ?? attribute ?? block ?? '', '');
  const outsideCode = textOf(markdown.blocks.filter(({ kind }) => kind !== 'code'));
  if (
    hasMoreHeadings(outsideCode, textOf(markdown.blocks.filter(({ language }) => language === MODULE_CODE)))
  )
    add(MORE_HEADINGS, '');
  if (COMPONENT_OR_MACRO.test(outsideCode)) add(MORE_IDS, '');
  for (const [, title = ''] of matchesOf(outsideCode, COMPONENT_TITLE)) add(style.slugOf(title), '');
  return [...anchors];
}

/** What each heading of a page says, by its letters and digits. */
export function readHeadings(text: string, dialect: Dialect): Map<string, string> {
  const markdown = parseMarkdown(text, bodyStartOf(text), text.length, dialect);
  const rendered = renderedTextIn(markdown);
  const titles = titlesIn(markdown).map(({ source }) => rendered(source).trim());
  return new Map(titles.map((title) => [lettersOf(title), title]));
}

/** The named parts of a file that an include may ask for, each with its first words. */
export function readRegions(text: string, mark: RegExp): Entries {
  return matchesOf(text, mark).map(({ index, 0: { length }, 1: name = '' }) => {
    const [body = ''] = bodyFrom(text, index + length).split(name);
    return [name, body];
  });
}
