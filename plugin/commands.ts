import { MarkdownView } from 'obsidian';
import type { Editor, Plugin, TFile } from 'obsidian';
import type { NoteActions } from './actions/note-actions';
import { isAvailable, VAULT_ACTION_IDS, vaultAction } from './actions/vault-actions';
import type { Guard } from './engine/guard';
import { addToMenu } from './ui/elements';
import type { Action } from './ui/elements';

/** The id, the name, and the methods of `NoteActions` that say whether it applies and that make its action. */
const NOTE_COMMANDS = [
  ['verify', 'Verify this note', 'isLive', 'verify'],
  ['verify-and-pin', 'Verify this note and pin what it names', 'isLive', 'verifyAndPin'],
  ['show-changes', 'Show changes behind this note', 'isLive', 'showChanges'],
  ['show-evidence', 'Show the evidence of this note', 'isLive', 'showEvidence'],
  ['copy-brief', 'Copy review brief', 'isLive', 'copyBrief'],
  ['repair', 'Repair the references of this note', 'canRepair', 'repair'],
  ['acknowledge', 'Acknowledge the warnings of this note', 'canAcknowledge', 'acknowledge'],
  ['complete', 'Complete this item', 'canComplete', 'complete'],
  ['archive', 'Archive this item', 'canArchive', 'archive'],
] as const;

/** A command that the palette offers only while `find` has something to run. */
export function addCommand(
  plugin: Plugin,
  id: string,
  name: string,
  find: () => Pick<Action, 'run'> | null,
): void {
  plugin.addCommand({
    id,
    name,
    checkCallback(checking) {
      const action = find();
      if (!checking) void action?.run();
      return action !== null;
    },
  });
}

/** For the block at the cursor, in a note that has been reviewed. */
function blockEvidence(guard: Guard, notes: NoteActions, file: TFile | null, editor: Editor): Action | null {
  const finding = guard.findingAt(file?.path);
  return finding && notes.isReviewed(finding)
    ? notes.showEvidence(finding.path, editor.getCursor().line + 1)
    : null;
}

export function addCommands(plugin: Plugin, guard: Guard, notes: NoteActions): void {
  for (const [id, name, applies, actionFor] of NOTE_COMMANDS) {
    addCommand(plugin, id, name, () => {
      const finding = guard.findingAt(plugin.app.workspace.getActiveFile()?.path);
      return finding && notes[applies](finding) ? notes[actionFor](finding.path) : null;
    });
  }

  addCommand(plugin, 'block-evidence', 'Show the evidence of this block', () => {
    const view = plugin.app.workspace.getActiveViewOfType(MarkdownView);
    return view?.getMode() === 'source' ? blockEvidence(guard, notes, view.file, view.editor) : null;
  });
  plugin.registerEvent(
    plugin.app.workspace.on('editor-menu', (menu, editor, { file }) => {
      const found = blockEvidence(guard, notes, file, editor);
      if (found) addToMenu(menu, found);
    }),
  );

  for (const id of VAULT_ACTION_IDS) {
    const action = vaultAction(guard, id);
    addCommand(plugin, id, action.label, () => (isAvailable(guard, id) ? action : null));
  }
}
