import { judgeNotes } from '../../shared/backlog/audit/judge';
import type { Workspace } from '../../shared/engine/workspace';
import { unique } from '../../shared/base/collections';
import { oneLine, plural } from '../../shared/base/text';
import { findNote, findNotes } from '../../shared/engine/notes/find';
import { replaceSpans } from '../../shared/document/markdown/span';
import { keepEdit, repairEdits } from '../../shared/engine/repair/edits';
import type { TextEdit } from '../../shared/engine/repair/edits';
import { unifiedDiff } from '../../shared/vault/diff';
import { writeConflict } from '../../shared/vault/plan';
import type { Change } from '../../shared/vault/vault';
import { PreviewDialog } from '../dialogs/preview';
import type { BulkWrite } from '../dialogs/preview';
import type { Guard } from '../engine/guard';
import type { Action } from '../ui/elements';
import { notify, showNotice } from '../ui/notices';
import { CHANGED_MEANWHILE, shortChange } from '../ui/wording';
import { action } from './action';
import type { NoteActions } from './note-actions';
import { changeOf } from '../../shared/engine/writable';
import type { Diagnostic } from '../../shared/references/diagnostic';

type EditsFor = (text: string) => readonly TextEdit[];

interface Repair {
  readonly change: Change;
  readonly references: readonly Diagnostic[];
}

export function isRepairable({ successor }: Diagnostic): boolean {
  return successor !== undefined;
}

/** The same for a reference wherever its line has moved, as long as it would be repaired in the same way. */
function repairKey({ path, text, successor, removed_by: sha }: Diagnostic): string {
  return JSON.stringify([path, text, successor, sha]);
}

/** Checks the notes again, and plans those of the repairs that were shown which still apply. */
async function planRepairs(workspace: Workspace, shown: readonly Diagnostic[]): Promise<Repair[]> {
  const keys = new Set(shown.map(repairKey));
  const notes = await findNotes(workspace, unique(shown.map(({ path }) => path)));
  const { assessments } = await judgeNotes(workspace, new Date(), notes);
  return assessments.flatMap(({ note, finding }) => {
    const edits = repairEdits(
      note.text,
      finding.broken.filter((one) => keys.has(repairKey(one))),
    );
    const changes = changeOf(note, replaceSpans(note.text, [...edits.values()].flat()));
    return changes.map((change) => ({ change, references: [...edits.keys()] }));
  });
}

/** Resolves to null when nothing is left to repair. */
async function writeRepairs(workspace: Workspace, shown: readonly Diagnostic[]): Promise<string | null> {
  const repairs = await planRepairs(workspace, shown);
  await workspace.vault.exclusive(() => workspace.vault.write(repairs.map(({ change }) => change)));
  const count = repairs.flatMap(({ references }) => references).length;
  return count === 0 ? null : `Repaired ${plural(count, 'reference')} in ${plural(repairs.length, 'note')}`;
}

/** Previews the repair of these references. */
export function previewRepairs(title: string, references: readonly Diagnostic[]): BulkWrite {
  const shown = references.filter(isRepairable);
  const left = references.length - shown.length;
  const leftRemark =
    left > 0 ? ` History shows no successor for ${plural(left, 'other')}, which only you can mend.` : '';
  return {
    title,
    button: (count) => `Repair ${plural(count, 'note')}`,
    async propose(workspace) {
      const repairs = await planRepairs(workspace, shown);
      return {
        intro: `Each reference gets the path or name that took its place. Nothing else changes, and no note counts as verified.${leftRemark}`,
        items: repairs.map(({ change, references: own }) => ({
          path: change.path,
          detail: unique(own.map(shortChange)).join('; '),
        })),
        changes: repairs.map(({ change: { path, before, after } }) => ({
          path,
          diff: unifiedDiff(path, before, after),
        })),
      };
    },
    async apply(workspace, paths) {
      const chosen = new Set(paths);
      const done = await writeRepairs(
        workspace,
        shown.filter(({ path }) => chosen.has(path)),
      );
      return { done: done ?? 'Nothing was left to repair' };
    },
  };
}

/** Repairs references in one click if they are all in one note, and after a preview otherwise. */
export function repairAction(guard: Guard, references: readonly Diagnostic[]): Action {
  const shown = references.filter(isRepairable);
  const isOneNote = shown.every(({ path }) => path === shown[0]?.path);
  return action(guard, isOneNote ? 'Repair' : 'Repair…', 'wrench', async () => {
    if (!isOneNote) return new PreviewDialog(guard, previewRepairs('Repair references', references)).open();
    const result = await guard.change(async (workspace) => ({ done: await writeRepairs(workspace, shown) }));
    if (result.done === null) showNotice([CHANGED_MEANWHILE]);
    else notify(result.done, result);
  });
}

/** Edits a note's file, for where there is no editor to do it in. */
export async function editFile(guard: Guard, path: string, editsFor: EditsFor, done: string): Promise<void> {
  const written = await guard.change(async (workspace) => {
    const note = await findNote(workspace, path);
    const changes = changeOf(note, replaceSpans(note.text, editsFor(note.text)));
    if (changes.length === 0) throw writeConflict(path);
    await workspace.vault.exclusive(() => workspace.vault.write(changes));
    return {};
  });
  notify(done, written);
}

/** What can be done about one underlined reference. `apply` makes the edit, in the editor or in the file. */
export function referenceActions(
  { guard, notes }: { readonly guard: Guard; readonly notes: NoteActions },
  reference: Diagnostic,
  apply: (editsFor: EditsFor, done: string) => Promise<void> | void,
): Action[] {
  const mention = `\`${oneLine(reference.text, 80)}\``;
  const repair = action(guard, 'Repair', 'wrench', () =>
    apply((text) => repairEdits(text, [reference]).get(reference) ?? [], `Repaired ${mention}`),
  );
  const keep = action(guard, 'Keep', 'check', () =>
    apply((text) => [keepEdit(text, reference.text, reference.path)], `Kept ${mention}`),
  );
  return [...(isRepairable(reference) ? [repair] : []), keep, notes.showChanges(reference.path, reference)];
}
