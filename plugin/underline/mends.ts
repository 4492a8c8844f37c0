import { oneLine } from '../../shared/base/text';
import { replaceSpans } from '../../shared/document/markdown/span';
import { ignoreEdit, keepEdit, repairEdits, spanOfBroken } from '../../shared/engine/repair/edits';
import type { TextEdit } from '../../shared/engine/repair/edits';
import { carryVerdicts } from '../../shared/engine/review/carry';
import { changeWithoutReading } from '../../shared/engine/repair/plan';
import { whyNotWritable } from '../../shared/engine/writable';
import { GuardError } from '../../shared/base/errors';
import type { Diagnostic } from '../../shared/references/diagnostic';
import { changedMeanwhile, findAgain, judgeAgain } from '../engine/as-shown';
import { writePlan } from '../engine/guard';
import type { Guard } from '../engine/guard';
import { notify } from '../ui/notices';

/** An edit of a note that settles one broken reference. */
export interface Mend {
  readonly label: string;
  readonly icon: string;
  /** What the notice says afterwards. */
  readonly done: string;
  /** It says nothing new, so the verdict on its block outlasts it. */
  readonly isRepair?: boolean;
  /** It settles every mention of the same words in the note. */
  readonly isForWholeNote?: boolean;
  /** `current` is the reference as a check of this very text has found it. */
  readonly editsFor: (text: string, current: Diagnostic) => readonly TextEdit[];
}

function replacing(label: string, done: string, successor: string): Mend {
  const editsFor: Mend['editsFor'] = (text, current) =>
    [...repairEdits(text, [{ ...current, successor }]).values()].flat();
  return { label, icon: 'wrench', done, isRepair: true, editsFor };
}

function ignoring(text: string, current: Diagnostic): TextEdit[] {
  const edit = ignoreEdit(text, spanOfBroken(text, current)?.start ?? -1, current.path);
  if (edit) return [edit];
  throw new GuardError('NoteNotEditable', 'a property cannot be ignored', 'Keep the mention instead.');
}

export function mendsFor({ text: mention, successor, guess }: Diagnostic): Mend[] {
  const quoted = `\`${oneLine(mention, 80)}\``;
  return [
    ...(successor === undefined ? [] : [replacing('Repair', `Repaired ${quoted}`, successor)]),
    ...(guess === undefined ? [] : [replacing('Take the guess', `Replaced ${quoted}`, guess)]),
    {
      label: 'Keep',
      icon: 'check',
      done: `Kept ${quoted}`,
      isForWholeNote: true,
      editsFor: (text, { path }) => [keepEdit(text, mention, path)],
    },
    { label: 'Ignore block', icon: 'eye-off', done: `The block of ${quoted} is ignored`, editsFor: ignoring },
  ];
}

/** Mends a note's file, for where there is no editor to do it in. */
export async function mendFile(guard: Guard, shown: Diagnostic, mend: Mend): Promise<void> {
  const written = await guard.change('Editing the note', async (workspace) => {
    const [assessment] = await judgeAgain(workspace, [shown.path]);
    if (!assessment) throw changedMeanwhile();
    const { note, finding } = assessment;
    const refusal = whyNotWritable(workspace, note);
    if (refusal !== null) throw new GuardError('NoteNotEditable', refusal, '');
    const text = replaceSpans(note.text, mend.editsFor(note.text, findAgain(shown, finding.broken)));
    if (text === note.text) throw changedMeanwhile();
    const carried = mend.isRepair ? await carryVerdicts(workspace, [{ note, text }]) : [];
    await writePlan(workspace, [...changeWithoutReading(workspace, note, text), ...carried]);
    return {};
  });
  notify(mend.done, written);
}
