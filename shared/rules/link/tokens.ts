import type { Token } from '../rule';

const INCLUDE = /(?<=(?<!\\)\{\{ ?#(?:include|rustdoc_include|playground) )[^\s:{}]+/g;
const ELSEWHERE = /^(?:[a-z][\w+.-]*:(?!\d)|\/\/|www\.|~)/i;
const PLACEHOLDER =
  /[<>{}$*|]|\.\.\.|…|^\[|^(?:\.\/)?(?:url|link|path|file|todo|tbd)$|(?:^|\/)path\/to\b|\bx{3,}\b|\bN{3,}\b/i;

export function isExternal(typed: string): boolean {
  return ELSEWHERE.test(typed);
}

function decoded(typed: string): string {
  const unescaped = typed.replace(/\\(?=[_()[\] ])/g, '');
  try {
    return decodeURIComponent(unescaped);
  } catch {
    // A percent sign that starts no escape is part of the name.
    return unescaped;
  }
}

/** The files that mdBook puts into a page, as in `{{#include ../a.rs}}`. It finds them as a link's are found. */
export function findIncludes(text: string): Token[] {
  if (!text.includes('{{')) return [];
  return [...text.matchAll(INCLUDE)].flatMap(({ index, 0: target }) =>
    PLACEHOLDER.test(target)
      ? []
      : { place: 'prose' as const, start: index, end: index + target.length, target },
  );
}

/** The file and the anchor that a link's target names. Their offsets count from the start of the target. */
export function findLinkTokens(typed: string): { link: Token[]; anchor: Token[] } {
  if (isExternal(typed) || PLACEHOLDER.test(typed) || typed.length > 1000) return { link: [], anchor: [] };
  const [, path = '', fragment] = /^(.*?)(?::\d+(?:[-:]\d+)?)?(?:\?[^#]*)?(?:#(.*))?$/s.exec(typed) ?? [];
  const target = decoded(path).replaceAll('\\', '/');
  return {
    link: path === '' ? [] : [{ start: 0, end: path.length, target }],
    anchor: fragment ? [{ start: 0, end: typed.length, target, fragment: decoded(fragment) }] : [],
  };
}
