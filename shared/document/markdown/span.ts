import { countWhile } from '../../base/collections';

/** A piece of a text, as offsets into it. The character at `end` is not part of it. */
export interface Span {
  readonly start: number;
  readonly end: number;
}

/** A place in a text as an editor shows it. Both numbers start at 1. */
export interface Position {
  readonly line: number;
  readonly column: number;
}

export function contains(outer: Span, offset: number): boolean {
  return offset >= outer.start && offset < outer.end;
}

/** The offset at which each line starts. A line may end in LF, CRLF or CR. */
export function lineStarts(text: string): number[] {
  const starts = [0];
  const lineEnd = /\r\n?|\n/g;
  while (lineEnd.test(text)) starts.push(lineEnd.lastIndex);
  return starts;
}

/** Turns offsets into positions. A byte order mark takes no column. */
export function positionFinder(text: string): (offset: number) => Position {
  const starts = lineStarts(text);
  return (offset) => {
    const line = countWhile(starts, (start) => start <= offset);
    const lineStart = line === 1 && text.startsWith('\uFEFF') ? 1 : (starts[line - 1] ?? 0);
    return { line, column: offset - lineStart + 1 };
  };
}

/** Puts new text in the place of each span, and changes nothing else. The spans must not overlap. */
export function replaceSpans(text: string, edits: readonly (Span & { readonly text: string })[]): string {
  let result = '';
  let copiedTo = 0;
  for (const edit of edits.toSorted((a, b) => a.start - b.start)) {
    if (edit.start < copiedTo) throw new Error('two edits of one text overlap');
    result += text.slice(copiedTo, edit.start) + edit.text;
    copiedTo = edit.end;
  }
  return result + text.slice(copiedTo);
}
