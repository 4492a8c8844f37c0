import { inShortForm } from '../../base/shell';
import { GuardError } from '../../base/errors';
import type { Assessment } from '../audit/assessment';
import type { Workspace } from '../../engine/workspace';
import { syncConflictOriginal } from '../../document/notes/conflicts';
import { stamp } from '../../document/notes/dates';
import { editFrontmatter } from '../../document/notes/edit';
import type { Patch } from '../../document/notes/edit';
import { editNote } from '../../document/notes/edit-status';
import type { Note } from '../../document/notes/note';
import { spellStatus } from '../../document/notes/status-spelling';

/** Says why no command may write to a note, or gives null when it can be edited. */
export function whyNotEditable({ note, finding }: Assessment): string | null {
  if (syncConflictOriginal(note.path) !== null) return 'it is a sync conflict copy';
  const conflict = finding.reasons.find(({ code }) => code === 'sync_conflict' || code === 'merge_markers');
  return (note.damage ?? conflict)?.message ?? null;
}

export function assertEditable(assessment: Assessment): void {
  const cause = whyNotEditable(assessment);
  if (cause === null) return;
  const hint = inShortForm(assessment.finding.fix ?? 'Mend the note by hand first.');
  throw new GuardError('NoteNotEditable', `${assessment.note.path} cannot be edited: ${cause}`, hint);
}

/** A status as the project of a note spells it, such as `In Progress` for `in_progress`. */
export async function spelledStatus(workspace: Workspace, note: Note, status: string): Promise<string> {
  if (status === note.fields.status) return status;
  return spellStatus(status, note, await workspace.notes.all(workspace.scope), workspace.settings.statuses);
}

/**
 * The text of a note after any edit but `verify`. Only `verify` may make a note younger. An undated note is as old
 * as its last commit or its file, which this edit would renew, so its present time is written into `last_touched`.
 */
export function editedText(
  assessment: Assessment,
  patch: Patch,
  editBody: (text: string) => string = (text) => text,
): string {
  assertEditable(assessment);
  const { note, facts, finding } = assessment;
  const edited = editBody(editNote(note, patch));
  const mayBeOpen = note.stage === 'open' || patch.status !== undefined;
  if (edited === note.text || note.fields.timeKey !== null || !mayBeOpen) return edited;
  // Where git could not say, any date would be too young; the word keeps the note unknown until it is verified.
  const { at, obstacle } = facts.time;
  const isKnown = at !== null && (!obstacle || finding.reasons.some(({ code }) => code === 'too_old'));
  return editFrontmatter(note.path, edited, { last_touched: isKnown ? stamp(at) : 'unknown' });
}

/** Returns the error instead of throwing it, so that one note that cannot be edited does not stop the others. */
export function tryEdit(assessment: Assessment, patch: Patch): string | GuardError {
  try {
    return editedText(assessment, patch);
  } catch (error) {
    if (error instanceof GuardError) return error;
    throw error;
  }
}
