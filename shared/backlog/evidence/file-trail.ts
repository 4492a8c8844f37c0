import { posix } from 'node:path';
import { getOrAdd, groupBy } from '../../base/collections';
import { once } from '../../base/once';
import type { Steps } from '../../base/pace';
import type { FileChange } from '../../repo/git/diffs';
import type { Commit } from '../../repo/git/history';
import type { Note } from '../../document/notes/note';
import type { VersionReader } from './versions';

export interface Edit {
  readonly commit: Commit;
  change: FileChange;
}

/** Follows the files of some notes back in time, through their renames. It stops where another file had the path. */
export class FileTrail {
  /** Each note's edits, newest first. */
  readonly edits = new Map<Note, Edit[]>();
  /** By file name, the additions that an older deletion may yet turn into a move. */
  private readonly arrivals = new Map<string, { note: Note; edit: Edit }[]>();

  constructor(
    /** Which note each path belongs to, at the commit that the trail has reached. */
    private readonly owners: Map<string, Note>,
    private readonly read: VersionReader,
  ) {}

  /** Takes the commits newest first. There is a step for each earlier version that may have to be parsed. */
  *stepBack(commit: Commit, files: readonly FileChange[]): Steps<void> {
    const deleted = files.filter(({ after }) => after === null);
    const own = files.flatMap((change) => {
      const note = change.after === null ? undefined : this.owners.get(change.path);
      return note ? { note, edit: { commit, change } } : [];
    });
    // A merge only repeats what the commits of its branch did, and those are still to come.
    if (commit.parents.length < 2) {
      for (const { path, after, movedFrom } of files) {
        if (after === null || movedFrom !== null) this.owners.delete(movedFrom ?? path);
      }
      for (const deletion of deleted) yield this.joinLaterArrival(deletion);
    }
    const versionOf = ({ path, before }: FileChange): Note | null => this.read(path, before);
    if (own.some(({ edit }) => edit.change.before === null))
      for (const deletion of deleted) yield void versionOf(deletion);
    const byId = once(() => groupBy(deleted, (deletion) => versionOf(deletion)?.id.toLowerCase() ?? null));
    const byTitle = once(() => groupBy(deleted, (deletion) => versionOf(deletion)?.title ?? null));
    for (const { note, edit } of own) {
      getOrAdd(this.edits, note, () => []).push(edit);
      if (edit.change.movedFrom !== null) this.owners.set(edit.change.movedFrom, note);
      if (edit.change.before !== null) continue;
      // A note that was renamed and rewritten at once is no rename to git.
      const [origin] = byId().get(note.id.toLowerCase()) ?? byTitle().get(note.title) ?? [];
      if (origin) this.join(note, edit, origin);
      else getOrAdd(this.arrivals, posix.basename(edit.change.path), () => []).push({ note, edit });
    }
  }

  /** git sees no move in a folder that was removed in one commit and added in a later one. */
  private joinLaterArrival(deletion: FileChange): void {
    const name = posix.basename(deletion.path);
    if (!this.arrivals.get(name)?.length) return;
    const title = this.read(deletion.path, deletion.before)?.title;
    const waiting = [];
    for (const { note, edit } of this.arrivals.get(name) ?? []) {
      if (edit.change.after === deletion.before || note.title === title) this.join(note, edit, deletion);
      else waiting.push({ note, edit });
    }
    this.arrivals.set(name, waiting);
  }

  private join(note: Note, edit: Edit, { path, before }: FileChange): void {
    edit.change = { ...edit.change, before, movedFrom: path };
    this.owners.set(path, note);
  }
}
