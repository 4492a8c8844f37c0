import { posix } from 'node:path';
import { GitFailure, orFailure } from '../../repo/git/git';
import type { LastChange } from '../../repo/git/last-changes';
import { failed, tooShallow } from '../../repo/git/obstacle';
import type { Note } from '../../document/notes/note';
import type { NoteTime } from '../state/facts';
import type { Workspace } from '../../engine/workspace';
import { lastWritings } from '../../engine/last-writings';

/**
 * When each note was last known to be true, in the order of the notes. That is its own date, else the time of the
 * last commit in which someone wrote in it, else the time at which its file was written.
 */
export async function readTimes(
  { repos, vault, pace }: Workspace,
  notes: readonly Note[],
): Promise<NoteTime[]> {
  await pace('Placing notes', 0, 0);
  const repo = repos.holder;
  const inRepo = ({ path }: Note): string => posix.join(repo?.roles.vaultFolder ?? '', path);
  const undated = notes.filter(({ fields }) => fields.timeKey === null);
  const changes =
    repo && undated.length > 0
      ? await orFailure(lastWritings(repo, undated.map(inRepo)))
      : new Map<string, LastChange>();

  const timeOfUndated = async (note: Note): Promise<NoteTime> => {
    if (changes instanceof GitFailure)
      return { at: await vault.modified(note.path), from: 'mtime', obstacle: failed(changes) };
    const change = changes.get(inRepo(note));
    if (!repo || !change) return { at: await vault.modified(note.path), from: 'mtime' };
    if (repo.shallowEdge.has(change.sha)) return { at: null, from: 'git', obstacle: tooShallow(repo) };
    return { at: change.time, from: 'git', sha: change.sha };
  };
  const times: NoteTime[] = [];
  for (const note of notes) {
    const { timeKey, time } = note.fields;
    times.push(timeKey === null ? await timeOfUndated(note) : { at: time?.at ?? null, from: timeKey });
  }
  return times;
}
