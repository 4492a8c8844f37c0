import { unique } from '../../shared/base/collections';
import { plural } from '../../shared/base/text';
import { changeWithoutReading, withRepairs } from '../../shared/engine/repair/plan';
import { carryVerdicts } from '../../shared/engine/review/carry';
import type { Workspace } from '../../shared/engine/workspace';
import { whyNotWritable } from '../../shared/engine/writable';
import type { Note } from '../../shared/document/notes/note';
import { isRepairable } from '../../shared/references/diagnostic';
import type { Diagnostic } from '../../shared/references/diagnostic';
import { unifiedDiff } from '../../shared/vault/diff';
import { PreviewDialog } from '../dialogs/preview';
import type { BulkWrite, Item } from '../dialogs/preview';
import { changedMeanwhile, contentKeyOf, judgeAgain } from '../engine/as-shown';
import { writePlan } from '../engine/guard';
import type { Guard } from '../engine/guard';
import type { Action } from '../ui/elements';
import { notify } from '../ui/notices';
import { shortChange } from '../ui/wording';
import { action } from './action';

interface Repair {
  readonly note: Note;
  readonly text: string;
  readonly references: readonly Diagnostic[];
}

/** Checks the notes again, and plans those of the repairs that were shown which still apply. */
async function planRepairs(
  workspace: Workspace,
  shown: readonly Diagnostic[],
): Promise<{ repairs: Repair[]; refused: Item[] }> {
  const keys = new Set(shown.map(contentKeyOf));
  const planned = { repairs: [] as Repair[], refused: [] as Item[] };
  const assessments = await judgeAgain(workspace, unique(shown.map(({ path }) => path)));
  for (const [index, { note, finding }] of assessments.entries()) {
    const still = finding.broken.filter((one) => keys.has(contentKeyOf(one)));
    const { text, repaired } = withRepairs(note, still);
    const refusal = whyNotWritable(workspace, note);
    if (refusal !== null) planned.refused.push({ path: note.path, detail: refusal });
    else if (text !== note.text) planned.repairs.push({ note, text, references: [...repaired.keys()] });
    await workspace.pace('Planning repairs', index, assessments.length);
  }
  return planned;
}

async function writeRepairs(
  workspace: Workspace,
  shown: readonly Diagnostic[],
): ReturnType<BulkWrite['apply']> {
  const { repairs, refused } = await planRepairs(workspace, shown);
  if (repairs.length + refused.length === 0) throw changedMeanwhile();
  const edits = repairs.flatMap(({ note, text }) => changeWithoutReading(workspace, note, text));
  await writePlan(workspace, [...edits, ...(await carryVerdicts(workspace, repairs))]);
  const count = repairs.flatMap(({ references }) => references).length;
  return {
    done: `Repaired ${plural(count, 'reference')} in ${plural(repairs.length, 'note')}`,
    warnings: refused.map(({ detail }) => detail),
  };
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
      const { repairs, refused } = await planRepairs(workspace, shown);
      return {
        intro: `Each reference gets the path or name that took its place. Nothing else changes, and no note counts as verified.${leftRemark}`,
        items: repairs.map(({ note, references: own }) => ({
          path: note.path,
          detail: unique(own.map(shortChange)).join('; '),
        })),
        leftAlone: refused,
        changes: repairs.map(({ note: { path, text: before }, text }) => ({
          path,
          diff: unifiedDiff(path, before, text),
        })),
      };
    },
    apply(workspace, paths) {
      const chosen = new Set(paths);
      return writeRepairs(
        workspace,
        shown.filter(({ path }) => chosen.has(path)),
      );
    },
  };
}

/** Repairs references in one click if they are all in one note, and after a preview otherwise. */
export function repairAction(guard: Guard, references: readonly Diagnostic[]): Action {
  const shown = references.filter(isRepairable);
  const isOneNote = shown.every(({ path }) => path === shown[0]?.path);
  return action(guard, isOneNote ? 'Repair' : 'Repair…', 'wrench', async () => {
    if (!isOneNote) return new PreviewDialog(guard, previewRepairs('Repair references', references)).open();
    const result = await guard.change('Repairing', (workspace) => writeRepairs(workspace, shown));
    notify(result.done, result);
  });
}
