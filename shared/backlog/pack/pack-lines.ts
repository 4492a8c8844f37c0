import { lightFormat } from 'date-fns/lightFormat';
import { oneLine, plainText } from '../../base/text';
import { property } from '../../document/notes/note';
import type { Note } from '../../document/notes/note';
import { AUTHORITIES } from '../../document/notes/vocabulary';
import type { Authority } from '../../document/notes/vocabulary';
import type { Assessment } from '../audit/assessment';
import type { Finding, Impact } from '../state/finding';

/** An id may be a whole path, and one that is cut off finds nothing. */
export const MAX_ID_LENGTH = 300;

/** A note that has lain this long was probably left behind, whatever its status says. */
export const LEFT_BEHIND_DAYS = 60;

const FORGED_LABEL = new RegExp(`\\[(?= *(?:${AUTHORITIES.join('|')}))`, 'gi');

/**
 * Makes text from a note or a commit safe to quote on one line. It can then pass for no heading, label, fence, tag,
 * embed, comment or `@` import in the file of an agent that reads it.
 */
export function inert(text: string, limit = 120): string {
  return oneLine(text, limit)
    .replace(/^(?:[#>=*+-]+(?: +|$))+|#{2,} ?/g, '')
    .replace(FORGED_LABEL, '(')
    .replace(/`{3,}|~{3,}/g, "'")
    .replace(/<(?=[\w/!?])/g, '‹')
    .replace(/(?<!\w)@/g, '＠')
    .replace(/(?<=!)(?=\[)|(?<=%)(?=%)/g, ' ')
    .replaceAll('\uFFFD', '?');
}

export function label(authority: Authority, time: number | null): string {
  return `[${authority}, ${time === null ? 'undated' : lightFormat(time, 'yyyy-MM-dd')}]`;
}

/** Every stale note has the same authority, so these words tell one that is wrong from one that is only old. */
const STALE_TAGS: Readonly<Record<Impact, string>> = {
  gone: 'wrong',
  direct: 'its code changed',
  nearby: 'changes nearby',
  unclear: 'only old',
  none: 'only old, its code unchanged',
};

/** Whether a note is stale by nothing but the days and commits that have passed. */
function isStaleByAge({ state, reasons }: Finding): boolean {
  return (
    state === 'stale' &&
    reasons.every(({ code }) => ['too_old', 'head_moved', 'marked_stale', 'yaml_warning'].includes(code))
  );
}

export function isOnlyOld(finding: Finding): boolean {
  return finding.impact === 'none' && isStaleByAge(finding);
}

function staleTag(finding: Finding): string {
  const { impact, broken } = finding;
  if (impact === null) return '';
  if (impact === 'direct' && broken.length > 0) return ` [${STALE_TAGS.gone}]`;
  return finding.touched.length > 0 || isStaleByAge(finding) ? ` [${STALE_TAGS[impact]}]` : '';
}

/** `- [authority, date] id "title"`, then for a stale note how much that matters, and then `tail`. */
export function factLine({ note, finding, facts }: Assessment, tail = ''): string {
  const title = inert(note.title, 90).replaceAll('"', "'");
  const time = finding.age_days === null ? null : facts.time.at;
  return `- ${label(finding.authority_level, time)} ${inert(note.id, MAX_ID_LENGTH)} "${title}"${staleTag(finding)}${tail}`;
}

/** ` (in_progress, P1)`, or nothing for a note that has neither a status nor a priority. */
export function statusTag(note: Note): string {
  const tags = [note.fields.status, property(note, 'priority')].flatMap((tag) => (tag ? inert(tag, 20) : []));
  return tags.length > 0 ? ` (${tags.join(', ')})` : '';
}

/** The lines of a part of a note, safe to quote. Comments, fences, blank lines and the note's title are left out. */
export function quotableLines(text: string, title: string): string[] {
  const lines = plainText(text.slice(0, 40_000))
    .replace(/<!--[^]{0,400}?-->/g, '')
    .split('\n');
  return lines
    .filter((line) => !/^\s*(?:```|~~~)[\w-]*\s*$/.test(line))
    .map((line) => inert(line, 3000))
    .filter((line) => line !== '' && line !== title);
}

export function newestFirst(a: Assessment, b: Assessment): number {
  return (b.facts.time.at ?? 0) - (a.facts.time.at ?? 0);
}

export function isYoungerThan(days: number, { finding }: Assessment): boolean {
  return (finding.age_days ?? Infinity) <= days;
}
