import { parseMarkdown } from '../../document/markdown/parse';
import { lineStarts } from '../../document/markdown/span';
import type { Span } from '../../document/markdown/span';
import type { Diagnostic } from '../../references/diagnostic';
import { commentBefore } from './comment-before';
import { editsFor } from './replacements';
import type { TextEdit } from './replacements';

export type { TextEdit };

/** Where a broken reference stands in a text, or null when the text no longer has it there. */
export function spanOfBroken(
  text: string,
  { line, column, text: typed }: Diagnostic,
  starts = lineStarts(text),
): Span | null {
  const start = (starts[line - 1] ?? NaN) + (line === 1 && text.startsWith('\uFEFF') ? 1 : 0) + column - 1;
  return start >= 0 && text.startsWith(typed, start) ? { start, end: start + typed.length } : null;
}

/**
 * The edits that put each reference's successor in its place, and change no other byte. A reference that has no
 * successor, or that the text no longer has at its position, gets none. For a link whose label changes too, the
 * label's edit comes first. The check that gave a successor has tried its edit, so that check must be up to date.
 */
export function repairEdits(text: string, broken: readonly Diagnostic[]): Map<Diagnostic, TextEdit[]> {
  const starts = lineStarts(text);
  const replacements = broken.flatMap((diagnostic) => {
    const { kind, successor: next, target: from, moved_to: to, heading } = diagnostic;
    const span = spanOfBroken(text, diagnostic, starts);
    return span && next !== undefined ? { ...span, kind, next, from, to, heading, diagnostic } : [];
  });
  return new Map([...editsFor(text, replacements)].map(([{ diagnostic }, edits]) => [diagnostic, edits]));
}

/** An HTML comment is a syntax error in MDX. */
function commentIn(path: string, words: string): string {
  return /\.mdx$/i.test(path) ? `{/* <!-- ${words} --> */}` : `<!-- ${words} -->`;
}

/** Where the fence or the HTML block starts that a text leaves open at its end. Null when it leaves none open. */
function startOfOpenBlock(text: string): number | null {
  const probe = `${text}\n\n<!-- -->`;
  const last = parseMarkdown(probe, 0, probe.length, 'strict').blocks.at(-1);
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
  const comment = commentIn(path, `obsx-keep: ${kept}`);
  const open = startOfOpenBlock(text);
  if (open !== null) return { start: open, end: open, text: comment + lineEnd };
  const endsInKeep = /<!-- obsx-keep: .* -->\s*$/.test(text.slice(-600));
  const endings = text.endsWith(lineEnd + lineEnd) ? 2 : Number(text.endsWith(lineEnd));
  const gap = text === '' ? 0 : Math.max(0, (endsInKeep ? 1 : 2) - endings);
  return { start: text.length, end: text.length, text: lineEnd.repeat(gap) + comment + lineEnd };
}

/**
 * The edit that has the block at an offset passed over, and leaves the page as it renders. Null where the offset is in
 * no block, as in the frontmatter.
 */
export function ignoreEdit(text: string, offset: number, path = ''): TextEdit | null {
  return commentBefore(text, offset, commentIn(path, 'obsx-ignore'));
}
