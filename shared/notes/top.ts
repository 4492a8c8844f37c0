import { parseMarkdown } from '../markdown/parse';
import type { Markdown } from '../markdown/parse';

const TOP_LINES = 40;
const TOP_CHARACTERS = 8000;

/**
 * The first lines of a note's body, where its title and its status may stand. Parsing is the costliest step in
 * reading a note, so these lines are parsed only when they may hold what is looked for.
 */
export class NoteTop {
  private readonly lines: string;
  private parsed: Markdown | undefined;

  constructor(
    private readonly text: string,
    private readonly bodyStart: number,
  ) {
    this.lines = text.slice(bodyStart, bodyStart + TOP_CHARACTERS);
  }

  /** Null when the first lines have no match for `sign`. Blank lines are not counted. */
  parseIfItHas(sign: RegExp): Markdown | null {
    if (!sign.test(this.lines)) return null;
    const filledLines = /\S.*/g;
    for (let count = 0; count < TOP_LINES && filledLines.test(this.lines);) count++;
    const length = filledLines.lastIndex || this.lines.length;
    return (this.parsed ??= parseMarkdown(this.text, this.bodyStart, this.bodyStart + length));
  }

  /** The first level-1 heading. A deeper one, such as `## Steps`, names a section and not the note. */
  title(): string | null {
    const headings = this.parseIfItHas(/^\uFEFF? {0,3}(?:#[ \t]|=)/m)?.headings;
    return headings?.find(({ level, text }) => level === 1 && text !== '')?.text ?? null;
  }
}
