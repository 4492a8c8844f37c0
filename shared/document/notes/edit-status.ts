import { GuardError } from '../../base/errors';
import { oneLine } from '../../base/text';
import { replaceSpans } from '../markdown/span';
import type { Span } from '../markdown/span';
import { editFrontmatter } from './edit';
import type { Patch } from './edit';
import { parseNote, property } from './note';
import type { Note } from './note';
import { DONE_KEYS, isTrue, shownStatus } from './status';
import { isPlainDone, NO_EXTRA_WORDS, REMARK_START, stageOf } from './status-words';

/** The date of the old status, which would be false beside the new one. */
const DATE_REMARK = /^\s*(?:\(\d{4}-\d\d-\d\d\)|[-–—,]\s*\d{4}-\d\d-\d\d)/;

/** The new status, followed by whatever the author wrote after the old one. */
function withOldRemark(oldValue: string, status: string): string {
  const remarkStart = oldValue.search(REMARK_START);
  if (remarkStart <= 0) return status;
  const head = oldValue.slice(0, remarkStart);
  const leftOpen = ['**', '`'].filter((mark) => head.split(mark).length % 2 === 0).join('');
  const isInsideLink = head.split('[').length > head.split(']').length || head.endsWith(']');
  return isInsideLink ? status : leftOpen + status + oldValue.slice(remarkStart).replace(DATE_REMARK, '');
}

/** Reads each attempt back, since a remark such as "(partly)" or a `|` in the status would change its meaning. */
function replaceInBody({ path, text }: Note, span: Span, status: string | null): string {
  const attempts = status === null ? [''] : [withOldRemark(text.slice(span.start, span.end), status), status];
  for (const value of attempts) {
    const edited = replaceSpans(text, [{ ...span, text: value }]);
    const { fields, statusPlace, damage } = parseNote(path, edited, NO_EXTRA_WORDS);
    const read = statusPlace?.kind === 'body' ? fields.status : null;
    const isSound =
      read === (status === null ? null : shownStatus(value)) &&
      stageOf(read, NO_EXTRA_WORDS) === stageOf(status, NO_EXTRA_WORDS);
    if (isSound && !damage) return edited;
  }
  throw new GuardError(
    'NoteNotEditable',
    `${path} has its status in its text, where "${oneLine(status ?? '', 40)}" would not be read back as written`,
    'Use a short status in plain words, or change the line by hand.',
  );
}

/** The keys to set for a status in the frontmatter. A note that says it with `true` and `false` goes on doing so. */
function statusKeys(note: Note, status: string | null): Patch {
  const isBoolean = (key: string): boolean => /^(?:true|false)$/i.test(property(note, key) ?? '');
  const isDone = status !== null && isPlainDone(status);
  if (note.statusPlace?.kind === 'status_key')
    return { status: isDone && isBoolean('status') ? true : status };
  const ticked = DONE_KEYS.filter((key) => isTrue(note.properties.get(key)));
  if (!isDone) {
    const isStillDone = stageOf(status, NO_EXTRA_WORDS) === 'done';
    const unticked = isStillDone ? [] : ticked.filter(isBoolean).map((key) => [key, false] as const);
    return { status, ...Object.fromEntries(unticked) };
  }
  const box = DONE_KEYS.find(isBoolean);
  return ticked.length > 0 ? {} : box ? { [box]: true } : { status };
}

/**
 * The text of a note after a patch. It differs from `editFrontmatter` in one way: the status is changed where
 * it stands, so that a note never ends up with two.
 */
export function editNote(note: Note, patch: Patch): string {
  const { path, text, fields, statusPlace } = note;
  const status = patch.status === fields.status ? undefined : patch.status;
  const others = { ...patch, status: undefined };
  if (typeof status !== 'string' && status !== null) return editFrontmatter(path, text, { ...patch, status });
  if (statusPlace?.kind === 'body')
    return editFrontmatter(path, replaceInBody(note, statusPlace.span, status), others);
  return editFrontmatter(path, text, { ...others, ...statusKeys(note, status) });
}
