import { GuardError } from '../base/errors';
import type { Assessment } from '../freshness/assess';
import { stamp } from '../notes/dates';
import { editFrontmatter } from '../notes/edit';
import type { Patch } from '../notes/edit';
import type { Note } from '../notes/note';
import type { Change } from '../vault/vault';

/** Why no command may write to a note; null when it can be edited. */
export function whyNotEditable({ note, finding }: Assessment): string | null {
  return (note.damage ?? finding.reasons.find(({ code }) => code === 'sync_conflict'))?.message ?? null;
}

export function assertEditable(assessment: Assessment): void {
  const cause = whyNotEditable(assessment);
  if (cause === null) return;
  const hint = assessment.finding.fix ?? 'Mend the note by hand first.';
  throw new GuardError('NoteNotEditable', `${assessment.note.path} cannot be edited: ${cause}`, hint);
}

export function changeOf(note: Note, after: string): Change[] {
  return after === note.text ? [] : [{ path: note.path, before: note.text, after }];
}

/**
 * The text of a note after any edit but `verify`. Only `verify` renews a note, and an undated one goes by its
 * last commit or its mtime, which this very edit would move: so its time is written down first.
 */
export function editedText(
  assessment: Assessment,
  patch: Patch,
  editBody: (text: string) => string = (text) => text,
): string {
  assertEditable(assessment);
  const { note, facts } = assessment;
  const edited = editBody(editFrontmatter(note.path, note.text, patch));
  const mayBeOpen = note.stage === 'open' || patch.status !== undefined;
  if (edited === note.text || note.fields.timeKey !== null || facts.time.at === null || !mayBeOpen)
    return edited;
  return editFrontmatter(note.path, edited, { last_touched: stamp(facts.time.at) });
}

export function planEdit(assessment: Assessment, patch: Patch): Change[] {
  return changeOf(assessment.note, editedText(assessment, patch));
}

/** For an edit of many notes, which one that cannot be edited must not stop. */
export function tryEdit(assessment: Assessment, patch: Patch): string | GuardError {
  try {
    return editedText(assessment, patch);
  } catch (error) {
    if (error instanceof GuardError) return error;
    throw error;
  }
}
