import { join } from 'node:path';
import { MODULE_CODE } from '../markdown/dialect';
import { besidePage, includesIn, startsAt } from './common';
import type { Include } from './convention';

const IMPORT = /\b(?:from|import) *["'](?<path>(?:\.\.?|@site)\/[^"'?\n]+)/dg;
const SCRIPTS = ['js', 'jsx', 'mjs', 'ts', 'tsx', 'json'];

/** An MDX page imports a file as a script does. Packages and a bundler's own aliases are left alone. */
export const mdxImport: Include = {
  find: ({ language, source }) => (language === MODULE_CODE ? includesIn(source, IMPORT) : []),
  startsOf: (link, roots) => (link.target.startsWith('@') ? startsAt(roots, '@site/') : [besidePage(link)]),
  filesAt: (place) => [
    place,
    ...SCRIPTS.flatMap((end) => [`${place.replace(/\.js$/, '')}.${end}`, join(place, `index.${end}`)]),
  ],
};
