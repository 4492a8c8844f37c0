import { lineEndOf, plainText } from '../base/text';
import { findOutsideCode } from './markdown';

const HEADING = /^## .*/gm;

/** In a note that a person wrote, where a code sample may hold what looks like a heading. */
function headingsOutsideCode(text: string): RegExpExecArray[] {
  const headings: RegExpExecArray[] = [];
  for (
    let found = findOutsideCode(text, 0, HEADING);
    found;
    found = findOutsideCode(text, found.index + found[0].length, HEADING)
  )
    headings.push(found);
  return headings;
}

/** Where the text under the last `## heading` of that name starts and ends. */
function findSection(
  text: string,
  heading: string,
  headings: readonly RegExpExecArray[],
): { start: number; end: number } | null {
  const index = headings.findLastIndex(
    ([line]) => line.slice(2).trim().toLowerCase() === heading.toLowerCase(),
  );
  const found = headings[index];
  return found
    ? { start: found.index + found[0].length, end: headings[index + 1]?.index ?? text.length }
    : null;
}

/** A section whose text cannot start another; empty when there is no text. */
export function formatSection(heading: string, text: string | undefined): string {
  if (!text?.trim()) return '';
  return `\n## ${heading}\n\n${plainText(text)
    .replaceAll('\0', '')
    .trim()
    .replace(/^(?=\\*## )/gm, '\\')}\n`;
}

/** What `formatSection` wrote, whose text may leave a fence open. */
export function readSection(text: string, heading: string): string {
  const section = findSection(text, heading, [...text.matchAll(HEADING)]);
  return section
    ? plainText(text.slice(section.start, section.end))
        .trim()
        .replace(/^\\(?=\\*## )/gm, '')
    : '';
}

/** The items of the list in a section, without their boxes. */
export function readSectionList(text: string, heading: string): string[] {
  const { start = 0, end = 0 } = findSection(text, heading, headingsOutsideCode(text)) ?? {};
  return [...text.slice(start, end).matchAll(/^[-*] (?:\[.\] )?(.+)/gm)].map(([, item = '']) => item.trim());
}

/** Adds text at the end of a note, in the note's own line ends. */
export function append(text: string, addition: string): string {
  if (addition === '') return text;
  return text + `${text.endsWith('\n') ? '' : '\n'}${addition}`.replaceAll('\n', lineEndOf(text));
}

/** Adds lines at the end of a section, which is started if the note has none. */
export function appendToSection(text: string, heading: string, lines: readonly string[]): string {
  const section = findSection(text, heading, headingsOutsideCode(text));
  if (!section || lines.length === 0) return append(text, formatSection(heading, lines.join('\n')));
  const end = section.start + text.slice(section.start, section.end).trimEnd().length;
  return text.slice(0, end) + lines.map((line) => lineEndOf(text) + line).join('') + text.slice(end);
}
