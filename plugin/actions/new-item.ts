import { oneLine } from '../../shared/base/text';
import { operations } from '../../shared/commands';
import { FormDialog } from '../dialogs/form';
import type { Guard } from '../engine/guard';
import { notify } from '../ui/notices';
import { openNote } from './action';

/** The project of the open note, else the name of the first repo. */
function likelyProject({ app, report }: Guard): string | undefined {
  const path = app.workspace.getActiveFile()?.path ?? '';
  return /^backlog\/([^/]+)\//i.exec(path)?.[1] ?? report?.repos[0]?.name;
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
      const { path, warnings } = await guard.write(operations.backlogAdd, { title, project, ...rest });
      notify(`Added “${oneLine(title, 80)}”`, warnings);
      await openNote(guard, path);
    },
  }).open();
}
