import { posix } from 'node:path';
import type { Workspace } from '../../audit/workspace';
import type { Commit } from '../../git/history';
import { markdownChanges } from '../../git/markdown-changes';
import { lacksNotes } from '../../git/obstacle';
import type { Obstacle } from '../../git/obstacle';
import type { Repo } from '../../git/repo';
import { fileStem } from '../../notes/note';
import type { Note } from '../../notes/note';
import { stageOf } from '../../notes/vocabulary';
import { FileTrail } from './file-trail';
import type { Edit } from './file-trail';
import { versionReader } from './versions';
import type { VersionReader } from './versions';

/** What history knows of one note, under all the names that it has had. */
export interface Life {
  /** In lower case, today's included. */
  readonly ids: Set<string>;
  readonly titles: Set<string>;
  readonly paths: Set<string>;
  readonly changedBy: Set<Commit>;
  /** The commits that last turned it done: one, and the merges that brought that one in. */
  readonly closings: Set<Commit>;
  /** The last commit that made it open again. */
  reopening: Commit | null;
}

export interface Lives {
  readonly byNote: ReadonlyMap<Note, Life>;
  /** Notes as they were just before they were deleted or renamed. */
  readonly former: readonly Note[];
  /** Why some versions could not be read. */
  readonly obstacle: Obstacle | null;
}

function newLife({ id, title }: Note): Life {
  return {
    ids: new Set([id.toLowerCase()]),
    titles: new Set([title]),
    paths: new Set(),
    changedBy: new Set(),
    closings: new Set(),
    reopening: null,
  };
}

/** What is left of a title when a new id has been given, and with it perhaps a new file name. */
function ownTitle({ id, path, title }: Note): string {
  return title === fileStem(path) ? '' : title.toLowerCase().replace(id.toLowerCase(), '');
}

/** git pairs files by likeness, and notes made from one template are alike. */
function isSameItem(a: Note, b: Note): boolean {
  return (
    a.fields.id === null ||
    a.id.toLowerCase() === b.id.toLowerCase() ||
    a.title === b.title ||
    ownTitle(a) === ownTitle(b)
  );
}

function readLife({ settings }: Workspace, note: Note, edits: readonly Edit[], read: VersionReader): Life {
  const life = newLife(note);
  const saysDone = ({ fields }: Note): boolean => stageOf(fields.status, settings.statuses) === 'done';
  for (const { commit, change } of edits) {
    const { path, movedFrom, before: beforeBlob, after: afterBlob } = change;
    const [before, after] = [read(movedFrom ?? path, beforeBlob), read(path, afterBlob)];
    life.changedBy.add(commit);
    life.paths.add(path);
    if (!after) continue;
    const isNew = beforeBlob === null || (before !== null && !isSameItem(before, after));
    for (const version of before && !isNew ? [before, after] : [after]) {
      if (version.fields.id !== null) life.ids.add(version.id.toLowerCase());
      life.titles.add(version.title);
    }
    // An earlier version that cannot be read may have been done already.
    const wasDone = !isNew && (!before || saysDone(before));
    const isDone = saysDone(after);
    if (isDone && !wasDone && !life.reopening) life.closings.add(commit);
    if (!isDone && wasDone && before && commit.parents.length < 2) life.reopening ??= commit;
    if (isNew && beforeBlob !== null) break;
  }
  return life;
}

/** Follows notes up to `depth` commits back in the repo that holds them, if one does. */
export async function traceLives(
  workspace: Workspace,
  repo: Repo | null,
  notes: readonly Note[],
  depth = Infinity,
): Promise<Lives> {
  if (!repo)
    return { byNote: new Map(notes.map((note) => [note, newLife(note)])), former: [], obstacle: null };
  const commits = [...(await repo.history({ since: -Infinity })).commits.values()].slice(0, depth);
  const changes = await markdownChanges(repo.git, commits);
  const departures = changes.flat().filter(({ after, movedFrom }) => after === null || movedFrom !== null);
  await repo.blobs.load(departures.flatMap(({ before }) => before ?? []));

  const read = versionReader(workspace, repo);
  const owners = new Map(notes.map((note) => [posix.join(repo.roles.vaultFolder ?? '', note.path), note]));
  const trail = new FileTrail(owners, read);
  for (const [index, commit] of commits.entries()) trail.stepBack(commit, changes[index] ?? []);
  const blobs = [...trail.edits.values()]
    .flat()
    .flatMap(({ change }) => [change.before, change.after])
    .filter((blob) => blob !== null);
  await repo.blobs.load(blobs);
  const byNote = new Map<Note, Life>();
  for (const note of notes) {
    byNote.set(note, readLife(workspace, note, trail.edits.get(note) ?? [], read));
    await workspace.pace('Following notes through history', byNote.size, notes.length);
  }
  const former = departures.flatMap(({ path, movedFrom, before }) => read(movedFrom ?? path, before) ?? []);
  const isWhole = blobs.every((blob) => repo.blobs.get(blob));
  return { byNote, former, obstacle: isWhole ? null : lacksNotes(repo) };
}
