import type { Note } from '../../document/notes/note';
import { describeBlock } from '../../review/judged-block';
import type { Change } from '../../vault/vault';
import type { Workspace } from '../workspace';
import { Reviews } from './reviews';
import { additionsOf } from './store-changes';
import type { NewVerdict } from './store-changes';

/**
 * The changes that let verdicts outlast the repair of their blocks. A repair respells a reference and says nothing
 * new, so each verdict keeps its evidence and its time. `text` must have the note's blocks, in their order.
 */
export async function carryVerdicts(
  workspace: Workspace,
  repairs: readonly { readonly note: Note; readonly text: string }[],
): Promise<Change[]> {
  const reviews = new Reviews(workspace);
  const carried: NewVerdict[] = [];
  for (const { note, text } of repairs) {
    if (text === note.text || !(await reviews.mayHaveVerdicts(note))) continue;
    const { home, outline: before, matches } = await reviews.match(note);
    const after = await reviews.outlineOf(workspace.notes.parse(note.path, text));
    if (!home || before.blocks.length !== after.blocks.length) continue;
    for (const [old, match] of matches) {
      const block = after.blocks[before.indexOf(old)];
      const { stored, block: judged, isDisputed } = match.judgement;
      if (!block || block.words === old.words || match.isEdited || isDisputed) continue;
      const verdict = { ...stored, path: home.path, blocks: [] };
      const about = { match, settled: judged.settled ?? [], isCommon: !!judged.isCommon };
      const blocks = [describeBlock(verdict, after, block, about)];
      carried.push({ store: home.store, verdict: { ...verdict, blocks } });
    }
  }
  return additionsOf(workspace.vault, carried);
}
