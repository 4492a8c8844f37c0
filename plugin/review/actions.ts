import { join } from 'node:path';
import { MarkdownView } from 'obsidian';
import { GuardError } from '../../shared/base/errors';
import { shellQuote } from '../../shared/base/shell';
import { plural } from '../../shared/base/text';
import { briefOf } from '../../shared/engine/review/brief';
import { readQueue } from '../../shared/engine/review/queue';
import { showBlocks } from '../../shared/engine/review/show';
import type { ShownBlock } from '../../shared/engine/review/show';
import { planStillTrue } from '../../shared/engine/review/still-true';
import type { Workspace } from '../../shared/engine/workspace';
import type { Diagnostic } from '../../shared/references/diagnostic';
import { action, openNote } from '../actions/action';
import { changedMeanwhile, findAgain, judgeAgain } from '../engine/as-shown';
import { writePlan } from '../engine/guard';
import type { Guard } from '../engine/guard';
import type { Action } from '../ui/elements';
import { notify } from '../ui/notices';

/** Takes a path in the vault. */
export function readBlocks(workspace: Workspace, path: string): Promise<ShownBlock[]> {
  return showBlocks(workspace, { paths: [join(workspace.vault.root, path)] }, { withQuotes: true });
}

/** Records that a false or reopened block holds, unless it or its evidence has changed since it was shown. */
export async function recordStillTrue(guard: Guard, shown: Diagnostic): Promise<void> {
  const written = await guard.change('Recording the verdict', async (workspace) => {
    const [assessment] = await judgeAgain(workspace, [shown.path]);
    const { line } = findAgain(shown, assessment?.finding.broken ?? []);
    const block = (await readBlocks(workspace, shown.path)).find((one) => one.line === line);
    if (!block) throw changedMeanwhile();
    const { data, plan } = await planStillTrue(workspace, block, new Date());
    const [reason] = data.rejected.map((row) => row.reason.split(';')[0]);
    if (reason)
      throw new GuardError(
        'NoteNotEditable',
        reason,
        'Edit the block, or give the review brief to an agent.',
      );
    await writePlan(workspace, plan);
    return {};
  });
  notify('The block holds, and its evidence is watched as it is now', written);
}

export function stillTrue(guard: Guard, shown: Diagnostic): Action {
  return action(guard, 'Still true', 'badge-check', () => recordStillTrue(guard, shown));
}

/** Puts the cursor on a line of a note, ready for an edit. */
export function goToLine(guard: Guard, path: string, line: number): Action {
  return action(guard, `Go to line ${line}`, 'pencil', async () => {
    const view = guard.app.workspace.getActiveViewOfType(MarkdownView);
    if (view?.file?.path === path && view.getMode() === 'preview')
      await view.setState({ ...view.getState(), mode: 'source' }, { history: false });
    await openNote(guard, path, false, line);
  });
}

/** The brief names the note and the vault in full, since the agent may be at work in any folder. */
export function copyBrief(guard: Guard, path: string): Action {
  return action(guard, 'Copy review brief', 'clipboard-copy', async () => {
    const { root } = guard.vault;
    const file = join(root, path);
    const queue = await guard.use((workspace) => readQueue(workspace, { paths: [file] }));
    if (queue.blocks.length === 0) return notify('No block of this note waits for a reader');
    const command = `obsx review ${shellQuote(file)} --vault ${shellQuote(root)}`;
    await activeWindow.navigator.clipboard.writeText(briefOf(queue, command));
    notify(
      `The brief for ${plural(queue.blocks.length, 'block')} is copied. Give it to an agent that can run obsx`,
    );
  });
}
