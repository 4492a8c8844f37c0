import { groupBy } from '../../base/collections';
import { compareText } from '../../base/text';
import { projectOf } from './note';
import type { Note } from './note';
import { isPlainDone, isSameStatus, NO_EXTRA_WORDS, REMARK_START, stageOf, statusWord } from './status-words';
import type { StatusWords } from './status-words';

export interface StatusCount {
  /** The commonest spelling of the word, without any remark after it. */
  readonly word: string;
  readonly count: number;
}

/** A project that never says "done" has its own word for it once this many notes say "completed". */
const NOTES_THAT_MAKE_A_HABIT = 3;

/** A status that holds a date or a version, such as `Done 2026-03-01`, must not be copied to another note. */
const DATE_OR_VERSION = /\d{4}|\p{L}.*\d/u;

/** The statuses that people typed, which leaves out those that come from a folder or a `true`. */
function typedStatuses(notes: readonly Note[]): string[] {
  return notes.flatMap(({ fields, statusPlace }) =>
    statusPlace?.kind === 'status_key' || statusPlace?.kind === 'body' ? (fields.status ?? []) : [],
  );
}

/** `3-Done`, `✅ done` and `#status/done` all give `done`. */
function lettersIn(status: string): string {
  return status.toLowerCase().replace(/status\/|\P{L}/gu, '');
}

function commonestFirst(a: StatusCount, b: StatusCount): number {
  return b.count - a.count || compareText(a.word, b.word);
}

function countSpellings(statuses: readonly string[]): StatusCount[] {
  return [...groupBy(statuses, (status) => status.split(REMARK_START, 1)[0] || status)]
    .map(([word, all]) => ({ word, count: all.length }))
    .sort(commonestFirst);
}

/** The status words of the open notes, commonest first, so that a person can spot one that means done. */
export function openStatusWords(notes: readonly Note[]): StatusCount[] {
  const statuses = typedStatuses(notes.filter(({ stage }) => stage === 'open'));
  // "Done?" and "Done (partly)" are open for their reservation, and must not make "Done" look like an open word.
  const open = countSpellings(statuses).filter(
    ({ word }) =>
      stageOf(statusWord(word), NO_EXTRA_WORDS) === 'open' || statuses.includes(word.replace(/\?.*/, '')),
  );
  return [...groupBy(open, ({ word }) => lettersIn(word) || word).values()]
    .map((same) => ({ word: same[0]?.word ?? '', count: same.reduce((sum, { count }) => sum + count, 0) }))
    .sort(commonestFirst);
}

/** `in_progress` becomes `In Progress`, to stand in a line of text where the old status had a capital. */
function inStyleOf(example: string, status: string): string {
  if (!/^\P{L}*\p{Lu}/u.test(example) || !/^[a-z_]+$/.test(status) || status === 'pr_merged') return status;
  return status.replaceAll('_', ' ').replace(/\b[a-z]/g, (letter) => letter.toUpperCase());
}

/**
 * How a status is written in a note's project: `In Progress` for `in_progress`, if that is what the other notes
 * or the settings say. The closest notes decide: those of the same project that keep their status in the same place.
 */
export function spellStatus(
  status: string,
  note: Note,
  notes: readonly Note[],
  settings: StatusWords,
): string {
  if (!/^\p{L}[\p{L} _'’-]*$/u.test(status)) return status;
  const stage = stageOf(status, settings);
  const current = note.fields.status;
  if (current !== null && isSameStatus(current, status) && stageOf(current, settings) === stage)
    return current;

  const project = projectOf(note);
  const sameProject = notes.filter((other) => projectOf(other) === project);
  const samePlace = sameProject.filter(({ statusPlace }) => statusPlace?.kind === note.statusPlace?.kind);
  for (const group of [samePlace, sameProject, notes]) {
    const spellings = countSpellings(typedStatuses(group)).filter(
      ({ word }) => stageOf(word, settings) === stage && !DATE_OR_VERSION.test(word),
    );
    const isHabit = ({ word, count }: StatusCount): boolean =>
      count >= NOTES_THAT_MAKE_A_HABIT && isPlainDone(lettersIn(word)) && isPlainDone(status);
    const found =
      spellings.find(({ word }) => lettersIn(word) === lettersIn(status)) ?? spellings.find(isHabit);
    if (found) return found.word;
  }
  const listed = [...(settings.open ?? []), ...settings.done, ...settings.dropped];
  const inBody = note.statusPlace?.kind === 'body' ? inStyleOf(current ?? '', status) : status;
  return listed.find((word) => isSameStatus(word, status)) ?? inBody;
}
