import type { Span } from '../markdown/span';
import { parseMoment } from './dates';
import { textOf } from './properties';
import type { Properties } from './properties';
import { findStatusLine } from './status-line';
import type { NoteTop } from './top';

/** The keys that say with `true` that the work is finished. */
export const DONE_KEYS = ['done', 'completed'] as const;

/** The value of a heading or a table's column stands below the word "Status", perhaps as one of a list. */
const LINES_BELOW_A_LABEL = 4;

/** Where a note says its status. In the body, the span is that of the value, without its label. */
export type StatusPlace =
  { readonly kind: 'status_key' | 'done_key' | 'folder' } | { readonly kind: 'body'; readonly span: Span };

export interface Status {
  /** As it was typed, without emphasis. For a true key or a folder, it is the name of the key or folder. */
  readonly text: string;
  readonly place: StatusPlace;
}

/** People also fill such a key with the day on which they finished. */
export function isTrue(value: unknown): boolean {
  const text = textOf(value);
  return !!text && (/^(?:true|yes)$/i.test(text) || parseMoment(text) !== null);
}

/** A status from the body, without the marks of emphasis that a reader does not see. */
export function shownStatus(typed: string): string {
  return typed.replace(/[*`]/g, '').trim();
}

/** The first of: the `status` key, a true `done` or `completed` key, the top of the body, and the folder. */
export function findStatus(path: string, properties: Properties, top: NoteTop): Status | null {
  const typed = textOf(properties.get('status'));
  if (typed) return { text: typed, place: { kind: 'status_key' } };
  // A list of several statuses is reported as a bad field, and nothing else may stand in for it.
  if (typed === undefined) return null;

  const doneKey = DONE_KEYS.find((key) => isTrue(properties.get(key)));
  if (doneKey) return { text: doneKey, place: { kind: 'done_key' } };

  const markdown = top.parseAround(/status/i, LINES_BELOW_A_LABEL);
  const span = markdown && findStatusLine(markdown);
  if (span)
    return { text: shownStatus(markdown.text.slice(span.start, span.end)), place: { kind: 'body', span } };

  const folder = /(?:^|\/)(completed|done)\//i.exec(path)?.[1];
  return folder ? { text: folder, place: { kind: 'folder' } } : null;
}
