import { matchesOf } from '../../base/text';
import { parseMarkdown } from '../markdown/parse';
import type { Markdown } from '../markdown/parse';

/** Blank lines are not counted. */
const TOP_LINES = 40;
const TOP_CHARACTERS = 8000;

/**
 * The first lines of a note's body, where its title and its status may stand. Parsing is the costliest step in
 * reading a note, so it goes no further than the last line that may hold what is looked for.
 */
export class NoteTop {
  private parsed: { readonly length: number; readonly markdown: Markdown } | undefined;

  constructor(
    private readonly text: string,
    private readonly bodyStart: number,
  ) {}

  /** Parses up to a few lines past the last one that matches `sign`. It gives null when no line matches. */
  parseAround(sign: RegExp, linesAfter: number): Markdown | null {
    const top = this.text.slice(this.bodyStart, this.bodyStart + TOP_CHARACTERS);
    if (!sign.test(top)) return null;
    const lines = matchesOf(top, /\S.*/g);
    const last = lines.slice(0, TOP_LINES).findLastIndex(([line]) => sign.test(line));
    const end = last === -1 ? undefined : (lines[last + linesAfter] ?? lines.at(-1));
    if (!end) return null;
    const length = end.index + end[0].length;
    if (!this.parsed || this.parsed.length < length)
      this.parsed = { length, markdown: parseMarkdown(this.text, this.bodyStart, this.bodyStart + length) };
    return this.parsed.markdown;
  }

  /** The first level-1 heading. A deeper one, such as `## Steps`, names a section and not the note. */
  title(): string | null {
    const headings = this.parseAround(/(?<!#)#[ \t]|=[ \t]*$/m, 0)?.headings;
    return headings?.find(({ level, text }) => level === 1 && text !== '')?.text ?? null;
  }
}
