import { lineAt, oneLine } from '../../base/text';
import type { Note } from '../../document/notes/note';

/** A note's own words, with the line on which they start. Lines count from 1. */
export interface Sentence {
  readonly line: number;
  readonly text: string;
}

/** A sentence is followed this many characters to either side. */
const REACH = 300;
const ITEM = String.raw`[ \t]*(?:[-*+>|]|#+ |\d+[.)] |\`\`\`|~~~|<!--|\r?\n)`;
/** A sentence ends at a full stop, or at a line end that does not merely wrap a paragraph. */
const BREAK = new RegExp(
  String.raw`(?<=[^\d\s][.!?])(?<!\b(?:e\.g|i\.e|vs)\.)\s|\n(?=${ITEM})|(?<=^(?:#+ |<!--|---|\`\`\`).*|^\r?)\n`,
  'gm',
);

/** The sentence in which an offset lies. */
export function sentenceAround({ text, bodyStart }: Note, at: number): Sentence {
  const isBody = at >= bodyStart;
  const from = Math.max(isBody ? bodyStart : 0, at - REACH);
  const nearby = text.slice(from, at + REACH);
  const breaks = [...nearby.matchAll(isBody ? BREAK : /\n/g)].map(({ index }) => from + index);
  const start = (breaks.findLast((index) => index < at) ?? from - 1) + 1;
  const words = text.slice(start, breaks.find((index) => index > at) ?? at + REACH);
  return { line: lineAt(text, start + words.search(/\S/)), text: oneLine(words, 2 * REACH) };
}

function indexOfWhole(text: string, wanted: string, from: number): number {
  for (let at = text.indexOf(wanted, from); at !== -1; at = text.indexOf(wanted, at + wanted.length)) {
    if (!/[\w$]/.test(text.charAt(at - 1) + text.charAt(at + wanted.length))) return at;
  }
  return -1;
}

/** The sentence that holds the first of these texts to be found. The body goes before the frontmatter. */
export function sentenceWith(note: Note, texts: readonly string[]): Sentence | null {
  for (const from of [note.bodyStart, 0]) {
    for (const wanted of texts.filter(Boolean)) {
      const at = indexOfWhole(note.text, wanted, from);
      if (at !== -1) return sentenceAround(note, at);
    }
  }
  return null;
}

export function sentenceAt({ text }: Note, line: number | null): Sentence | null {
  return line === null ? null : { line, text: oneLine(text.split('\n', line).at(-1) ?? '', 2 * REACH) };
}
