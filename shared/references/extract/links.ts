import type { Span } from '../../markdown/span';

export interface LinkToken extends Span {
  readonly kind: 'link' | 'anchor';
  readonly target: string;
  readonly fragment?: string;
}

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

/** The file and the anchor that a link's target names. Their offsets count from the start of the target. */
export function findLinkTokens(typed: string): LinkToken[] {
  if (isExternal(typed) || PLACEHOLDER.test(typed) || typed.length > 1000) return [];
  const [, path = '', fragment] = /^(.*?)(?::\d+(?:[-:]\d+)?)?(?:\?[^#]*)?(?:#(.*))?$/s.exec(typed) ?? [];
  const target = decoded(path).replaceAll('\\', '/');
  const tokens: LinkToken[] = path === '' ? [] : [{ kind: 'link', start: 0, end: path.length, target }];
  if (fragment)
    tokens.push({ kind: 'anchor', start: 0, end: typed.length, target, fragment: decoded(fragment) });
  return tokens;
}
