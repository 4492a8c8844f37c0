import type { IncludeSort } from '../../document/conventions';
import { INCLUDES } from '../../document/conventions';
import { isLogseqTarget } from '../../document/conventions/logseq';
import type { Passage } from '../../document/markdown/passage';
import type { Token } from '../rule';

/** In `a.ts:12`, the colon comes before a line and ends no scheme. */
const ELSEWHERE = /^(?:(?:tel|sms):|[a-z][\w+.-]*:(?!\d[\d:,-]*(?:$|[#?]))|\/\/|www\.|~)/i;
/** A template fills in such a target, or the reader is meant to. */
const PATTERN = /[<>{}$*|]|\.\.\.|…|^\[/;
const MAX_TARGET_LENGTH = 1000;

/** The file that something names, and the anchor or the part of that file. */
export interface LinkTokens {
  readonly link: Token[];
  readonly anchor: Token[];
}

export function isExternal(typed: string): boolean {
  return ELSEWHERE.test(typed);
}

function namesNoFile(typed: string): boolean {
  return (
    typed.length > MAX_TARGET_LENGTH || isExternal(typed) || PATTERN.test(typed) || isLogseqTarget(typed)
  );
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

function inTarget(typed: string): LinkTokens {
  if (namesNoFile(typed)) return { link: [], anchor: [] };
  const [, path = '', fragment] = /^(.*?)(?::\d+(?:[-:]\d+)?)?(?:\?[^#]*)?(?:#(.*))?$/s.exec(typed) ?? [];
  const target = decoded(path).replaceAll('\\', '/');
  return {
    link: path === '' ? [] : [{ start: 0, end: path.length, target }],
    anchor: fragment ? [{ start: 0, end: typed.length, target, fragment: decoded(fragment) }] : [],
  };
}

function inIncludes(passage: Passage): LinkTokens {
  const found: LinkTokens = { link: [], anchor: [] };
  for (const include of Object.keys(INCLUDES) as IncludeSort[]) {
    for (const { path, region } of INCLUDES[include].find(passage)) {
      const target = passage.source.slice(path.start, path.end);
      if (namesNoFile(target) || passage.source.startsWith('://', path.end)) continue;
      const token = { ...path, place: 'prose' as const, target, include };
      found.link.push(token);
      if (region)
        found.anchor.push({
          ...token,
          end: region.end,
          fragment: passage.source.slice(region.start, region.end),
        });
    }
  }
  return found;
}

export function findLinkTokens(passage: Passage): LinkTokens {
  return passage.place === 'link' ? inTarget(passage.text) : inIncludes(passage);
}
