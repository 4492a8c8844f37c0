import { oneLine } from '../../shared/base/text';
import { operations } from '../../shared/commands';
import { projectOf, property } from '../../shared/document/notes/note';
import { FormDialog } from '../dialogs/form';
import type { Guard } from '../engine/guard';
import { notify } from '../ui/notices';
import { openNote } from './action';

/** The project of the open item, else the name of the first repo. A closed item may lie in any folder. */
function likelyProject({ app, overview }: Guard): string | undefined {
  const note = overview?.items.get(app.workspace.getActiveFile()?.path ?? '');
  const project = note && (note.stage === 'open' ? projectOf(note) : property(note, 'project'));
  return project ?? overview?.report.repos[0]?.name;
}

export function newItem(guard: Guard): void {
  new FormDialog(guard, {
    title: 'New backlog item',
    fields: {
      title: { name: 'Title', isRequired: true },
      project: { name: 'Project', value: likelyProject(guard), isRequired: true },
      priority: {
        name: 'Priority',
        options: { P0: 'P0 (highest)', P1: 'P1', P2: 'P2', P3: 'P3 (lowest)' },
        value: 'P2',
      },
      next_action: { name: 'Next action' },
    },
    button: 'Add item',
    async submit({ title = '', project = '', ...rest }) {
      const added = await guard.write(operations.backlogAdd, { title, project, ...rest });
      notify(`Added “${oneLine(title, 80)}”`, added);
      await openNote(guard, added.path);
    },
  }).open();
}
