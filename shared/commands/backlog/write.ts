import { GuardError } from '../../base/errors';
import { oneLine } from '../../base/text';
import { judgeNote } from '../../audit/judge';
import type { Workspace } from '../../audit/workspace';
import { stamp } from '../../notes/dates';
import { editFrontmatter, newNoteText } from '../../notes/edit';
import type { Patch } from '../../notes/edit';
import { fileStem, isInArchive } from '../../notes/note';
import { inScope } from '../../vault/listing';
import type { Change } from '../../vault/vault';
import { claimsDone } from '../common/completion';
import { planEvents } from '../common/events';
import { findNote } from '../common/find-note';
import { newId } from '../common/ids';
import { planItemEdit } from './item-edit';
import type { ItemFields } from './item-edit';
import { assertEditable, changeOf, editedText } from '../common/note-change';
import { placeNotes } from '../../audit/placement';
import { GitFailure, orFailure } from '../../git/git';

export interface Upserted {
  readonly id: string;
  readonly path: string;
  readonly status: string | null;
  readonly warnings: string[];
}

interface Planned {
  readonly data: Upserted;
  readonly plan: Change[];
}

async function upserted(
  workspace: Workspace,
  now: Date,
  path: string,
  text: string,
  changes: Change[],
  set: Patch,
  warnings: string[],
): Promise<Planned> {
  const {
    id,
    title,
    fields: { status },
  } = workspace.notes.parse(path, text);
  const payload = { id, path, title, status, set };
  const events = await planEvents(
    workspace,
    now,
    changes.map(() => ({ type: 'backlog.upserted', payload })),
  );
  return { data: { id, path, status, warnings }, plan: [...changes, ...events] };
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

/** Written down, or the item would be held against whichever repo a later command is run in. */
function repoOfNew(
  { repos }: Workspace,
  input: ItemFields & { readonly project: string },
): string | undefined {
  const isTold = input.source_commit !== undefined || repos.flagged.length === 1;
  return input.source_repo ?? (isTold ? undefined : repos.ofProject(input.project)?.name);
}

/** HEAD of the repo that a new note is about, if it has one. A date could not tell which commits the note has seen. */
async function headFor(workspace: Workspace, path: string, text: string): Promise<string | undefined> {
  const [placement] = await placeNotes(workspace.repos, [workspace.notes.parse(path, text)]);
  const refs = placement?.repo && (await orFailure(placement.repo.refs()));
  return refs instanceof GitFailure ? undefined : (refs?.head ?? undefined);
}

export async function planAdd(
  workspace: Workspace,
  input: ItemFields & { readonly title: string; readonly project: string },
  now: Date,
): Promise<Planned> {
  const { title, project, status = 'idea', priority = 'P2' } = input;
  checkProject(project);
  const existing = await workspace.notes.paths();
  const stems = new Set(existing.map(fileStem));
  const id = newId(workspace, 'bkl', [now, project, title], (taken) => stems.has(taken));
  const folder = existing.find((path) => /^backlog\//i.test(path))?.split('/')[0] ?? 'Backlog';
  const path = `${folder}/${project}/${id}.md`;
  const head = {
    id,
    type: 'backlog-item',
    title,
    project,
    status: 'idea',
    priority,
    last_touched: stamp(now),
  };
  const blank = workspace.notes.parse(path, newNoteText(head, `# ${oneLine(title, 500)}\n`));

  const { patch, editBody, warnings } = await planItemEdit(workspace, blank, {
    ...input,
    status,
    source_repo: repoOfNew(workspace, input),
  });
  const isOpen = !claimsDone(workspace, { ...blank, fields: { ...blank.fields, status } });
  const after = editBody(
    editFrontmatter(path, blank.text, {
      ...patch,
      baseline_commit: isOpen
        ? (patch.source_commit ?? (await headFor(workspace, path, editFrontmatter(path, blank.text, patch))))
        : undefined,
    }),
  );
  if (!inScope(workspace.scope)(path))
    warnings.push(`${path} is outside "include", so it will not be audited`);
  if (isInArchive(path)) warnings.push(`${path} is in an archive folder, so it counts as dropped`);
  return upserted(workspace, now, path, after, [{ path, before: null, after }], patch, warnings);
}

export async function planUpdate(
  workspace: Workspace,
  { id, ...fields }: ItemFields & { readonly id: string },
  now: Date,
): Promise<Planned> {
  if (Object.values(fields).every((value) => value === undefined)) {
    throw new GuardError(
      'UsageError',
      'there is nothing to update',
      'Give a field, such as --status or --priority.',
    );
  }
  const assessment = await judgeNote(workspace, now, await findNote(workspace, id));
  assertEditable(assessment);
  const { note } = assessment;
  const { patch, editBody, warnings } = await planItemEdit(workspace, note, fields);
  const after = editedText(assessment, patch, editBody);
  return upserted(workspace, now, note.path, after, changeOf(note, after), patch, warnings);
}
