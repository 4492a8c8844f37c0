import { structuredPatch } from 'diff';
import { MAX_EDITS } from '../../vault/diff';
import type { Lines } from '../../repo/code/entry';
import { splitLines } from '../../repo/code/fingerprint';
import { WORD } from '../../rules/name/tokens';

/** One piece of a unified diff. */
export interface Hunk {
  readonly path: string;
  readonly old_start: number;
  readonly old_lines: number;
  readonly new_start: number;
  readonly new_lines: number;
  /** Each starts with a space, `-` or `+`. */
  readonly lines: readonly string[];
  /** How many lines of a long hunk were left out. */
  readonly omitted: number;
}

/** The changed lines that matter: those within the spans, or that hold one of the names. */
export interface Focus {
  readonly before: Lines | null;
  readonly after: Lines | null;
  readonly names: readonly string[];
}

interface Row {
  readonly text: string;
  readonly oldLine: number;
  readonly newLine: number;
}

const CONTEXT = 3;
const MAX_LINES = 40;
const MAX_LINE_LENGTH = 300;

function rowsOf(before: string, after: string): Row[][] {
  const options = { context: CONTEXT, maxEditLength: MAX_EDITS };
  const marked = (mark: string, text: string): string[] => splitLines(text).map((line) => mark + line);
  const hunks = structuredPatch('', '', before, after, '', '', options)?.hunks ?? [
    { oldStart: 1, newStart: 1, lines: [...marked('-', before), ...marked('+', after)] },
  ];
  return hunks.map(({ oldStart: oldLine, newStart: newLine, lines }) =>
    lines
      .filter((text) => !text.startsWith('\\'))
      .map((text) => ({
        text,
        oldLine: text.startsWith('+') ? oldLine : oldLine++,
        newLine: text.startsWith('-') ? newLine : newLine++,
      })),
  );
}

function isInFocus({ text, oldLine, newLine }: Row, { before, after, names }: Focus): boolean {
  const within = (span: Lines | null, line: number): boolean =>
    !!span && line >= span.from && line <= span.to;
  if (text.startsWith(' ')) return false;
  if (!before && !after) return !!text.match(WORD)?.some((word) => names.includes(word));
  if (text.startsWith('-')) return within(before, oldLine);
  return after ? within(after, newLine) : within(before, oldLine) || within(before, oldLine - 1);
}

function hunkOf(path: string, all: readonly Row[], firstWanted: number): Hunk {
  const from = Math.max(0, Math.min(firstWanted - CONTEXT, all.length - MAX_LINES));
  const rows = all.slice(from, from + MAX_LINES);
  const [oldLines = 0, newLines = 0] = ['+', '-'].map(
    (mark) => rows.filter(({ text }) => !text.startsWith(mark)).length,
  );
  const { oldLine = 1, newLine = 1 } = rows[0] ?? {};
  return {
    path,
    // As in any unified diff, an empty side is placed by the line before it.
    old_start: oldLines === 0 ? oldLine - 1 : oldLine,
    old_lines: oldLines,
    new_start: newLines === 0 ? newLine - 1 : newLine,
    new_lines: newLines,
    lines: rows.map(({ text }) =>
      text.length > MAX_LINE_LENGTH ? `${text.slice(0, MAX_LINE_LENGTH)}…` : text,
    ),
    omitted: all.length - rows.length,
  };
}

/** The hunks between two texts that have a line in focus. When none has, it gives them all. */
export function hunksBetween(path: string, before: string, after: string, focus: Focus): Hunk[] {
  const all = rowsOf(before, after).map((rows) => ({
    rows,
    at: rows.findIndex((row) => isInFocus(row, focus)),
  }));
  const wanted = all.filter(({ at }) => at !== -1);
  return (wanted.length > 0 ? wanted : all).map(({ rows, at }) => hunkOf(path, rows, at));
}
