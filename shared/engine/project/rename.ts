import { dirname, join, parse, relative, resolve } from 'node:path';
import { tidyPath } from '../../base/globs';
import { pathWithin, statOf } from '../../base/paths';
import type { Note } from '../../document/notes/note';
import type { Reference } from '../../references/reference';
import type { Subject } from '../../references/subject';
import type { Repo } from '../../repo/git/repo';
import { blobIdOf, WORK_TREE } from '../../repo/git/revision';
import type { Revision } from '../../repo/git/revision';
import { checkReferences } from '../check';
import { checkFiles } from '../check-files';
import { checkedRepo, discover } from '../discover';
import { placeNotes } from '../placement';
import { readExtractions } from '../read-subjects';
import { spanOfBroken } from '../repair/edits';
import { editsFor } from '../repair/replacements';
import type { Replacement, TextEdit } from '../repair/replacements';
import type { Workspace } from '../workspace';
import { whyNotWritable } from '../writable';

/** A rename of a file or a folder that has not been made yet, in absolute paths. */
export interface PlannedRename {
  readonly from: string;
  readonly to: string;
}

export interface RenameEdits {
  /** Where the document is before the rename. */
  readonly file: string;
  /** The text that the edits are for. */
  readonly text: string;
  readonly edits: readonly TextEdit[];
}

/** Where a file will be. */
function afterRenames(file: string, renames: readonly PlannedRename[]): string {
  for (const { from, to } of renames) {
    const inner = pathWithin(from, file);
    if (inner !== null) return join(to, inner);
  }
  return file;
}

/** The repo's files as they will be. Those that were never committed count as committed, so that history has them. */
function plannedRevision({ root }: Repo, now: Revision, renames: readonly PlannedRename[]): Revision {
  const plannedPath = (path: string): string | null =>
    pathWithin(root, afterRenames(join(root, path), renames));
  const [committed, files] = [new Map(now.committed), new Map(now.files)];
  const moves = [...now.files].filter(([path]) => plannedPath(path) !== path);
  for (const [path] of moves) files.delete(path);
  for (const [path, id] of moves) {
    const to = plannedPath(path);
    if (!committed.has(path)) committed.set(path, blobIdOf(Buffer.from(path)));
    if (to !== null) files.set(to, now.committed.get(path) ?? id);
  }
  return { commit: now.commit, committed, files, isOnDisk: false, plannedPath };
}

/** The live documents that are moved, or that have the name of something that is. No other can be harmed. */
async function findConcerned(
  workspace: Workspace,
  renames: readonly PlannedRename[],
  unsaved: ReadonlyMap<string, string>,
): Promise<Note[]> {
  const names = renames.flatMap(({ from }) => [parse(from).name, encodeURI(parse(from).name)]);
  const texts = new Map<string, string>();
  for (const { file, notePath } of await discover(workspace, checkedRepo(workspace), [])) {
    const text = unsaved.get(file) ?? (await workspace.notes.note(notePath))?.text ?? '';
    if (afterRenames(file, renames) !== file || names.some((name) => text.includes(name)))
      texts.set(notePath, text);
  }
  const { files } = await checkFiles(workspace, {
    unsaved: texts,
    only: ({ notePath }) => texts.has(notePath),
  });
  return files.map(({ note }) => note).filter((note) => whyNotWritable(workspace, note) === null);
}

/** Has a relative link of a document that is moved lead where it did, even if it would find another file there. */
function relinked(link: Reference, file: string, renames: readonly PlannedRename[]): Replacement[] {
  const { start, end, kind, text, target: typed } = link;
  const target = resolve(dirname(file), typed);
  const isThere = ['', '.md', '.mdx'].some((extension) => statOf(target + extension));
  const [folder, planned] = [dirname(afterRenames(file, renames)), afterRenames(target, renames)];
  if (kind !== 'link' || typed.startsWith('/') || !isThere || resolve(folder, typed) === planned) return [];
  const path = tidyPath(relative(folder, planned)) || '.';
  const escape = (character: string): string =>
    character === ' ' && text.includes(' ') ? ' ' : `%${character.charCodeAt(0).toString(16).toUpperCase()}`;
  const lead = text.startsWith('./') && !path.startsWith('../') ? './' : '';
  const next = lead + path.replace(/[ ()#?%<>'"]/g, escape) + (text.endsWith('/') ? '/' : '');
  return [{ start, end, kind, next, from: typed, to: undefined }];
}

async function planInRepo(
  workspace: Workspace,
  repo: Repo,
  renames: readonly PlannedRename[],
  notes: readonly Note[],
): Promise<RenameEdits[]> {
  const { root } = workspace.vault;
  const subjects = notes.map(({ path, text }): Subject => {
    const planned = tidyPath(relative(root, afterRenames(join(root, path), renames)));
    const isTask = workspace.isAuditedTask(path);
    return { note: workspace.notes.parse(planned, text), isTask, isLive: true, repo };
  });
  const revision = plannedRevision(repo, await workspace.readRevision(repo, WORK_TREE), renames);
  const drifts = await checkReferences(
    { ...workspace, readRevision: () => Promise.resolve(revision) },
    subjects,
  );
  const extractions = await readExtractions(workspace, notes);
  return notes.flatMap((note, index) => {
    const [{ text }, file] = [note, join(root, note.path)];
    const isMoved = dirname(afterRenames(file, renames)) !== dirname(file);
    const links = isMoved ? (extractions.get(note)?.references ?? []) : [];
    const repairs = (drifts[index]?.broken ?? []).flatMap((broken) => {
      const { kind, successor: next, target: from, moved_to: to } = broken;
      const span = spanOfBroken(text, broken);
      const isByRename = to !== from && to === revision.plannedPath?.(from);
      return span && next !== undefined && isByRename ? { ...span, kind, next, from, to } : [];
    });
    const replacements = [...links.flatMap((link) => relinked(link, file, renames)), ...repairs];
    const edits = [...editsFor(text, replacements).values()].flat();
    return edits.length > 0 ? { file, text, edits } : [];
  });
}

/**
 * The repairs that some renames will call for. The documents are checked against the repo as it will be, so this
 * mends what `repair` would mend afterwards, and leaves alone what was broken before. `unsaved` is by absolute path.
 */
export async function planRename(
  workspace: Workspace,
  renames: readonly PlannedRename[],
  unsaved: ReadonlyMap<string, string>,
): Promise<RenameEdits[]> {
  const repo = workspace.repos.holding(dirname(renames[0]?.from ?? ''));
  if (!repo || !(workspace.repos.known.includes(repo) || repo === workspace.repos.current)) return [];
  const notes = await findConcerned(workspace, renames, unsaved);
  const placements = await placeNotes(workspace.repos, notes);
  const isAboutRepo = ({ path, fields }: Note, index: number): boolean =>
    (fields.repo === null && pathWithin(repo.root, join(workspace.vault.root, path)) !== null) ||
    placements[index]?.repo === repo;
  return planInRepo(workspace, repo, renames, notes.filter(isAboutRepo));
}
