import type { Note } from '../notes/note';
import type { Extraction } from './extract/extract';

const RECORD_FOLDER =
  /(?:^|\/)[._]?(?:archived?|archives|attic|history|changelogs?|\.changeset|releases?|release[-_ ]notes|reports?|reviews|retros?|retrospectives?|post-?mortems?|journal|meetings?|blog|_posts|deprecated|superseded)\//i;
const RECORD_NAME =
  /^(?:change-?log|changes|history|news|releases?)(?:[._ -]|$)|release[-_ ]notes|(?:^|[._ -])(?:report|summary|results|findings|retro|retrospective|post-?mortem|completed?|completion|handoff|progress)$/i;
const DATED = /(?:^|\D)20\d\d[-_.]?[01]\d[-_.]?[0-3]\d(?!\d)/;

/** Whether a file's place or name says that it tells of the past. */
export function isRecordPath(path: string, isTask: boolean): boolean {
  const name = path.slice(path.lastIndexOf('/') + 1).replace(/\.\w+$/, '');
  // Tasks are often named after their subject or their date, so only a name in capitals marks a report among them.
  if (isTask) return RECORD_NAME.test(/[A-Z][A-Z_-]+$/.exec(name)?.[0] ?? '');
  return RECORD_FOLDER.test(path) || RECORD_NAME.test(name) || DATED.test(path);
}

/** The folder of the feature or change that a file belongs to, as spec-kit, Kiro and OpenSpec lay them out. */
export function specFolderOf(path: string): string | null {
  return /^(?:.*?\/)??(?:specs?|changes)\/[^/]+(?=\/)/.exec(path)?.[0] ?? null;
}

export function isAllTicked({ boxes }: Extraction): boolean {
  return boxes.ticked > 0 && boxes.open === 0;
}

/**
 * A record tells of the past, so its references are not checked: a done or dropped note, a spec whose boxes are
 * all ticked, a changelog, release notes, a dated report, and anything that is archived.
 */
export function isRecord(note: Note, isTask: boolean, extraction: Extraction): boolean {
  const isFinishedSpec =
    !isTask &&
    note.fields.status === null &&
    isAllTicked(extraction) &&
    /(?:^|\/)(?:specs?|plans?|changes)\/|(?:tasks|plan|spec|todo)\.md$/i.test(note.path);
  return note.stage !== 'open' || isFinishedSpec || isRecordPath(note.path, isTask);
}
