import type { Span } from '../../markdown/span';

export interface LinkToken extends Span {
  readonly kind: 'link' | 'anchor' | 'path';
  readonly target: string;
  readonly fragment?: string;
}

const INCLUDE = /(?<=(?<!\\)\{\{ ?#(?:include|rustdoc_include|playground) )[^\s:{}]+/g;
const ELSEWHERE = /^(?:(?!mdc:)[a-z][\w+.-]*:(?!\d)|\/\/|www\.|~)/i;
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
export function findIncludes(text: string): LinkToken[] {
  if (!text.includes('{{')) return [];
  return [...text.matchAll(INCLUDE)].flatMap(({ index, 0: target }) =>
    PLACEHOLDER.test(target) ? [] : { kind: 'link', start: index, end: index + target.length, target },
  );
}

/** The file and the anchor that a link's target names. Their offsets count from the start of the target. */
export function findLinkTokens(typed: string): LinkToken[] {
  // Cursor's rules link to a file by its path in the repo.
  const [, scheme, rest = ''] = /^(mdc:)([^#*]+)/.exec(typed) ?? [];
  if (scheme) return [{ kind: 'path', start: scheme.length, end: scheme.length + rest.length, target: rest }];
  if (isExternal(typed) || PLACEHOLDER.test(typed) || typed.length > 1000) return [];
  const [, path = '', fragment] = /^(.*?)(?::\d+(?:[-:]\d+)?)?(?:\?[^#]*)?(?:#(.*))?$/s.exec(typed) ?? [];
  const target = decoded(path).replaceAll('\\', '/');
  const tokens: LinkToken[] = path === '' ? [] : [{ kind: 'link', start: 0, end: path.length, target }];
  if (fragment)
    tokens.push({ kind: 'anchor', start: 0, end: typed.length, target, fragment: decoded(fragment) });
  return tokens;
}
