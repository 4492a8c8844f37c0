import type { Plugin } from 'obsidian';
import type { NoteActions } from './actions/note-actions';
import { isAvailable, VAULT_ACTION_IDS, vaultAction } from './actions/vault-actions';
import type { Guard } from './engine/guard';
import type { Action } from './ui/elements';

/** A command that the palette offers only while `find` has something to run. */
function addCommand(plugin: Plugin, id: string, name: string, find: () => Action | null): void {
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

export function addCommands(plugin: Plugin, guard: Guard, notes: NoteActions): void {
  const forNote = (id: string, name: string, actionFor: (path: string) => Action): void =>
    addCommand(plugin, id, name, () => {
      const file = plugin.app.workspace.getActiveFile();
      return file?.extension === 'md' ? actionFor(file.path) : null;
    });
  forNote('verify', 'Verify this note', (path) => notes.verify(path));
  forNote('verify-and-pin', 'Verify this note and pin what it names', (path) => notes.verifyAndPin(path));
  forNote('show-changes', 'Show changes behind this note', (path) => notes.showChanges(path));
  forNote('complete', 'Complete this item', (path) => notes.complete(path));
  forNote('archive', 'Archive this item', (path) => notes.archive(path));

  for (const id of VAULT_ACTION_IDS) {
    const action = vaultAction(guard, id);
    addCommand(plugin, id, action.label, () => (isAvailable(guard, id) ? action : null));
  }
}
