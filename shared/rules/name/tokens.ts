import type { Span } from '../../document/markdown/span';

export const WORD = /(?<![\w$\u00c0-\u024f])[A-Za-z_$\u00c0-\u024f][\w$\u00c0-\u024f]*/g;

/** A plain word counts where the whole span shows that it is code, as in `run()` and `Cart.total`. */
const CALL_OR_MEMBER =
  /^(?:[\w$]+(?:\.|::|#))*([A-Za-z_$][\w$]+)\(.*\)$|^[A-Z][a-z]\w*(?:\.|::|#)([a-z]{5,})$/ds;
/** What the reader fills in, as in `<taskId>`, `{task_id}` and `APP_*`, and the names of paths, flags and packages. */
const NOT_NAMES =
  /(?<![\w$])<[a-z]\w*>|\{[a-z]\w*\}|\{\{[^}]{0,80}\}\}|(?<!\w)\w*_[*{<]|\*_\w+|(?<!\S)(?:[^\s(#]*[/\\][^\s#]*|[\w.+-]+\.(?:[a-z]{1,4}|swift|scala|svelte|astro|proto|gradle|prisma|graphql|xcodeproj)(?=[:#\s]|$)|--?[\w-]+)/g;

/** True for `parseOrder`, `max_age`, `MAX_AGE` and `OrderLine`, but not for `true`, `Order` or `JSON`. */
export function looksLikeCode(word: string): boolean {
  // A name such as `__init__` belongs to its language.
  if (/^__\w+__$/.test(word)) return false;
  return /[a-z0-9\u00df-\u00ff][A-Z]|[A-Z]{2}[a-z]{2}|[A-Za-z0-9]_+[A-Za-z0-9]|^_+[A-Za-z]/.test(word);
}

/** The names in the text of one code span. */
export function findNameTokens(span: string): Span[] {
  const indices = CALL_OR_MEMBER.exec(span)?.indices;
  const plainName = (indices?.[1] ?? indices?.[2])?.[0];
  const code = span.replace(NOT_NAMES, (text) => ' '.repeat(text.length));
  return [...code.matchAll(WORD)]
    .filter(({ index, 0: word }) => (index === plainName || looksLikeCode(word)) && /^[\w$]+$/.test(word))
    .map(({ index, 0: word }) => ({ start: index, end: index + word.length }));
}
