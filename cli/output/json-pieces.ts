import { chunks } from '../../shared/base/collections';

const ITEMS_AT_ONCE = 500;

function isLong(value: unknown): boolean {
  if (Array.isArray(value)) return value.length > ITEMS_AT_ONCE;
  return typeof value === 'object' && value !== null && Object.values(value).some(isLong);
}

/** What `JSON.stringify` gives, with long lists in pieces: a large report would otherwise be in memory three times. */
export function* jsonPieces(value: unknown): Generator<string> {
  if (!isLong(value)) yield JSON.stringify(value);
  else if (Array.isArray(value)) {
    for (const [index, items] of chunks(value, ITEMS_AT_ONCE).entries())
      yield (index === 0 ? '[' : ',') + JSON.stringify(items).slice(1, -1);
    yield ']';
  } else {
    const entries = Object.entries(value as object).filter(([, inner]) => inner !== undefined);
    for (const [index, [key, inner]] of entries.entries()) {
      yield `${index === 0 ? '{' : ','}${JSON.stringify(key)}:`;
      yield* jsonPieces(inner);
    }
    yield '}';
  }
}
