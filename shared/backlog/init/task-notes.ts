import { basename } from 'node:path';
import { parseJson } from '../../base/json';
import { isJsonObject } from '../../base/objects';
import { configFolderInUse } from '../../vault/config-folder';
import type { Vault } from '../../vault/vault';
import { globIn } from './globs';
import type { Layout } from './layouts';

/** What the settings of the TaskNotes plugin say: where the tasks are, and which statuses mean done. */
export async function readTaskNotes(vault: Vault): Promise<{ layout: Layout; doneWords: string[] }> {
  const stored = await vault
    .read(`${basename(configFolderInUse(vault))}/plugins/tasknotes/data.json`)
    .then((text) => parseJson(text ?? ''))
    .catch(() => null);
  const { tasksFolder, customStatuses } = isJsonObject(stored) ? stored : ({} as Record<string, unknown>);
  // The folder may end in a template, as in `Tasks/{{year}}`.
  const typed = typeof tasksFolder === 'string' ? tasksFolder.replace(/[^/]*\{\{.*/, '') : '';
  const folder = typed.replace(/^\/|\/$/g, '') || 'TaskNotes/Tasks';
  const statuses: unknown[] = Array.isArray(customStatuses) ? customStatuses : [];
  return {
    layout: { name: 'TaskNotes', tasks: [globIn(folder, '**/*.md')] },
    doneWords: statuses
      .filter(isJsonObject)
      .flatMap(
        ({ value, isCompleted }) => (isCompleted === true && typeof value === 'string' && value) || [],
      ),
  };
}
