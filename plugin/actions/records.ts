import { folderOf, globIn, literal } from '../../shared/backlog/init/globs';
import { isInside } from '../../shared/base/globs';
import { unique } from '../../shared/base/collections';
import { plural } from '../../shared/base/text';
import { planSettings } from '../../shared/vault/settings';
import { FormDialog } from '../dialogs/form';
import { writePlan } from '../engine/guard';
import type { Guard } from '../engine/guard';
import type { Action } from '../ui/elements';
import { notify } from '../ui/notices';
import { action } from './action';

/** The globs for the note and for its folder, each with its label. */
function choicesFor({ overview }: Guard, path: string): Record<string, string> {
  const folder = folderOf(path);
  const count = [...(overview?.findings.keys() ?? [])].filter((other) => isInside(other, folder)).length;
  return {
    [literal(path)]: 'This note',
    ...(folder !== '' && { [globIn(folder, '**')]: `The folder ${folder} (${plural(count, 'note')})` }),
  };
}

async function addRecord(guard: Guard, glob: string): Promise<void> {
  const written = await guard.change('Saving the settings', async (workspace) => {
    const records = unique([...workspace.settings.records, glob]);
    await writePlan(workspace, await planSettings(workspace.vault, { records }));
    return {};
  });
  notify(`The references in \`${glob}\` are no longer checked`, written);
}

/** Asks whether the note or its whole folder goes into the setting `records`. */
export function markAsRecord(guard: Guard, path: string): Action {
  return action(guard, 'Mark as a record…', 'scroll-text', () =>
    new FormDialog(guard, {
      title: 'Mark as a record',
      intro:
        'A record tells of the past or of another project, so its references are not checked. This is saved in the settings, which then need version 0.3 or later on every device.',
      fields: { glob: { name: 'Record', options: choicesFor(guard, path) } },
      button: 'Mark as a record',
      submit: ({ glob = literal(path) }) => addRecord(guard, glob),
    }).open(),
  );
}
