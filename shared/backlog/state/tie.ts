/** What ties a commit to an item, strongest first. */
export const TIES = [
  'names_id',
  'turned_done',
  'session',
  'touches_named',
  'title',
  'attested',
  'none',
] as const;
export type Tie = (typeof TIES)[number];

export function isWeakerThan(tie: Tie, other: Tie): boolean {
  return TIES.indexOf(tie) > TIES.indexOf(other);
}

/** Where a commit's message names an item. `closing` is in the body, after a word such as "Closes". */
export type NamePlace = 'subject' | 'closing' | 'body';

/** What else a commit did when it turned a note done. */
export interface Closing {
  /** Its subject names the item that this one is a part of, as `task-7` is for `task-7.2`. */
  readonly namesParent: boolean;
  readonly notesChanged: number;
  /** It changes code that the note names, and its subject has several words of the title, however common either is. */
  readonly resemblesItem: boolean;
  /** Whether the other files that it changes are all Markdown, all documentation and examples, or include more. */
  readonly otherFiles: 'markdown' | 'documentation' | 'program';
}

/** All that is known about how one commit relates to one item. */
export interface Connection {
  readonly subject: string;
  readonly namedIn: NamePlace | null;
  /** Its subject names other items, and its message does not name this one. */
  readonly isForOtherItems: boolean;
  /** It added the note: as an open item, or among other notes. */
  readonly filesItem: boolean;
  /** Null unless it is the commit that last turned the note done. */
  readonly closing: Closing | null;
  readonly isInSession: boolean;
  /** The paths and names in the note that it changes. */
  readonly changesNamed: readonly string[];
  /** The distinctive words that its subject shares with the title. Empty when they are too few to tell. */
  readonly titleWords: readonly string[];
}

/** A commit that changes more notes than this is looking after the backlog. */
const MAX_NOTES_CHANGED = 4;
const MAX_CLOCK_DIFFERENCE_MS = 24 * 60 * 60 * 1000;

const ITEM_WORDS = 'tasks?|epics?|items?|tickets?|issues?|stor(?:y|ies)|todos?|notes?|backlog';
const FILING_VERB = String.raw`^(?:\w+(?:\([^)]*\))?: )?(?:add(?:ed)?|created?|filed?|open|plan|draft|new) `;
/** "Add task-5", "chore: create follow-up tasks for the export"; but not "Add the login form (task-5)". */
const FILING = new RegExp(
  String.raw`${FILING_VERB}(?:(?:an?|the|new|backlog|follow-?up|\d+) )*(?:(?:${ITEM_WORDS})\b|[a-z-]+-\d[\d.]*(?:$|,| and| to| for))`,
  'i',
);
/** "Plan the export epic (task-5)". */
const PLANNING = /^(?:\w+(?:\([^)]*\))?: )?(?:plan|draft) .{0,60}\b(?:epic|tasks|stories)\b/i;
const HOUSEKEEPING = new RegExp(
  String.raw`\b(?:clean(?:[- ]?up|ing)|tidy|housekeeping|groom(?:ing)?)\b|^(?:vault )?(?:backup|sync)\b|` +
    String.raw`\b(?:close[sd]?|mark(?:ed)?|archived?|updated?|sync|triage|moved?|reorgani[sz]e)\b.{0,40}\b(?:${ITEM_WORDS}|done|completed)\b(?!-)`,
  'i',
);

/** Whether a subject says that its commit writes items down, which is not doing them. */
export function saysFiling(subject: string): boolean {
  return FILING.test(subject) || PLANNING.test(subject);
}

/** The commit that files an item often lists its id. That counts only where it also says that it does the item. */
export function namesItem({ namedIn, filesItem, subject }: Connection): boolean {
  if (namedIn === null || !filesItem) return namedIn !== null;
  return namedIn === 'closing' || (namedIn === 'subject' && !saysFiling(subject));
}

/** Whether a commit turned the note done because it did the work, and not while it tidied the backlog. */
export function turnedDoneByWork(connection: Connection): boolean {
  const { closing, subject, namedIn, filesItem, titleWords, changesNamed } = connection;
  if (!closing) return false;
  if (namesItem(connection)) return true;
  if (filesItem && saysFiling(subject)) return false;
  if (titleWords.length > 0) return true;
  if (HOUSEKEEPING.test(subject)) return false;
  if (closing.namesParent && closing.otherFiles === 'program') return true;
  // Work is often written down as done in its own commit, together with the items that it has brought up.
  if (filesItem && closing.resemblesItem && !connection.isForOtherItems) return true;
  if (closing.notesChanged > MAX_NOTES_CHANGED || (filesItem && namedIn !== null)) return false;
  if (changesNamed.length > 0 || closing.otherFiles === 'program') return true;
  return closing.notesChanged === 1 && closing.otherFiles === 'documentation';
}

/** The first tie that holds. `isAttested` says that the item was closed with `--because`. */
export function tieOf(connection: Connection, isAttested: boolean): Tie {
  if (namesItem(connection)) return 'names_id';
  if (turnedDoneByWork(connection)) return 'turned_done';
  if (connection.isInSession) return 'session';
  if (connection.changesNamed.length > 0) return 'touches_named';
  if (connection.titleWords.length > 0) return 'title';
  return isAttested ? 'attested' : 'none';
}

/** What tells when an item began. Times are in milliseconds. */
export interface ItemDates {
  readonly created: number | null;
  /** The earliest of all the dates in the note. */
  readonly earliest: number | null;
  /** When the note was first committed, and whether it was done already, as an imported note is. */
  readonly firstCommit: { readonly time: number; readonly wasDone: boolean } | null;
}

/** Whether a commit is more than a day older than the item. False when nothing tells when the item began. */
export function predatesItem(commitTime: number, { created, earliest, firstCommit }: ItemDates): boolean {
  const filed = firstCommit && !firstCommit.wasDone ? firstCommit.time : null;
  if (created === null && filed === null) return false;
  return [created, earliest, filed].every(
    (time) => time === null || commitTime < time - MAX_CLOCK_DIFFERENCE_MS,
  );
}
