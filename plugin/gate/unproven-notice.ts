import { oneLine } from '../../shared/base/text';
import type { NoteActions } from '../actions/note-actions';
import { vaultAction } from '../actions/vault-actions';
import type { Guard } from '../engine/guard';
import { showNotice } from '../ui/notices';
import type { StatusWatcher } from './watcher';

/**
 * The Properties sidebar, Bases and other plugins write straight to the file, so their "done" cannot be told
 * from one that a sync brought. While someone is at the window it is likely theirs, and evidence is offered.
 */
export function offerEvidence(guard: Guard, actions: NoteActions, watcher: StatusWatcher): void {
  if (!activeDocument.hasFocus()) return;
  const [first, ...others] = guard.overview?.justUnproven.filter(({ path }) => !watcher.isAsking(path)) ?? [];
  if (!first) return;
  if (others.length > 0)
    showNotice(
      [`${others.length + 1} notes are done without evidence.`],
      vaultAction(guard, 'find-evidence'),
    );
  else
    showNotice(
      [`“${oneLine(first.title, 80)}” is done without evidence.`],
      actions.complete(first.path, 'Add evidence'),
    );
}
