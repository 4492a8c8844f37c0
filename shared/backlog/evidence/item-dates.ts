import { parseMoment } from '../../document/notes/dates';
import { earliestDate, property } from '../../document/notes/note';
import type { Note } from '../../document/notes/note';
import { TIME_KEYS } from '../../document/notes/vocabulary';
import type { ItemDates } from '../state/tie';
import type { NoteHistory } from './note-history';

const CREATED_KEYS = TIME_KEYS.filter((key) => key.includes('creat'));

export function createdDate(note: Note): number | null {
  return CREATED_KEYS.flatMap((key) => parseMoment(property(note, key) ?? '')?.earliest ?? [])[0] ?? null;
}

export function itemDates(note: Note, { firstCommit, isOlder }: NoteHistory): ItemDates {
  const first = firstCommit && { time: firstCommit.commit.time, wasDone: firstCommit.wasDone };
  return {
    created: createdDate(note),
    earliest: earliestDate(note),
    // A note that is older than all the commits that were read is older than any one of them.
    firstCommit: isOlder ? { time: -Infinity, wasDone: false } : first,
  };
}
