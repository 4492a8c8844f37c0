import { groupBy } from '../../base/collections';
import type { Note } from '../../document/notes/note';
import type { Diagnostic } from '../../references/diagnostic';

/** A note before the change, with what was broken in it then. */
export interface EarlierText {
  readonly note: Note;
  /** Null for a note about another repo than the changed one. Only its text can then show what is new. */
  readonly broken: readonly Diagnostic[] | null;
}

const keyOf = ({ kind, text }: Diagnostic): string => `${kind} ${text}`;

function lineReader({ text }: Note): (reference: Diagnostic) => string {
  const lines = text.split('\n');
  return ({ line }) => lines[line - 1]?.trim() ?? '';
}

/**
 * The broken references of a note that were not broken before the change. Lines move, so references are matched by
 * their text. Where there are more of one text than before, those on lines that did not change are the old ones.
 */
export function newlyBroken<Broken extends Diagnostic>(
  note: Note,
  broken: readonly Broken[],
  earlier: EarlierText | null,
): Broken[] {
  if (!earlier || broken.length === 0) return [...broken];
  if (!earlier.broken) return broken.filter(({ text }) => !earlier.note.text.includes(text));
  const [lineNow, lineThen] = [lineReader(note), lineReader(earlier.note)];
  const before = groupBy(earlier.broken, keyOf);
  const old = new Set(
    [...groupBy(broken, keyOf)].flatMap(([key, references]) => {
      const known = before.get(key) ?? [];
      const oldLines = new Set(known.map(lineThen));
      const isEdited = (reference: Broken): number => Number(!oldLines.has(lineNow(reference)));
      return references.toSorted((a, b) => isEdited(a) - isEdited(b)).slice(0, known.length);
    }),
  );
  return broken.filter((reference) => !old.has(reference));
}
