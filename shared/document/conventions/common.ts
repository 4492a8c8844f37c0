import { dirname, join } from 'node:path';
import { unique } from '../../base/collections';
import { pathWithin } from '../../base/paths';
import { matchesOf } from '../../base/text';
import type { Include, Link, Renderer, Start } from './convention';

export const PAGE = /\.mdx?$/i;

export const besidePage = ({ page }: Link): Start => ({ folder: dirname(page), prefix: '' });

export const startsAt = (folders: readonly string[], prefix: string): Start[] =>
  folders.map((folder) => ({ folder, prefix }));

export const isWithin = (folder: string, path: string): boolean => pathWithin(folder, path) !== null;

/** Whether a target is the address of a page, as `/guide/v1.2` and `setup.html` are, and not the name of a file. */
export const isRoute = (target: string): boolean => !/\.(?!html?$)\d*[a-z]\w*$/i.test(target);

/** `/` for no base, and `/manual/` for `manual`. */
export const asPrefix = (...bases: string[]): string => `/${bases.join('/')}/`.replace(/\/+/g, '/');

/** A site lets a link leave out `.md`, or name the page that is made from the file. A folder stands for its index. */
export function pagesAt(place: string): string[] {
  const page = place.replace(/\.html?$/, '');
  const pages = ['md', 'mdx', 'markdown'].map((extension) => `${page}.${extension}`);
  const indexes = ['index.md', 'index.mdx', 'README.md'].map((name) => join(page, name));
  const readme = page.replace(/(?<=[/\\])index(?:\.md)?$/, 'README.md');
  return unique(isRoute(place) ? [...pages, ...indexes, readme, place] : [place, readme]);
}

/** Where a site serves a page: `a/b` for both `a/b.md` and `a/b/index.md`. Any other file keeps its path. */
export const plainAddress = (file: string): string => file.replace(/(?:[/\\](?:index|README))?\.mdx?$/i, '');

/** The plain values that a key has in settings, be they YAML, TOML or JavaScript. Settings are never run. */
export function valuesOf(key: string, settings: string): string[] {
  const pattern = new RegExp(
    `(?:^|[{,])[ \\t]*["']?${key}["']?[ \\t]*[:=][ \\t]*(?:(["'\`])([^"'\`$\\n]*)\\1|([\\w./-]+)[ \\t]*(?:#.*)?$)`,
    'gm',
  );
  return matchesOf(settings, pattern).map(([, , quoted, bare]) => quoted ?? bare ?? '');
}

/** For a site whose pages may name their own address: finds a page by its address first. */
export function byAddress(
  pages: Iterable<string>,
  addressOf: (file: string) => string | null,
  filesAt: (place: string) => string[],
): Pick<Renderer, 'addressOf' | 'filesAt'> {
  const served = new Map([...pages].map((page) => [addressOf(page), page]));
  return { addressOf, filesAt: (place) => [served.get(place) ?? [], filesAt(place)].flat() };
}

/** The includes that a pattern finds. It has the flags `dg`, a group `path`, and perhaps a group `region`. */
export function includesIn(text: string, pattern: RegExp): ReturnType<Include['find']> {
  return matchesOf(text, pattern).flatMap(({ indices }) => {
    const { path, region } = indices?.groups ?? {};
    if (!path) return [];
    return { path: { start: path[0], end: path[1] }, region: region && { start: region[0], end: region[1] } };
  });
}
