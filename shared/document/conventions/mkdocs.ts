import { basename, dirname, resolve } from 'node:path';
import { matchesOf } from '../../base/text';
import {
  besidePage,
  includesIn,
  isRoute,
  isWithin,
  pagesAt,
  plainAddress,
  startsAt,
  valuesOf,
} from './common';
import type { Convention, Include, Renderer, SiteTool } from './convention';
import type { SlugStyle } from './slugs';

/** MkDocs lists its pages under `nav`. */
export const mkdocsFiles: Convention = {
  navigation: /(?:^|\/)mkdocs[\w.-]*\.ya?ml$/,
};

/** Python-Markdown keeps only ASCII letters, digits and underscores, and joins the words with one hyphen. */
const MKDOCS_SLUGS: SlugStyle = {
  name: 'mkdocs',
  slugOf: (text) =>
    text
      .normalize('NFKD')
      .replace(/[^\w\s-]/g, '')
      .trim()
      .toLowerCase()
      .replace(/[\s-]+/g, '-'),
  joint: '_',
  takesIds: true,
};

/** `base_path` is one folder or a list of them. */
const BASE_PATH = /^[ \t]*base_path:(.*(?:\r?\n[ \t]+- [^:\n]+$)*)/gm;
/** With these, code makes or moves pages as the site is built, or a file that is not read here may say so. */
const MAKES_PAGES =
  /^(?:INHERIT|hooks):|^[ \t]*-? *(?:gen-files|monorepo|multirepo|i18n|autolinks|ezlinks|blog|macros)\b/m;

/**
 * MkDocs serves `a.md` from the folder `a/`. It corrects a Markdown link to a file for that, and leaves HTML and
 * every other link to the browser.
 */
export const mkdocs: SiteTool = {
  settingsFile: /(?:mkdocs[\w.-]*\.ya?ml|zensical\.toml)$/,
  open({ folder, text, repoRoot }) {
    const docs = resolve(folder, valuesOf('docs_dir', text)[0] ?? 'docs');
    const hasFolders = !/^false$/i.test(valuesOf('use_directory_urls', text)[0] ?? '');
    const basePaths = matchesOf(text, BASE_PATH).flatMap(
      ([, list = '']) => list.match(/[\w.][\w./-]*/g) ?? [],
    );
    const runsPlugins = MAKES_PAGES.test(text);
    // A page that the navigation lists and the repo never had is copied in before the site is built.
    const isListed = (target: string): boolean => text.split(/[\s/"']/).includes(basename(target));
    const renderer: Renderer = {
      startsOf(link) {
        const served = { folder: hasFolders ? plainAddress(link.page) : dirname(link.page), prefix: '' };
        const fromRoot = { folder: docs, prefix: '/' };
        if (link.isHtml) return [served, fromRoot];
        if (link.target.endsWith('.md')) return [besidePage(link), fromRoot];
        return isRoute(link.target)
          ? [served, besidePage(link), fromRoot]
          : [besidePage(link), served, fromRoot];
      },
      filesAt: pagesAt,
      addressOf: (file) => (isWithin(docs, file) ? plainAddress(file) : null),
      doubtsAbout: ({ target, isHtml }) =>
        isHtml || isRoute(target) || target.startsWith('/') || runsPlugins || isListed(target)
          ? ['never-held']
          : [],
      runsPlugins,
      slugs: [MKDOCS_SLUGS],
      hasLooseAnchors: /slugify|^INHERIT:/m.test(text),
    };
    return {
      contents: [docs],
      includeRoots: [...basePaths.map((path) => resolve(folder, path)), folder, repoRoot, docs],
      renderer: () => renderer,
    };
  },
};

const SNIPPET =
  /^[ \t>]*-+8<-+[ \t]+["'](?!;)(?<path>[^"':\n]+)(?::(?<region>[a-z][\w-]*)|:[\d:,-]*)?["']/dgim;
const SNIPPET_LIST = /^[ \t]*-+8<-+\r?\n(?:.+\r?\n){1,100}?[ \t]*-+8<-+\r?$/gm;
const LISTED = /^[ \t]*(?<path>[\w.][^\s:]*)(?::(?<region>[a-z][\w-]*)|:[\d:,-]*)?\r?$/dgim;

/** `--8<-- "a.py:section"`, or a list of files between two such marks. They start from the folder of the settings. */
export const snippet: Include = {
  tool: mkdocs,
  find({ place, source }) {
    if ((place !== 'prose' && place !== 'fence') || !source.includes('8<-')) return [];
    const lists = matchesOf(source, SNIPPET_LIST).flatMap(({ index, 0: list }) =>
      includesIn(' '.repeat(index) + list, LISTED),
    );
    return [...includesIn(source, SNIPPET), ...lists];
  },
  startsOf: (_link, roots) => startsAt(roots, ''),
  regionMark: /-8<-+[ \t]+\[[ \t]*start[ \t]*:[ \t]*([\w-]+)/g,
};
