import { resolve } from 'node:path';
import { besidePage, includesIn, isRoute, isWithin, pagesAt, valuesOf } from './common';
import type { Convention, Include, Renderer, SiteTool } from './convention';
import { SITE_SLUGS } from './slugs';
import type { SlugStyle } from './slugs';

/** An mdBook or a GitBook lists its chapters in SUMMARY.md. */
export const mdbookFiles: Convention = {
  navigation: /(?:^|\/)SUMMARY\.md$/,
};

/** With smart punctuation, `--` and `---` become dashes, which an anchor leaves out. */
const SMART_SLUGS: SlugStyle = {
  ...SITE_SLUGS,
  name: 'mdbook',
  slugOf: (text) => SITE_SLUGS.slugOf(text.replace(/-{2,3}(?!\w)|(?<=\w)-{2,3}/g, '')),
};

/** mdBook serves `src/a.md` as `a.html`. A book is often published beside others, to which its links climb out. */
export const mdbook: SiteTool = {
  settingsFile: /book\.toml$/,
  open({ folder, text }) {
    const source = resolve(folder, valuesOf('src', text)[0] ?? 'src');
    const renderer: Renderer = {
      startsOf: (link) => [besidePage(link), { folder: source, prefix: '/' }],
      filesAt: pagesAt,
      addressOf: (file) =>
        isWithin(source, file) ? file.replace(/README\.md$/, 'index').replace(/\.md$/, '') : null,
      doubtsAbout(link) {
        const isInBook = isWithin(source, resolve(besidePage(link).folder, link.target));
        if (isRoute(link.target)) return isInBook ? ['never-held'] : ['site-route'];
        return isInBook ? [] : ['never-held'];
      },
      runsPlugins: /^\[preprocessor\./m.test(text),
      slugs: [SMART_SLUGS, SITE_SLUGS],
    };
    return { contents: [source], renderer: () => renderer };
  },
};

const INCLUDE =
  /(?<!\\)\{\{ *#(?:include|rustdoc_include|playground) +(?<path>[^\s:{}]+)(?::(?<region>[A-Za-z_][\w-]*))?/dg;

/** `{{#include ../a.rs:name}}` starts from the page's folder, and takes the lines after `ANCHOR: name`. */
export const mdbookInclude: Include = {
  tool: mdbook,
  find: ({ place, text }) =>
    (place === 'prose' || place === 'fence') && text.includes('{{') ? includesIn(text, INCLUDE) : [],
  startsOf: (link) => [besidePage(link)],
  regionMark: /ANCHOR:\s*([\w-]+)/g,
};
