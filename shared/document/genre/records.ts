import { posix } from 'node:path';
import type { Note } from '../notes/note';
import { isAgentFile } from './paths';

export interface BoxCount {
  readonly open: number;
  readonly ticked: number;
}

const ARCHIVE =
  /(?:^|\/)[._]?(?:archived?|archives|attic|deprecated|superseded|obsolete|completed|done|\.changeset)\/|(?:^|\/)(?:docs?\/(?:.*\/)?(?:legacy|old)|(?:legacy|old)[-_]docs)\/|[._-](?:old|backup|archived?)\.md$/i;
const RECORD_FOLDER =
  /(?:^|\/)[._]?(?:history|changelogs?|releases|release[-_ ]notes|reports?|reviews|(?<=\.)\w+-review|audits|retros?|retrospectives?|post-?mortems?|incidents|journal|meetings?|sessions|handoffs|handovers|(?:dev|work)-?logs?|blog|_posts)\//i;
/** An agent saves the plans and notes of one conversation here, and does not come back to mark them as done. */
const AGENT_SCRATCH = /(?:^|\/)\.\w+\/(?:(?:plans|drafts|notepads|evidence|scratch)\/|scratchpad\.md$)/;
const CHANGELOG =
  /^(?:(?:change|dev|work|progress|session)[-_]?log|journal|diary|changes|history|news|releases)(?:[._ -]|$)|^(?:updates|whats-new)$|release[-_ ]notes|^(?:release[-_ ]?)?v?\d+\.\d+\.\d+$|^(?:migration(?:[-_]guide)?|migrating.*|upgrading.*|upgrade(?:[-_]guide)?)$/i;
/** A name or a title that ends in one of these words is that of a report. */
const REPORT =
  /(?:^|[._ -])(?:report|(?<=.)summary|results|findings|evidence|retro|retrospective|post-?mortem|completed?|handoff|handover|progress)$|(?:报告|報告書?|总结|總結|보고서)$/i;
/** These words make a report only of a note that has a date, or whose name is in capitals. */
const MAYBE_REPORT =
  /(?:\b|_)(?:analysis|assessment|audit|completion|evaluation|investigation|review|report|results|summary|validation|verification)(?:\b|_)/i;
const DATED = /(?:^|\D)20\d\d[-_.]?[01]\d[-_.]?[0-3]\d(?!\d)/;
const DATE_LINE = /^\W*(?:\w+ )?(?:date|generated|reviewed|completed)\W+(?:\w+ (?:\d\d?, )?)?20\d\d\b/im;
/** A plan without boxes may be ticked off in its headings. */
const DONE_HEADING = /^#+ .*(?:\bDONE\b|\bCOMPLETED?\b|✅)/gm;
const PLAN =
  /(?:^|\/)[._]?(?:specs?|plans?|changes|tasks|todos?|issues|stories|backlog|beans|proposals|rfcs?|planning[\w-]*)\/|(?:^|[/_-])(?:tasks|plan|spec|todo|roadmap|proposal|prd)\.md$/i;
/** The title and the date of a note stand within this many characters of its start. */
const HEAD_LENGTH = 600;

/** So many ticked boxes make a long list. */
const LONG_LIST = 10;

const nameOf = (path: string): string => posix.parse(path).name;

/** A command or a skill is named after what it does, as `write-report.md` is. */
export const isInstruction = (path: string): boolean =>
  isAgentFile(path) && !/(?:^|\/)(?:memory-bank|plans?|reports|sessions|handoffs)\//.test(path);

/** Whether a file's place or name says that it tells of the past. */
export function isRecordPath(path: string, isTask: boolean): boolean {
  const name = nameOf(path);
  const capitals = /[A-Z]{2,}[A-Z\d_-]+$/.exec(name)?.[0] ?? '';
  const isReportInCapitals =
    REPORT.test(`-${capitals}`) || MAYBE_REPORT.test(capitals.split(/[_-]/).at(-1) ?? '');
  // Tasks are often named after their subject or their date, so only a name in capitals marks a report among them.
  if (isTask) return isReportInCapitals || CHANGELOG.test(capitals);
  if (ARCHIVE.test(path)) return true;
  if (isInstruction(path)) return /^CHANGELOG$|_HANDOFF$/.test(name);
  // A book's table of contents is called SUMMARY.
  if (name === 'SUMMARY' && !DATED.test(path)) return false;
  const isInRecordFolder = RECORD_FOLDER.test(path) && !/(?:^|\/)(?:src|lib|app)\//.test(path);
  return (
    isInRecordFolder || CHANGELOG.test(name) || REPORT.test(name) || isReportInCapitals || DATED.test(path)
  );
}

/** Whether a file's place or name says that it describes work, so that it may name what is yet to be built. */
export function isPlanPath(path: string): boolean {
  return PLAN.test(path);
}

/** The folder of the feature or change that a file belongs to, as spec-kit, Kiro and OpenSpec lay them out. */
export function specFolderOf(path: string): string | null {
  const folder = /^(?:.*?\/)??(?:specs?|changes)\/[^/]+(?=\/)/.exec(path)?.[0];
  const isPartOfSpec = /\/.*\/(?:plan|design|spec|requirements|proposal|research|prd)\.md$/i.test(path);
  return folder ?? (isPartOfSpec ? posix.dirname(path) : null);
}

/**
 * Whether the work of a list of tasks has been done, so that the design beside it tells of the past. Lists are often
 * left with a few boxes open, such as a last test by hand. Half of a long list changes the code that it started from.
 */
export function isCarriedOut({ ticked, open }: BoxCount): boolean {
  return ticked > 0 && ticked >= open * (ticked >= LONG_LIST ? 1 : 4);
}

/** A report that only its own words give away: its title says what it is, or hints at it above a date. */
function readsAsReport({ path, text, bodyStart, fields }: Note, isTask: boolean): boolean {
  if (fields.status !== null || isInstruction(path) || /^readme/i.test(nameOf(path))) return false;
  if (isTask && /[ _-](?:results|findings)$/i.test(nameOf(path))) return true;
  const head = text.slice(0, bodyStart + HEAD_LENGTH);
  const title = /^# (.*)/m.exec(head.slice(bodyStart))?.[1] ?? '';
  if (MAYBE_REPORT.test(title) && (DATE_LINE.test(head) || DATED.test(title))) return true;
  const parts = title.split(/[:：(]| [—–-] /).map((part) => part.replace(/[\s✅🎉!]+$/u, ''));
  // "Export the sales report" is a task, and "Bug report" is a form.
  return (
    !isTask &&
    parts.some(
      (part) => REPORT.test(part) && /[ \u3040-\ud7ff]/.test(part) && !/\b(?:bug|the|an?) /i.test(part),
    )
  );
}

/**
 * A record tells of the past, so its references are not checked: a done or dropped note, a spec whose boxes are
 * all ticked, a changelog, release notes, a dated report, and anything that is archived.
 */
export function isRecord(note: Note, isTask: boolean, boxes: BoxCount): boolean {
  const isSpec = isTask ? nameOf(note.path) === 'tasks' : isPlanPath(note.path);
  const isFinishedSpec = isSpec && note.fields.status === null && boxes.ticked > 0 && boxes.open === 0;
  const isSavedPlan = !isTask && note.fields.status === null && AGENT_SCRATCH.test(note.path);
  const isMarkedDone =
    !isTask && isSpec && boxes.open === 0 && (note.text.match(DONE_HEADING)?.length ?? 0) >= 3;
  return (
    note.stage !== 'open' ||
    isFinishedSpec ||
    isSavedPlan ||
    isMarkedDone ||
    isRecordPath(note.path, isTask) ||
    readsAsReport(note, isTask)
  );
}
