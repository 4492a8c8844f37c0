import { posix } from 'node:path';
import { groupBy, unique } from '../base/collections';
import { isInside } from '../base/globs';
import { isByConvention } from '../document/conventions';
import { isDocumentPath, isEntryPage, whyNotOurs } from '../document/genre/paths';
import { readEntries } from './entry-history';
import type { Entries } from './entry-history';
import type { RepoView } from './repo-view';

/** In a repo that links fewer pages than this, it says nothing about a page that none leads to it. */
const MIN_LINKED_PAGES = 3;
/** The last part of a link's target, a wikilink, or the name of a Markdown file. */
const PAGE_NAME =
  /\]\((?:[^()\s#]*\/)?([^()\s#/]+)\/?[)#\s]|\[\[(?:[^\]|#\n]*\/)?([^\]|#/\n]+)|(?<![\w.-])([\w.-]+)\.mdx?\b/g;

const nameOf = (path: string): string =>
  posix
    .basename(path)
    .replace(/\.(?:md[xc]?|html)$/i, '')
    .toLowerCase();

function readPageNames(text: string, path: string): Entries {
  const names = isDocumentPath(path)
    ? [...text.matchAll(PAGE_NAME)].map(([, link, wikilink, file]) => link ?? wikilink ?? file ?? '')
    : (text.match(/[\w.-]+/g) ?? []);
  return unique(names.map(nameOf)).map((name) => [name, '']);
}

/**
 * The pages that no chain of links leads to from a README, an agent's file or a site's navigation. A page is known by
 * its name alone, so in doubt it counts as linked. So do the pages in a site's own folder, which it may list by itself.
 */
export async function findUnlinkedPages(view: RepoView): Promise<Set<string>> {
  const { files } = (await view.present()).revision;
  const own = [...files.keys()].filter((path) => whyNotOurs(path) === null);
  const navigation = own.filter((path) => isByConvention('navigation', path));
  const sites = own.filter((path) => isByConvention('listsPages', path)).map((path) => posix.dirname(path));
  const pages = own.filter(isDocumentPath);
  const isStart = (path: string): boolean =>
    isEntryPage(path) || nameOf(path) === 'index' || sites.some((site) => isInside(path, site));
  const names = await readEntries(
    view,
    'page-names',
    [...navigation, ...pages].map((path) => [files.get(path) ?? '', path]),
    readPageNames,
  );

  const others = pages.filter((path) => !isStart(path));
  const unreached = groupBy(others, nameOf);
  const reached = [...navigation, ...pages.filter(isStart)];
  for (const path of reached) {
    for (const name of names.get(files.get(path) ?? '')?.keys() ?? []) {
      reached.push(...(unreached.get(name) ?? []));
      unreached.delete(name);
    }
  }
  const unlinked = new Set([...unreached.values()].flat());
  const linkedCount = pages.filter((path) => !isEntryPage(path)).length - unlinked.size;
  return linkedCount >= MIN_LINKED_PAGES ? unlinked : new Set();
}
