import { endOfDay } from 'date-fns/endOfDay';
import { parseISO } from 'date-fns/parseISO';

export const HOUR = 3_600_000;
export const DAY = 24 * HOUR;

export const DATE_FORMS = '2026-03-01, 2026-03-01 23:30, 2026-03-01T23:30:00Z or 1 March 2026';

/** A time in milliseconds. A date without a time spans its local day: `earliest` is the start, and `at` the end. */
export interface Moment {
  readonly at: number;
  readonly earliest: number;
}

const MONTHS = 'january february march april may june july august september october november december'.split(
  ' ',
);

/** `Date.parse` is trusted with this form only up to the 28th of a month, since it would accept 30 February. */
const STAMP = /^\d{4}-\d\d-(?:[01]\d|2[0-8])T\d\d:\d\d:\d\d(?:\.\d+)?(?:Z|[+-]\d\d:\d\d)$/;
const WEEKDAY = /^(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,? /;
const YEAR_FIRST = /^(?<year>\d{4})[-/.](?<month>\d\d?)[-/.](?<day>\d\d?)(?!\d)/;
const YEAR_LAST = /^(\d\d?)[-/.](\d\d?)[-/.](\d{4})(?!\d)/;
const SPELLED = [
  /^(?<day>\d\d?)(?:st|nd|rd|th|\.)?[ -](?:of )?(?<month>[a-z]{3,9})\.?,?[ -](?<year>\d{4})(?!\d)/,
  /^(?<month>[a-z]{3,9})\.? (?<day>\d\d?)(?:st|nd|rd|th)?,? (?<year>\d{4})(?!\d)/,
  /^(?<year>\d{4})(?<month>\d\d)(?<day>\d\d)(?!\d)/,
];
const CLOCK =
  /^(?:t|,? (?:at )?)(\d\d?):(\d\d)(:\d\d(?:[.,]\d+)?)? ?(am|pm)? ?(z|utc|gmt)?(?:([+-]\d\d):?(\d\d)?)?$/;

const pad = (number: string | number): string => String(number).padStart(2, '0');

/** The ISO day that a text starts with, and the rest of the text. */
function splitDay(text: string): [day: string, rest: string] | null {
  const numeric = YEAR_LAST.exec(text);
  if (numeric) {
    const [a, b] = [Number(numeric[1]), Number(numeric[2])];
    // 03/04/2026 is March in one country and April in the next.
    if (a !== b && a <= 12 && b <= 12) return null;
    return [`${numeric[3]}-${pad(Math.min(a, b))}-${pad(Math.max(a, b))}`, text.slice(numeric[0].length)];
  }
  for (const form of [YEAR_FIRST, ...SPELLED]) {
    const match = form.exec(text);
    if (!match) continue;
    const { year = '', month = '', day = '' } = match.groups ?? {};
    const number = Number(month) || MONTHS.findIndex((name) => name.startsWith(month)) + 1;
    return [`${year}-${pad(number)}-${pad(day)}`, text.slice(match[0].length)];
  }
  return null;
}

function isoClock(text: string): string | null {
  const match = CLOCK.exec(text);
  if (!match) return null;
  const [, hour, minute, seconds = '', half, utc, offsetHours, offsetMinutes = '00'] = match;
  if (half === 'am' && Number(hour) > 12) return null;
  const hours = half ? (Number(hour) % 12) + (half === 'pm' ? 12 : 0) : Number(hour);
  const zone = offsetHours ? `${offsetHours}:${offsetMinutes}` : utc ? 'Z' : '';
  return `${pad(hours)}:${minute}${seconds}${zone}`;
}

/** Reads a date as people type it. It gives null for other text, and for an ambiguous date. A time without a zone is local. */
export function parseMoment(typed: string): Moment | null {
  if (typed.length > 80) return null;
  const stamped = STAMP.test(typed) ? Date.parse(typed) : NaN;
  if (!Number.isNaN(stamped)) return { earliest: stamped, at: stamped };
  const text = typed
    .toLowerCase()
    .replace(/\[\[|\]\]/g, '')
    .replace(/\s+/g, ' ')
    .trim()
    .replace(WEEKDAY, '');
  const [day, rest] = splitDay(text) ?? [];
  if (day === undefined) return null;
  const clock = rest ? isoClock(rest) : '00:00';
  const earliest = clock === null ? NaN : parseISO(`${day}T${clock}`).getTime();
  if (Number.isNaN(earliest)) return null;
  return { earliest, at: rest ? earliest : endOfDay(earliest).getTime() };
}

/** Writes a time as the guard stores it: in UTC, to the second. */
export function stamp(time: Date | number): string {
  return new Date(time).toISOString().replace(/\.\d+Z$/, 'Z');
}
