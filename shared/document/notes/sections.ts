import { groupBy } from '../../base/collections';
import { lineEndOf, plainText } from '../../base/text';
import { parseMarkdown } from '../markdown/parse';
import type { Heading, ListItem, Markdown } from '../markdown/parse';
import { contains } from '../markdown/span';
import { bodyStartOf } from './frontmatter';

interface Section {
  readonly markdown: Markdown;
  readonly heading: Heading;
  /** The outermost list items in the section and its subsections. */
  readonly items: readonly ListItem[];
}

/** Finds the last heading of a name, at any level, and whatever emphasis, emoji or colon it has. */
function findSection(text: string, name: string): Section | null {
  const wordsOf = (title: string): string | undefined =>
    title
      .toLowerCase()
      .match(/\p{L}+/gu)
      ?.join(' ');
  const markdown = parseMarkdown(text, bodyStartOf(text));
  const heading = markdown.headings.findLast((one) => wordsOf(one.text) === wordsOf(name));
  if (!heading) return null;
  const span = { start: heading.end, end: heading.sectionEnd };
  return {
    markdown,
    heading,
    items: markdown.items.filter((item) => !item.parent && contains(span, item.start)),
  };
}

/** Writes a section of a session note. A `## ` in the text is escaped, and a blank text gives no section. */
export function formatSection(heading: string, text: string | undefined): string {
  if (!text?.trim()) return '';
  return `\n## ${heading}\n\n${plainText(text)
    .replaceAll('\0', '')
    .trim()
    .replace(/^(?=\\*## )/gm, '\\')}\n`;
}

/**
 * Reads back the last section of a name that `formatSection` wrote. It goes by that function's escaping and not by
 * Markdown's rules, because a summary that leaves a code fence open must not hide the sections below it.
 */
export function readSection(text: string, heading: string): string {
  const section = plainText(text)
    .split(/^## /m)
    .slice(1)
    .findLast((part) => part.split('\n', 1)[0]?.trim().toLowerCase() === heading.toLowerCase());
  return (section ?? '')
    .replace(/^[^\n]*/, '')
    .trim()
    .replace(/^\\(?=\\*## )/gm, '');
}

/** The first line of each item of the list in a section, without its box. */
export function readSectionList(text: string, heading: string): string[] {
  const section = findSection(text, heading);
  if (!section) return [];
  const firstBlocks = groupBy(section.markdown.blocks, ({ item }) => item);
  return section.items.flatMap((item) => {
    const { start = 0, end = 0 } = firstBlocks.get(item)?.[0] ?? {};
    const [line = ''] = text.slice(start, end).split('\n', 1);
    return (item.box ? line.slice(line.indexOf(']') + 1) : line).trim() || [];
  });
}

/** Adds text at the end of a note, in the note's own line ends. */
export function append(text: string, addition: string): string {
  if (addition === '') return text;
  return text + `${text.endsWith('\n') ? '' : '\n'}${addition}`.replaceAll('\n', lineEndOf(text));
}

/** Adds lines to the list in a section, or at the section's end if it has no list. A missing section is started. */
export function appendToSection(text: string, name: string, lines: readonly string[]): string {
  if (lines.length === 0) return text;
  const section = findSection(text, name);
  if (!section) return append(text, formatSection(name, lines.join('\n')));
  const { heading, items } = section;
  const lastWord =
    items.findLast((item) => item.section === heading)?.end ??
    text.slice(0, heading.sectionEnd).trimEnd().length;
  const end = lastWord + (/^[ \t]*/.exec(text.slice(lastWord))?.[0].length ?? 0);
  return text.slice(0, end) + lines.map((line) => lineEndOf(text) + line).join('') + text.slice(end);
}
