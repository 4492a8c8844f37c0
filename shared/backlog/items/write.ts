import { GuardError } from '../../base/errors';
import { oneLine } from '../../base/text';
import type { Assessment } from '../audit/assessment';
import { judgeNotes } from '../audit/judge';
import type { Workspace } from '../../engine/workspace';
import { stamp } from '../../document/notes/dates';
import { editFrontmatter, newNoteText } from '../../document/notes/edit';
import type { Patch } from '../../document/notes/edit';
import { fileStem, isInArchive, listProperty } from '../../document/notes/note';
import type { Note } from '../../document/notes/note';
import { inScope } from '../../vault/listing';
import type { Change } from '../../vault/vault';
import { claimsDone } from '../writing/completion';
import { planEvents } from '../writing/events';
import type { NewEvent } from '../writing/events';
import { findNote } from '../../engine/notes/find';
import { newId } from '../writing/ids';
import { planItemEdit } from './item-edit';
import type { ItemEdit, ItemFields } from './item-edit';
import { pathOfNewItem } from './new-path';
import { assertEditable, editedText } from '../writing/note-change';
import { placeNote } from '../../engine/placement';
import { GitFailure, orFailure } from '../../repo/git/git';
import { changeOf } from '../../engine/writable';
import { reposOfProject } from '../../engine/project-repos';
import { lacksItsRepo } from '../../repo/git/obstacle';
import type { Repo } from '../../repo/git/repo';

export interface Upserted {
  readonly id: string;
  readonly path: string;
  readonly status: string | null;
  /** Where there are several repos, the commit that was given, as in `api commit a1b2c3d`. */
  readonly recorded?: string;
  readonly warnings: string[];
}

/** The reply to an update of several notes. */
export interface UpdatedItems {
  readonly items: readonly (Upserted & { readonly changed: boolean })[];
  /** Those of all the items, each after its id. */
  readonly warnings: string[];
}

/** The planned text of one item. */
interface ItemChange {
  readonly data: Upserted;
  readonly changes: Change[];
  readonly event: NewEvent;
}

function itemChange(
  workspace: Workspace,
  { path, before, after }: Change,
  { patch, warnings, recorded }: ItemEdit,
): ItemChange {
  const { id, title, fields } = workspace.notes.parse(path, after);
  const { status } = fields;
  return {
    data: { id, path, status, warnings, ...(recorded && { recorded }) },
    changes: before === after ? [] : [{ path, before, after }],
    event: { type: 'backlog.upserted', payload: { id, path, title, status, set: patch } },
  };
}

async function planOf(workspace: Workspace, now: Date, items: readonly ItemChange[]): Promise<Change[]> {
  const changed = items.filter(({ changes }) => changes.length > 0);
  const events = changed.map(({ event }) => event);
  return [...changed.flatMap(({ changes }) => changes), ...(await planEvents(workspace, now, events))];
}

/** A name that is one folder on every system. */
function checkProject(project: string): void {
  if (
    !/[<>:"/\\|?*\p{Cc}]|^[. ]|[. ]$|^(?:con|prn|aux|nul|com\d|lpt\d)(?:\.|$)/iu.test(project) &&
    project.length <= 80
  )
    return;
  const hint = 'Use a short name without < > : " / \\ | ? *, and no dot or space at either end.';
  throw new GuardError(
    'UsageError',
    `the project "${oneLine(project, 80)}" cannot be the name of a folder`,
    hint,
  );
}

/** HEAD of a new note's repo, if it has one. A date could not tell which commits the note has seen. */
async function headOf(repo: Repo | null): Promise<string | undefined> {
  const refs = repo && (await orFailure(repo.refs()));
  return refs instanceof GitFailure ? undefined : (refs?.head ?? undefined);
}

/** Among several repos, that of a new item's project is written down, so that the item keeps it wherever it is moved. */
function repoOfNew({ repos }: Workspace, blank: Note): string | undefined {
  const [mapping, ...others] = repos.areSeveral ? reposOfProject(repos, blank) : [];
  return others.length === 0 ? mapping?.name : undefined;
}

export async function planAdd(
  workspace: Workspace,
  input: ItemFields & { readonly title: string; readonly project: string },
  now: Date,
): Promise<{ data: Upserted; plan: Change[] }> {
  const { title, project, status = 'idea', priority = 'P2' } = input;
  checkProject(project);
  const existing = await workspace.notes.paths();
  const stems = new Set(existing.map(fileStem));
  const id = newId(workspace, 'bkl', [now, project, title], (taken) => stems.has(taken));
  const path = await pathOfNewItem(workspace, project, id);
  const head = {
    id,
    type: 'backlog-item',
    title,
    // The file is named after the id, so Obsidian needs this to find and link it by its title.
    aliases: [title],
    project,
    status: 'idea',
    priority,
    last_touched: stamp(now),
  };
  const blank = workspace.notes.parse(path, newNoteText(head, `# ${oneLine(title, 500)}\n`));

  const edit = await planItemEdit(workspace, blank, {
    ...input,
    status,
    source_repo: input.source_repo ?? repoOfNew(workspace, blank),
  });
  const { patch, editBody, warnings } = edit;
  const isOpen = !claimsDone(workspace, { ...blank, fields: { ...blank.fields, status } });
  const drafted = workspace.notes.parse(path, editFrontmatter(path, blank.text, patch));
  const { repo, obstacle } = await placeNote(workspace.repos, drafted);
  if (obstacle && lacksItsRepo(obstacle)) warnings.push(`${obstacle.message}. ${obstacle.hint}`);
  const after = editBody(
    editFrontmatter(path, blank.text, {
      ...patch,
      baseline_commit: isOpen ? (patch.source_commit ?? (await headOf(repo))) : undefined,
    }),
  );
  if (!inScope(workspace.scope)(path))
    warnings.push(`${path} is outside "include", so it will not be audited`);
  if (isInArchive(path)) warnings.push(`${path} is in an archive folder, so it counts as dropped`);
  const item = itemChange(workspace, { path, before: null, after }, edit);
  return { data: item.data, plan: await planOf(workspace, now, [item]) };
}

/** An alias that is the old title becomes the new one. */
function aliasPatch(note: Note, title: string | undefined): Patch {
  const aliases = listProperty(note, 'aliases');
  if (!title || title === note.title || !aliases.includes(note.title)) return {};
  return { aliases: aliases.map((alias) => (alias === note.title ? title : alias)) };
}

async function planOneUpdate(
  workspace: Workspace,
  assessment: Assessment,
  fields: ItemFields,
): Promise<ItemChange> {
  assertEditable(assessment);
  const { note } = assessment;
  const edit = await planItemEdit(workspace, note, fields);
  const after = editedText(assessment, { ...edit.patch, ...aliasPatch(note, fields.title) }, edit.editBody);
  const [change = { path: note.path, before: after, after }] = changeOf(note, after);
  return itemChange(workspace, change, edit);
}

/** Updates all of the notes or, when one of them is refused, none. */
export async function planUpdate(
  workspace: Workspace,
  { id, ...fields }: ItemFields & { readonly id: string | readonly string[] },
  now: Date,
): Promise<{ data: Upserted | UpdatedItems; plan: Change[] }> {
  if (Object.values(fields).every((value) => value === undefined)) {
    throw new GuardError(
      'UsageError',
      'there is nothing to update',
      'Give a field, such as --status or --priority.',
    );
  }
  const names = [id].flat();
  const notes = new Set<Note>();
  for (const name of names) notes.add(await findNote(workspace, name));
  const items: ItemChange[] = [];
  for (const assessment of (await judgeNotes(workspace, now, [...notes])).assessments) {
    try {
      items.push(await planOneUpdate(workspace, assessment, fields));
    } catch (error) {
      if (names.length > 1 && error instanceof GuardError)
        error.message = `no note was updated, because of ${oneLine(assessment.note.id)}: ${error.message}`;
      throw error;
    }
  }
  const plan = await planOf(workspace, now, items);
  if (names.length === 1 && items[0]) return { data: items[0].data, plan };
  const data = {
    items: items.map((item) => ({ ...item.data, changed: item.changes.length > 0 })),
    warnings: items.flatMap((item) => item.data.warnings.map((warning) => `${item.data.id}: ${warning}`)),
  };
  return { data, plan };
}
