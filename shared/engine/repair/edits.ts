import { readInlines } from '../../document/markdown/inline';
import { parseMarkdown } from '../../document/markdown/parse';
import { contains, lineStarts } from '../../document/markdown/span';
import type { Span } from '../../document/markdown/span';
import type { Diagnostic } from '../../references/diagnostic';

export type TextEdit = Span & { readonly text: string };

/** Where a broken reference stands in a text, or null when the text no longer has it there. */
export function spanOfBroken(
  text: string,
  { line, column, text: typed }: Diagnostic,
  starts = lineStarts(text),
): Span | null {
  const start = (starts[line - 1] ?? NaN) + (line === 1 && text.startsWith('\uFEFF') ? 1 : 0) + column - 1;
  return start >= 0 && text.startsWith(typed, start) ? { start, end: start + typed.length } : null;
}

/** A link's label often repeats its target, or the end of it. It then has to change with the target. */
function labelEdit(
  text: string,
  label: Span,
  { target, moved_to: movedTo, text: typed, successor = '' }: Diagnostic,
): TextEdit[] {
  const [, marks = '', words = ''] = /^([`*_]*)(.*?)[`*_]*$/s.exec(text.slice(label.start, label.end)) ?? [];
  const segments = words.replace(/\/$/, '').split('/').length;
  const slash = words.endsWith('/') ? '/' : '';
  let next = words;
  if (words === typed) next = successor;
  else if (movedTo === undefined || !/[./]/.test(words)) return [];
  else if (words === target + slash) next = movedTo + slash;
  else if (`${target}${slash}`.endsWith(`/${words}`))
    next = movedTo.split('/').slice(-segments).join('/') + slash;
  const start = label.start + marks.length;
  return next === words ? [] : [{ start, end: start + words.length, text: next }];
}

/**
 * The edits that put each reference's successor in its place, and change no other byte. A reference that has no
 * successor, or that the text no longer has at its position, gets none. For a link whose label
 * changes too, the label's edit comes first.
 */
export function repairEdits(text: string, broken: readonly Diagnostic[]): Map<Diagnostic, TextEdit[]> {
  const starts = lineStarts(text);
  const blocks = broken.some(({ kind }) => kind === 'link') ? parseMarkdown(text).blocks : [];
  const edits = new Map<Diagnostic, TextEdit[]>();
  const taken: Span[] = [];
  const isFree = ({ start, end }: Span): boolean =>
    taken.every((other) => other.end <= start || end <= other.start);
  for (const reference of broken) {
    const span = spanOfBroken(text, reference, starts);
    if (!span || reference.successor === undefined) continue;
    const block = reference.kind === 'link' ? blocks.find((one) => contains(one, span.start)) : undefined;
    const label = block && readInlines(text, block).links.find(({ start }) => start === span.start)?.label;
    if (!isFree(span)) continue;
    // A label that is a broken reference itself has been repaired already, as it stands before its target.
    const own = [
      ...(label ? labelEdit(text, label, reference) : []).filter(isFree),
      { ...span, text: reference.successor },
    ];
    taken.push(...own);
    edits.set(reference, own);
  }
  return edits;
}

/** Where the fence or the HTML block starts that a text leaves open at its end. Null when it leaves none open. */
function startOfOpenBlock(text: string): number | null {
  const last = parseMarkdown(`${text}\n\n<!-- -->`).blocks.at(-1);
  if (!last || last.start >= text.length + 2) return null;
  const starts = lineStarts(`${text}\n\n`).filter((start) => start <= last.start);
  // The span of a fence starts on the line after its backticks.
  const start = starts.at(last.kind === 'code' ? -2 : -1) ?? 0;
  return start === 0 && text.startsWith('\uFEFF') ? 1 : start;
}

/**
 * The edit that says that a mention is meant wherever the file has it. The comment goes at the end of the file or,
 * where readers would see it there, before the fence that was left open.
 */
export function keepEdit(text: string, kept: string, path = ''): TextEdit {
  const lineEnd = /\r\n?|\n/.exec(text)?.[0] ?? '\n';
  // An HTML comment is a syntax error in MDX.
  const comment = /\.mdx$/i.test(path)
    ? `{/* <!-- obsx-keep: ${kept} --> */}`
    : `<!-- obsx-keep: ${kept} -->`;
  const open = startOfOpenBlock(text);
  if (open !== null) return { start: open, end: open, text: comment + lineEnd };
  const endsInKeep = /<!-- obsx-keep: .* -->\s*$/.test(text.slice(-600));
  const endings = text.endsWith(lineEnd + lineEnd) ? 2 : Number(text.endsWith(lineEnd));
  const gap = text === '' ? 0 : Math.max(0, (endsInKeep ? 1 : 2) - endings);
  return { start: text.length, end: text.length, text: lineEnd.repeat(gap) + comment + lineEnd };
}
