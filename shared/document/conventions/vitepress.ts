import { dirname, join, relative, resolve, sep } from 'node:path';
import { unique } from '../../base/collections';
import {
  asPrefix,
  besidePage,
  includesIn,
  isRoute,
  isWithin,
  PAGE,
  pagesAt,
  plainAddress,
  startsAt,
  valuesOf,
} from './common';
import type { Convention, Include, Renderer, SiteTool } from './convention';
import type { SlugStyle } from './slugs';

/** VitePress and VuePress list their pages in their settings. */
export const vitepressFiles: Convention = {
  navigation: /(?:^|\/)\.(?:vitepress|vuepress)\/(?:config|sidebar)[\w./-]*$/,
};

/** VitePress turns each run of spaces and ASCII punctuation into one hyphen, and lets no anchor start with a digit. */
const VITEPRESS_SLUGS: SlugStyle = {
  name: 'vitepress',
  slugOf(text) {
    const unaccented = text.normalize('NFKD').replace(/[\u0300-\u036f]/g, '');
    const words = unaccented.toLowerCase().split(/[\s!-/:-@[-`{-~“”‘’]+/);
    const anchor = words.filter(Boolean).join('-');
    return /^\d/.test(anchor) ? `_${anchor}` : anchor;
  },
  joint: '-',
  takesIds: true,
};

/** VitePress serves each page at its path in `srcDir`, and the files of `public` from the root. */
export const vitepress: SiteTool = {
  settingsFile: /\.vitepress\/config(?:\/[\w.-]+)?\.\w+$/,
  hasSplitSettings: true,
  open({ folder, text, filesIn }) {
    const source = resolve(folder, valuesOf('srcDir', text)[0] ?? '.');
    // A rewrite commonly serves one folder, such as that of a language or a release, from the root.
    const rewritten = /\brewrites\b/.test(text)
      ? unique(filesIn(source).map((file) => join(source, relative(source, file).split(sep)[0] ?? '')))
      : [];
    const roots = [source, join(source, 'public'), ...rewritten];
    const hasOtherRoutes = /\b(?:rewrites|ignoreDeadLinks)\b/.test(text);
    // A script makes any number of pages from a file such as `packages/[name].md`.
    const templated = filesIn(source).flatMap((file) => /^(.*?)[^/\\]*\[\w+\].*\.md$/.exec(file)?.[1] ?? []);
    const starts = ['', ...valuesOf('base', text).slice(0, 1)].flatMap((base) =>
      startsAt(roots, asPrefix(base)),
    );
    const renderer: Renderer = {
      startsOf: (link) => [besidePage(link), ...starts],
      filesAt: pagesAt,
      addressOf: (file) => (isWithin(source, file) || !PAGE.test(file) ? plainAddress(file) : null),
      mayRoute(link) {
        const place = link.target.startsWith('/')
          ? join(source, link.target)
          : resolve(dirname(link.page), link.target);
        return (
          templated.some((one) => isWithin(one, place)) ||
          (/\brewrites\b/.test(text) && link.target.startsWith('/'))
        );
      },
      doubtsAbout: ({ target, isHtml }) =>
        hasOtherRoutes || isHtml || (target.startsWith('/') && !isRoute(target) && !PAGE.test(target))
          ? ['never-held']
          : [],
      slugs: [VITEPRESS_SLUGS],
      hasLooseAnchors: text.includes('slugify'),
    };
    return { contents: [source], includeRoots: [source], renderer: () => renderer };
  },
};

const startsOf: Include['startsOf'] = (link, roots) =>
  link.target.startsWith('@')
    ? startsAt(roots, link.target.startsWith('@/') ? '@/' : '@')
    : [besidePage(link)];
const regionMark = /(?:#|\/\/) ?(?:pragma )?[Rr]egion\s+([\w*-]+)/g;
const CODE = /^[ \t>]*<<< *(?<path>[\w@.][^\s#{[]*)(?:#(?<region>[\w-]+))?/dgm;
const TEXT = /(?<!`)<!--\s*@include:\s*(?<path>[^\s#{]+?)(?:#(?<region>[\w-]+))?(?:\{[\d,]*\})?\s*-->/dg;

/** `<<< @/a.js#region{2}` shows code, and `<!--@include: ./a.md#region-->` puts in text. `@` is `srcDir`. */
export const vitepressInclude: Include = {
  tool: vitepress,
  find: ({ place, source }) =>
    place === 'prose' && source.includes('<')
      ? [...includesIn(source, CODE), ...includesIn(source, TEXT)]
      : [],
  startsOf,
  regionMark,
};
