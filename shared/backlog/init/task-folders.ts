import type { Workspace } from '../../engine/workspace';
import { groupBy } from '../../base/collections';
import { acceptanceBoxes } from '../../document/notes/boxes';
import type { Note } from '../../document/notes/note';
import { statusWord } from '../../document/notes/status-words';
import { folderOf } from './globs';

const TASK_FOLDER = /^(?:.*?\/)??[._\d -]*(?:backlog|tasks?|todos?|issues|tickets|stories|kanban)(?=\/)/i;
/** Statuses that only work has. A decision or an article may be a draft or done, but it is never "to do". */
const WORK_STATUS = /^(?:to_?do|in_?progress|doing|backlog|blocked|ready_for_dev)$/;
/** A folder whose name says nothing needs this many notes with a status before it counts as one of tasks. */
const FEWEST_TASKS = 3;

function hasStatus({ statusPlace }: Note): boolean {
  return statusPlace !== null;
}

function isMostly(notes: readonly Note[], test: (note: Note) => boolean): boolean {
  return notes.filter(test).length * 2 >= notes.length;
}

/** The folders among some paths that hold tasks, going by their names and by what their notes say. */
export async function findTaskFolders(
  { notes: store, pace }: Workspace,
  paths: readonly string[],
): Promise<string[]> {
  const folders: string[] = [];
  const groups = [...groupBy(paths, (path) => TASK_FOLDER.exec(path)?.[0] ?? (folderOf(path) || null))];
  for (const [index, [folder, inside]] of groups.entries()) {
    await pace('Reading notes', index, groups.length);
    const isNamedSo = TASK_FOLDER.test(`${folder}/`);
    if (!isNamedSo && inside.length < FEWEST_TASKS) continue;
    const notes = (await Promise.all(inside.map((path) => store.note(path)))).filter((note) => note !== null);
    const tasks = notes.filter(({ statusPlace }) => statusPlace?.kind === 'status_key');
    const holdsTasks = isNamedSo
      ? isMostly(notes, (note) => hasStatus(note) || acceptanceBoxes(note).total > 0)
      : tasks.length >= FEWEST_TASKS &&
        isMostly(notes, (note) => tasks.includes(note)) &&
        tasks.some(({ fields }) => WORK_STATUS.test(statusWord(fields.status)));
    if (holdsTasks) folders.push(folder);
  }
  return folders;
}
