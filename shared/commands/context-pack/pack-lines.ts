import { lightFormat } from 'date-fns/lightFormat';
import { oneLine } from '../../base/text';
import type { Assessment } from '../../audit/assessment';
import { AUTHORITIES } from '../../notes/vocabulary';
import type { Authority } from '../../notes/vocabulary';

const FORGED_LABEL = new RegExp(`\\[(?= *(?:${AUTHORITIES.join('|')}))`, 'gi');

/**
 * Text from a note or a commit, on one line, that can be no heading, label, fence, tag, embed, comment or `@` import
 * in the file of an agent that reads it.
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

/** `- [authority, date] id "title"`, and what follows. */
export function factLine({ note, finding, facts }: Assessment, tail = ''): string {
  const title = inert(note.title, 90).replaceAll('"', "'");
  const time = finding.age_days === null ? null : facts.time.at;
  return `- ${label(finding.authority_level, time)} ${inert(note.id, 100)} "${title}"${tail}`;
}
