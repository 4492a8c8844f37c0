import { once } from '../../base/once';
import { eachPaced, finishPaced, mapPaced } from '../../base/pace';
import type { Commit } from '../../repo/git/history';
import { readMarkdownChanges } from '../../repo/git/markdown-changes';
import { lacksNotes } from '../../repo/git/obstacle';
import type { Obstacle } from '../../repo/git/obstacle';
import type { Repo } from '../../repo/git/repo';
import { fileStem } from '../../document/notes/note';
import type { Note } from '../../document/notes/note';
import { stageOf } from '../../document/notes/status-words';
import { pathInRepo } from './context';
import type { VaultContext } from './context';
import { FileTrail } from './file-trail';
import type { Edit } from './file-trail';
import { itemId } from './item-ids';
import { versionReader } from './versions';
import type { VersionReader } from './versions';

/** What history knows of one note, under all the names that it has had. Commits are given by their SHAs. */
export interface NoteHistory {
  /** In lower case, with today's. */
  readonly ids: Set<string>;
  readonly titles: Set<string>;
  readonly paths: Set<string>;
  readonly changedBy: Set<string>;
  /** The commit that last turned it done, and the merges that brought that commit in. */
  readonly closings: Set<string>;
  /** The commits that made it done with the `source_commit` that it has today, newest first, without merges. */
  readonly claims: Commit[];
  /** The last commit that made it open again. */
  reopening: Commit | null;
  /** The commit that added it; null when that lies before the commits that were read, or there is none. */
  firstCommit: { readonly commit: Commit; readonly wasDone: boolean } | null;
  /** It is older than the commits that were read. */
  isOlder: boolean;
}

export interface NoteHistories {
  readonly of: (note: Note) => NoteHistory;
  /** All the notes that were deleted, or renamed and changed, as they were just before. */
  readonly formerNotes: () => Promise<readonly Note[]>;
  /** Why some versions could not be read. */
  readonly obstacle: Obstacle | null;
}

const STAGE = 'Following notes through history';

function emptyHistory(note: Note): NoteHistory {
  return {
    ids: new Set([itemId(note)]),
    titles: new Set([note.title]),
    paths: new Set(),
    changedBy: new Set(),
    closings: new Set(),
    claims: [],
    reopening: null,
    firstCommit: null,
    isOlder: false,
  };
}

/** The title without the id, which stays the same when a note is given a new id and a new file name. */
function titleWithoutId({ id, path, title }: Note): string {
  return title === fileStem(path) ? '' : title.toLowerCase().replace(id.toLowerCase(), '');
}

/** git pairs files by their likeness, and so may take two notes from one template for a rename. */
function isSameItem(a: Note, b: Note): boolean {
  return (
    a.fields.id === null ||
    a.id.toLowerCase() === b.id.toLowerCase() ||
    a.title === b.title ||
    titleWithoutId(a) === titleWithoutId(b)
  );
}

/** The edits are newest first. */
function summarise(
  context: VaultContext,
  note: Note,
  edits: readonly Edit[],
  read: VersionReader,
): NoteHistory {
  const history = emptyHistory(note);
  const isDone = ({ fields }: Note): boolean => stageOf(fields.status, context.settings.statuses) === 'done';
  const makesClaim = (version: Note): boolean =>
    isDone(version) && version.fields.commit === note.fields.commit;
  for (const { commit, change } of edits) {
    const { path, movedFrom, before: beforeBlob, after: afterBlob } = change;
    const [before, after] = [read(movedFrom ?? path, beforeBlob), read(path, afterBlob)];
    const isNew = beforeBlob === null || (!!before && !!after && !isSameItem(before, after));
    const isMerge = commit.parents.length > 1;
    history.changedBy.add(commit.sha);
    history.paths.add(path);
    // A merge that adds a note only brings it in from a branch, where it is older.
    history.isOlder = !isNew || isMerge;
    history.firstCommit = history.isOlder ? null : { commit, wasDone: !after || isDone(after) };
    if (!after) continue;
    for (const version of before && !isNew ? [before, after] : [after]) {
      if (itemId(version) !== version.path.toLowerCase()) history.ids.add(itemId(version));
      history.titles.add(version.title);
    }
    // An earlier version that cannot be read may have said anything, so this edit is not known to change it.
    const was = (test: (version: Note) => boolean): boolean => !isNew && (!before || test(before));
    if (!history.reopening) {
      if (isDone(after) && !was(isDone)) history.closings.add(commit.sha);
      if (makesClaim(after) && !was(makesClaim) && !isMerge) history.claims.push(commit);
      if (!isDone(after) && before && was(isDone) && !isMerge) history.reopening = commit;
    }
    if (isNew && beforeBlob !== null) break;
  }
  return history;
}

export interface HowFarBack {
  /** Commits before this time are not read. */
  readonly since?: number;
  readonly maxCommits?: number;
}

/** Follows notes back through the history of the repo that holds them. `repo` is null when none does. */
export async function readNoteHistories(
  context: VaultContext,
  repo: Repo | null,
  notes: readonly Note[],
  { since = -Infinity, maxCommits = Infinity }: HowFarBack = {},
): Promise<NoteHistories> {
  if (!repo) return { of: emptyHistory, formerNotes: () => Promise.resolve([]), obstacle: null };
  const loaded = await repo.history({ since });
  const commits = [...loaded.commits.values()].filter(({ time }) => time >= since).slice(0, maxCommits);
  const changes = await readMarkdownChanges(repo, commits);
  const departures = changes.flat().filter(({ after, movedFrom }) => after === null || movedFrom !== null);
  await repo.blobs.load(departures.flatMap(({ before }) => before ?? []));

  const read = versionReader(context, repo);
  const trail = new FileTrail(new Map(notes.map((note) => [pathInRepo(repo, note), note])), read);
  for (const [index, commit] of commits.entries())
    await finishPaced(trail.stepBack(commit, changes[index] ?? []), () => context.pace(STAGE, 0, 0));
  const blobs = [...trail.edits.values()]
    .flat()
    .flatMap(({ change }) => [change.before, change.after])
    .filter((blob) => blob !== null);
  // A note that none of these commits changed is older than all of them, unless it was never committed.
  const isUnedited = (note: Note): boolean => !trail.edits.has(note);
  const [tree] = await Promise.all([notes.some(isUnedited) ? repo.headTree() : null, repo.blobs.load(blobs)]);

  const byNote = new Map<Note, NoteHistory>();
  await eachPaced(notes, STAGE, context.pace, (note) => {
    const history = summarise(context, note, trail.edits.get(note) ?? [], read);
    if (isUnedited(note)) history.isOlder = !!tree?.has(pathInRepo(repo, note));
    byNote.set(note, history);
  });
  return {
    of: (note) => byNote.get(note) ?? emptyHistory(note),
    formerNotes: once(async () => {
      const changed = departures.filter(({ before, after }) => before !== after);
      const versions = await mapPaced(changed, STAGE, context.pace, ({ path, movedFrom, before }) =>
        read(movedFrom ?? path, before),
      );
      return versions.filter((version) => version !== null);
    }),
    obstacle: blobs.every((blob) => repo.blobs.get(blob)) ? null : lacksNotes(repo),
  };
}
