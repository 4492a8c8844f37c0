import { lineEndOf } from '../base/text';
import { readInlines } from '../markdown/inline';
import { parseMarkdown } from '../markdown/parse';
import { contains, lineStarts } from '../markdown/span';
import type { Span } from '../markdown/span';
import type { BrokenReference } from './reference';

export type TextEdit = Span & { readonly text: string };

/** Where a broken reference stands in a text, or null when the text no longer has it there. */
export function spanOfBroken(
  text: string,
  { line, column, text: typed }: BrokenReference,
  starts = lineStarts(text),
): Span | null {
  const start = (starts[line - 1] ?? NaN) + (line === 1 && text.startsWith('\uFEFF') ? 1 : 0) + column - 1;
  return start >= 0 && text.startsWith(typed, start) ? { start, end: start + typed.length } : null;
}

/** A link's label often repeats its target, or the end of it. It then has to change with the target. */
function labelEdit(
  text: string,
  label: Span,
  { target, moved_to: movedTo, text: typed, successor = '' }: BrokenReference,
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
 * successor, or that the text no longer has at its position, gets none.
 */
export function repairEdits(
  text: string,
  broken: readonly BrokenReference[],
): Map<BrokenReference, TextEdit[]> {
  const starts = lineStarts(text);
  const blocks = broken.some(({ kind }) => kind === 'link') ? parseMarkdown(text).blocks : [];
  const edits = new Map<BrokenReference, TextEdit[]>();
  const taken: Span[] = [];
  for (const reference of broken) {
    const span = spanOfBroken(text, reference, starts);
    if (!span || reference.successor === undefined) continue;
    const block = reference.kind === 'link' ? blocks.find((one) => contains(one, span.start)) : undefined;
    const label = block && readInlines(text, block).links.find(({ start }) => start === span.start)?.label;
    const own = [...(label ? labelEdit(text, label, reference) : []), { ...span, text: reference.successor }];
    if (own.some((edit) => taken.some((other) => other.start < edit.end && edit.start < other.end))) continue;
    taken.push(...own);
    edits.set(reference, own);
  }
  return edits;
}

/** The edit that says, at the end of a file, that a mention is meant wherever the file has it. */
export function keepEdit(text: string, kept: string): TextEdit {
  const lineEnd = lineEndOf(text);
  const endsInKeep = /<!-- obsx-keep: [^\n]* -->\s*$/.test(text.slice(-600));
  const endings = /(?:\r?\n){0,2}$/.exec(text.slice(-4))?.[0].split('\n').length ?? 1;
  const gap = text === '' ? 0 : Math.max(0, (endsInKeep ? 2 : 3) - endings);
  return {
    start: text.length,
    end: text.length,
    text: `${lineEnd.repeat(gap)}<!-- obsx-keep: ${kept} -->${lineEnd}`,
  };
}
