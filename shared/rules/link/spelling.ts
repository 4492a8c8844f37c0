import { basename, extname, relative, sep } from 'node:path';
import { unique } from '../../base/collections';
import { isRoute, PAGE, plainAddress } from '../../document/conventions/common';
import type { Resolver, Start } from '../../document/conventions/convention';
import type { LinkTargets, Trail } from './targets';

function percentEncoded(character: string): string {
  return `%${character.charCodeAt(0).toString(16).toUpperCase()}`;
}

/** A target as it has to be typed in a link, with the habits of the text that it replaces. */
export function escapedLike(text: string, target: string): string {
  // These would end the path or the attribute that holds it, or be read as the start of an escape or a placeholder.
  const escaped = target.replace(/[%#?'"<>{}$*|`\\]/g, percentEncoded);
  if (/\s/.test(text)) return escaped;
  const spelled = /%[89A-F][\dA-F]/i.test(text) ? escaped.replace(/\P{ASCII}+/gu, encodeURI) : escaped;
  return spelled.replace(/[ ()]/g, (character) =>
    text.includes(character) ? character : percentEncoded(character),
  );
}

/** What a link of the old one's form would name: the file, or the address that is made from it. */
function placeFor(file: string, { link: { target }, resolver, citation }: Trail): string | null {
  if (citation.reference.include)
    return extname(target) === '' ? file.replace(/(?:[/\\]index)?\.[jt]sx?$/, '') : file;
  const address = resolver.addressOf ? resolver.addressOf(file) : plainAddress(file);
  if (address === null) return null;
  if (!PAGE.test(file) || !isRoute(target)) return file;
  const [html] = /\.html?$/.exec(target) ?? [];
  if (html === undefined) return address;
  return (address === plainAddress(file) ? file.replace(PAGE, '') : address) + html;
}

function targetFrom({ folder, prefix }: Start, place: string, old: string): string | null {
  const path = relative(folder, place).split(sep).join('/');
  const climbs = /^\.\.(?:\/|$)/.test(path);
  if (prefix !== '' && climbs) return null;
  const start = prefix || (old.startsWith('./') && !climbs && path !== '' ? './' : '');
  const target = start + path || '.';
  return old.endsWith('/') && !target.endsWith('/') ? `${target}/` : target;
}

/**
 * The text that leads from a link's page to a file, in the form of that link, or null if its tool has none. It is
 * followed before it is given. `from` is the start from which the link used to hold.
 */
export async function linkTo(
  file: string,
  trail: Trail,
  targets: LinkTargets,
  from?: Start,
): Promise<string | null> {
  const { link, resolver, citation } = trail;
  const { text, include } = citation.reference;
  const place = placeFor(file, trail);
  if (place === null) return null;
  const isRelative = !/^[/@]/.test(link.target);
  const alike = resolver
    .startsOf(link)
    .filter(({ prefix }) => (prefix === '') === isRelative && (from || link.target.startsWith(prefix)));
  // A file that a site serves from its root has no address once it has left that folder.
  const starts = from ? [from, ...(include || isRoute(link.target) || PAGE.test(file) ? alike : [])] : alike;
  // Only history may have shown which folder is served from the root.
  const startsOf: Resolver['startsOf'] = (one) => [...resolver.startsOf(one), ...(from ? [from] : [])];
  // The author's way to the folder is kept where it still leads there, as in `../guides/a.md` from within `guides/`.
  const renamed = /^\.\.\/.*[^/]$/.test(link.target)
    ? [link.target.replace(/[^/]+$/, () => basename(place))]
    : [];
  const shortest = starts.flatMap((start) => targetFrom(start, place, link.target) ?? []);
  for (const typed of unique([...renamed, ...shortest])) {
    // A script takes a path without `./` for the name of a package.
    const target = include === 'mdx' && !/^\.\.?\/|^@/.test(typed) ? `./${typed}` : typed;
    const found = await targets.find({
      ...trail,
      link: { ...link, target },
      resolver: { ...resolver, startsOf },
    });
    if (found !== file && found !== place) continue;
    if (!include) return escapedLike(text, target);
    return /[\s"'`#:{}[]/.test(target) ? null : target;
  }
  return null;
}
