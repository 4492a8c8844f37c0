import { lineEndOf, plainText } from '../base/text';

/** Where the text under the last `## heading` of that name starts and ends. */
function findSection(text: string, heading: string): { start: number; end: number } | null {
  const headings = [...text.matchAll(/^## +(.*)/gm)];
  const index = headings.findLastIndex(([, title]) => title?.trim().toLowerCase() === heading.toLowerCase());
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

export function readSection(text: string, heading: string): string {
  const section = findSection(text, heading);
  return section
    ? plainText(text.slice(section.start, section.end))
        .trim()
        .replace(/^\\(?=\\*## )/gm, '')
    : '';
}

/** The items of the list in a section, without their boxes. */
export function readSectionList(text: string, heading: string): string[] {
  return [...readSection(text, heading).matchAll(/^[-*] (?:\[.\] )?(.+)/gm)].map(([, item = '']) =>
    item.trim(),
  );
}

/** Adds text at the end of a note, in the note's own line ends. */
export function append(text: string, addition: string): string {
  if (addition === '') return text;
  return text + `${text.endsWith('\n') ? '' : '\n'}${addition}`.replaceAll('\n', lineEndOf(text));
}

/** Adds lines at the end of a section, which is started if the note has none. */
export function appendToSection(text: string, heading: string, lines: readonly string[]): string {
  const section = findSection(text, heading);
  if (!section || lines.length === 0) return append(text, formatSection(heading, lines.join('\n')));
  const end = section.start + text.slice(section.start, section.end).trimEnd().length;
  return text.slice(0, end) + lines.map((line) => lineEndOf(text) + line).join('') + text.slice(end);
}
