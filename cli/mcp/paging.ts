import { GuardError } from '../../shared/base/errors';
import { STATES } from '../../shared/backlog/state/finding';

/** The size of a reply in characters of JSON. That is about 5,000 tokens, half of what Claude Code warns at. */
const REPLY_BUDGET = 16_000;

/** Lists that call for no action get only the room that the others leave. */
const QUIET: readonly string[] = ['deprecated', 'fresh', 'changes'];

type Data = Readonly<Record<string, unknown>>;
type Pageable = string | readonly unknown[];

/** A list, or a long text, of which a reply holds only a part. */
export interface More {
  readonly list: string;
  readonly total: number;
  readonly next_offset: number;
}

export interface Page {
  readonly data: Data;
  readonly more: More[];
}

const sizeOf = (value: unknown): number => (JSON.stringify(value) ?? '').length + 1;

/** Some clients' JSON parsers reject a text that ends in half of a surrogate pair. */
const wholeCharacters = (text: string): string => text.replace(/[\ud800-\udbff]$/, '');

/** A value that would fill a page alone keeps its shape, with its texts and lists cut short. */
function shortened(value: unknown, most = REPLY_BUDGET / 2): unknown {
  let short = value;
  for (let length = most; sizeOf(short) > most && length >= 50; length = Math.floor(length / 2)) {
    const count = Math.ceil(length / 100);
    const cut = (_key: string, inner: unknown): unknown => {
      if (typeof inner === 'string' && inner.length > length)
        return `${wholeCharacters(inner.slice(0, length))}… (${inner.length - length} more characters)`;
      return Array.isArray(inner) && inner.length > count
        ? [...(inner as unknown[]).slice(0, count), `… (${inner.length - count} more)`]
        : inner;
    };
    short = JSON.parse(JSON.stringify(value, cut));
  }
  return short;
}

function isPageable(value: unknown): value is Pageable {
  return Array.isArray(value) || (typeof value === 'string' && value.length > 1000);
}

/** Deals out one more piece of each in turn until the room is spent, so that no kind crowds out another. */
function deal(lists: readonly [string, Pageable][], offset: number, room: number): Map<string, unknown[]> {
  const dealt = new Map(lists.map(([key]): [string, unknown[]] => [key, []]));
  for (const isQuiet of [false, true]) {
    for (let open = lists.filter(([key]) => QUIET.includes(key) === isQuiet); open.length > 0;) {
      open = open.filter(([key, whole]) => {
        const pieces = dealt.get(key) ?? [];
        const width = typeof whole === 'string' ? 500 : 1;
        const at = offset + pieces.length * width;
        if (at >= whole.length) return false;
        const piece = typeof whole === 'string' ? whole.slice(at, at + width) : shortened(whole[at]);
        if (sizeOf(piece) > room) return false;
        room -= sizeOf(piece);
        return pieces.push(piece);
      });
    }
  }
  return dealt;
}

/** Puts the audit's lists last, the worst of them first. The other keys keep their order. */
function urgentFirst(data: Data): [string, unknown][] {
  const rank = ([key]: [string, unknown]): number => (STATES as readonly string[]).indexOf(key);
  return Object.entries(data).sort((a, b) => rank(a) - rank(b));
}

/** Gives as much of a result as an agent should read at once. With `list`, it gives only that list, from `offset` on. */
export function pageOf(whole: object, list?: string, offset = 0): Page {
  const all = urgentFirst(whole as Data);
  const pageable = all.filter((entry): entry is [string, Pageable] => isPageable(entry[1]));
  const lists = pageable.filter(([key]) => list === undefined || key === list);
  if (list !== undefined && lists.length === 0) {
    const names = pageable.map(([key]) => key).join(', ') || 'none';
    throw new GuardError('UsageError', `this result has no list "${list}"`, `Its lists: ${names}.`);
  }
  if (list === undefined && sizeOf(whole) <= REPLY_BUDGET) return { data: Object.fromEntries(all), more: [] };

  const data: Record<string, unknown> = Object.fromEntries(
    (list === undefined ? all : lists).map(([key, value]) => [
      key,
      isPageable(value) ? [] : shortened(value),
    ]),
  );
  const dealt = deal(lists, offset, REPLY_BUDGET - sizeOf(data));
  const more = lists.flatMap(([key, value]) => {
    const pieces = dealt.get(key) ?? [];
    const shown = typeof value === 'string' ? wholeCharacters(pieces.join('')) : pieces;
    data[key] = shown;
    const next = offset + shown.length;
    return next < value.length ? { list: key, total: value.length, next_offset: next } : [];
  });
  return { data, more };
}
