import { posix } from 'node:path';
import { getOrAdd } from '../../base/collections';
import type { Workspace } from '../../freshness/workspace';
import type { FileChange } from '../../git/diffs';
import type { Commit } from '../../git/history';
import { markdownChanges } from '../../git/markdown-changes';
import type { Repo } from '../../git/repo';
import type { Note } from '../../notes/note';
import { stageOf } from '../../notes/vocabulary';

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
}

interface Edit extends FileChange {
  readonly commit: Commit;
}

type Reader = (path: string, blob: string | null) => Note | null;

export function newLife({ id, title }: Note): Life {
  return {
    ids: new Set([id.toLowerCase()]),
    titles: new Set([title]),
    paths: new Set(),
    changedBy: new Set(),
    closings: new Set(),
    reopening: null,
  };
}

/** git pairs files by likeness, and notes made from one template are alike. */
function isSameItem(a: Note, b: Note): boolean {
  return a.fields.id === null || a.id.toLowerCase() === b.id.toLowerCase() || a.title === b.title;
}

/** The edits of each note's file, newest first, back through its renames to where another file had its path. */
function followPaths(
  owners: Map<string, Note>,
  commits: readonly Commit[],
  changes: readonly FileChange[][],
  read: Reader,
): Map<Note, Edit[]> {
  const edits = new Map<Note, Edit[]>();
  for (const [index, commit] of commits.entries()) {
    const files = changes[index] ?? [];
    const deleted = files.filter(({ after }) => after === null);
    // A note that was renamed and rewritten at once is no rename to git.
    const withOrigin = (change: FileChange, note: Note): FileChange => {
      if (change.before !== null) return change;
      const origin = deleted.find(({ path, before }) => {
        const old = read(path, before);
        return old && (old.id.toLowerCase() === note.id.toLowerCase() || old.title === note.title);
      });
      return origin ? { ...change, before: origin.before, movedFrom: origin.path } : change;
    };
    const own = files.flatMap((change) => {
      const note = change.after === null ? undefined : owners.get(change.path);
      return note ? { note, edit: { ...withOrigin(change, note), commit } } : [];
    });
    for (const { path, after, movedFrom } of commit.parents.length < 2 ? files : []) {
      if (after === null || movedFrom !== null) owners.delete(movedFrom ?? path);
    }
    for (const { note, edit } of own) {
      getOrAdd(edits, note, () => []).push(edit);
      if (edit.movedFrom !== null) owners.set(edit.movedFrom, note);
    }
  }
  return edits;
}

function readLife({ settings }: Workspace, note: Note, edits: readonly Edit[], read: Reader): Life {
  const life = newLife(note);
  const saysDone = ({ fields }: Note): boolean => stageOf(fields.status, settings.statuses) === 'done';
  for (const { commit, path, movedFrom, before: beforeBlob, after: afterBlob } of edits) {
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

/** Follows notes through `commits`, newest first, in the repo that holds them. Three git processes. */
export async function traceLives(
  workspace: Workspace,
  repo: Repo,
  commits: readonly Commit[],
  notes: readonly Note[],
): Promise<Lives> {
  const versions = new Map<string, Note>();
  const read: Reader = (path, blob) => {
    const bytes = blob === null ? null : repo.blobs.get(blob);
    if (blob === null || !bytes) return null;
    const version = getOrAdd(versions, blob, () => workspace.notes.parse(path, bytes.toString()));
    return version.damage ? null : version;
  };
  const changes = await markdownChanges(repo.git, commits);
  const departures = changes.flat().filter(({ after, movedFrom }) => after === null || movedFrom !== null);
  await repo.blobs.load(departures.flatMap(({ before }) => before ?? []));

  const owners = new Map(notes.map((note) => [posix.join(repo.roles.vaultFolder ?? '', note.path), note]));
  const edits = followPaths(owners, commits, changes, read);
  const blobs = [...edits.values()].flat().flatMap(({ before, after }) => [before, after]);
  await repo.blobs.load(blobs.filter((blob) => blob !== null));
  const byNote = new Map<Note, Life>();
  for (const note of notes) {
    byNote.set(note, readLife(workspace, note, edits.get(note) ?? [], read));
    await workspace.pace('Following notes through history', byNote.size, notes.length);
  }
  const former = departures.flatMap(({ path, movedFrom, before }) => read(movedFrom ?? path, before) ?? []);
  return { byNote, former };
}
