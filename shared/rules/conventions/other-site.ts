import { dirname, join, posix } from 'node:path';
import { upwardFrom } from '../../base/paths';
import type { FileIndex } from '../../repo/code/file-index';
import { besidePage, isRoute, isWithin, pagesAt, plainAddress, startsAt } from './common';
import type { Link, Renderer, Start } from './convention';
import { SITE_SLUGS } from './slugs';

/** Every page below one of these belongs to its site. A folder that opens with `index.md` is not meant for GitHub. */
const SITE_FILES = [
  '_config.yml',
  'hugo.toml',
  'hugo.yaml',
  'conf.py',
  'docs.json',
  'mint.json',
  'book.json',
  '.gitbook.yaml',
  '.vuepress',
  '.vitepress',
  '_sidebar.md',
  '.eleventy.js',
  'eleventy.config.js',
  'docfx.json',
  '_quarto.yml',
  '_index.md',
  'index.mdx',
];
/** A framework of apps makes pages only of these folders. */
const APP_SETTINGS = ['next', 'nuxt', 'astro', 'svelte'].flatMap((name) =>
  ['js', 'mjs', 'ts'].map((end) => `${name}.config.${end}`),
);
const APP_PAGES = /^(?:content|pages|app|src)\//;
const STATIC_FOLDERS = ['public', 'static'];

/** Whether a page, given by its path in the repo, is part of a site whose tool the guard does not know. */
export function isInOtherSite(page: string, files: FileIndex): boolean {
  if (page.endsWith('.mdx')) return true;
  return [...upwardFrom(posix.dirname(page))].some((folder) => {
    const has = (name: string): boolean => files.has(posix.join(folder, name));
    const opensWithIndex = folder !== '.' && has('index.md') && !has('README.md');
    return (
      opensWithIndex ||
      SITE_FILES.some(has) ||
      (APP_PAGES.test(posix.relative(folder, page)) && APP_SETTINGS.some(has))
    );
  });
}

/** Any folder above the page may be the site's root, and the site may be served under a folder of its own. */
function startsOf(link: Link, repoRoot: string): Start[] {
  const above = [...upwardFrom(dirname(link.page))].filter((folder) => isWithin(repoRoot, folder));
  const [base] = /^\/[^/]+\/(?=.)/.exec(link.target) ?? [];
  const roots = above.flatMap((folder) => [folder, ...STATIC_FOLDERS.map((name) => join(folder, name))]);
  return [
    besidePage(link),
    ...startsAt(link.isHtml || isRoute(link.target) ? [plainAddress(link.page)] : [], ''),
    ...startsAt(roots, '/'),
    ...(base === undefined ? [] : startsAt(roots, base)),
  ];
}

/** A link holds if it would in any of the usual tools. Only history can show that one is wrong. */
export function otherSite(repoRoot: string): Renderer {
  return {
    startsOf: (link) => startsOf(link, repoRoot),
    filesAt: (place) => [...pagesAt(place), join(place, '_index.md'), join(place, 'page.mdx')],
    doubtsAbout: () => ['never-held'],
    slugs: [SITE_SLUGS],
    hasLooseAnchors: true,
  };
}
