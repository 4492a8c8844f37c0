import { isCertain, isStatement } from '../../shared/references/diagnostic';
import type { Diagnostic } from '../../shared/references/diagnostic';
import { action } from '../actions/action';
import type { NoteActions } from '../actions/note-actions';
import { markAsRecord } from '../actions/records';
import type { Guard } from '../engine/guard';
import { goToLine, stillTrue } from '../review/actions';
import type { Action } from '../ui/elements';
import type { ReferenceCard } from './card';
import { mendsFor } from './mends';
import type { Mend } from './mends';

export interface UnderlineContext {
  readonly guard: Guard;
  readonly notes: NoteActions;
  readonly card: ReferenceCard;
}

/** What can be done about one marked place. `apply` makes an edit, in the editor or in the file. */
export function offersFor(
  { guard, notes }: UnderlineContext,
  reference: Diagnostic,
  apply: (mend: Mend) => Promise<void>,
): Action[] {
  const { path, line } = reference;
  if (isStatement(reference)) return [stillTrue(guard, reference), goToLine(guard, path, line)];
  return [
    ...mendsFor(reference).map((mend) => action(guard, mend.label, mend.icon, () => apply(mend))),
    ...(isCertain(reference) ? [] : [markAsRecord(guard, path)]),
    notes.showChanges(path, reference),
  ];
}
