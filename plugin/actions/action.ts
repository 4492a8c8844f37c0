import type { PaneType } from 'obsidian';
import { GuardError } from '../../shared/base/errors';
import type { Guard } from '../engine/guard';
import { isHidden } from '../engine/hidden-notes';
import type { Action } from '../ui/elements';
import { noticeFailure, showNotice } from '../ui/notices';

/** An action whose failure becomes a notice. */
export function action(guard: Guard, label: string, icon: string, run: Action['run']): Action {
  return { label, icon, run: () => noticeFailure(guard.signal, run) };
}

/** `line` starts at 1. */
export async function openNote(
  { app }: Guard,
  path: string,
  where: PaneType | boolean = false,
  line?: number,
): Promise<void> {
  const file = app.vault.getFileByPath(path);
  if (!file && isHidden(path))
    return showNotice([
      `\`${path}\` lies in a dot folder, which Obsidian does not show.`,
      'Open it in another editor.',
    ]);
  if (!file) throw new GuardError('NoteNotFound', `Obsidian cannot open ${path}`, '');
  const eState = line === undefined ? undefined : { line: line - 1 };
  await app.workspace.getLeaf(where).openFile(file, { active: true, eState });
}
