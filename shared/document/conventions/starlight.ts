import { dirname, join, relative, resolve, sep } from 'node:path';
import { realPath } from '../../base/paths';
import {
  asPrefix,
  besidePage,
  byAddress,
  isRoute,
  isWithin,
  PAGE,
  pagesAt,
  plainAddress,
  startsAt,
  valuesOf,
} from './common';
import type { Link, SiteTool, Start } from './convention';
import { SITE_SLUGS } from './slugs';

const LOCALE = /^[a-z]{2}(?:-[a-z]+)?\//i;

/**
 * Starlight serves a page of `src/content/docs` at its `slug`, or at its path with each part made a slug, and the
 * files of `public` from the root. An image is found from the page's own folder.
 */
export const starlight: SiteTool = {
  settingsFile: /astro\.config\.\w+$/,
  slugKeys: ['slug'],
  open({ folder, text, filesIn }) {
    if (!text.includes('starlight')) return null;
    const source = resolve(folder, valuesOf('srcDir', text)[0] ?? 'src');
    // The place of the pages is fixed, so a project that keeps them elsewhere puts a symlink there.
    const docs = realPath(join(source, 'content/docs'));
    const prefixes = ['', ...valuesOf('base', text).slice(0, 1)].map((base) => asPrefix(base));
    const fromRoot = prefixes.flatMap((prefix) => startsAt([docs, join(folder, 'public'), folder], prefix));
    const hasOtherRoutes =
      /\b(?:plugins|redirects)\b/.test(text) || filesIn(join(source, 'pages')).length > 0;
    const original = join(docs, valuesOf('defaultLocale', text).find((name) => name !== 'root') ?? '');
    /** A page that has no translation is served in the site's own language. */
    const untranslated = ({ target, page }: Link, served: readonly Start[]): Start[] => {
      if (!/\blocales\b/.test(text)) return [];
      const ownLocale = join(docs, relative(docs, page).split(sep)[0] ?? '');
      return [
        ...prefixes.flatMap((prefix) =>
          startsAt([original], prefix + (LOCALE.exec(target.slice(prefix.length))?.[0] ?? '')),
        ),
        ...startsAt(
          served.map((start) => join(original, relative(ownLocale, start.folder))),
          '',
        ),
      ];
    };
    return {
      contents: [docs],
      renderer(slugs) {
        const addressOf = (file: string): string | null => {
          if (!PAGE.test(file)) return file;
          if (!isWithin(docs, file)) return null;
          const parts = relative(docs, plainAddress(file)).split(/[/\\]/).map(SITE_SLUGS.slugOf);
          return resolve(docs, `./${slugs.get(file)?.get('slug') ?? parts.join('/')}`);
        };
        return {
          ...byAddress(slugs.keys(), addressOf, pagesAt),
          startsOf(link) {
            const address = addressOf(link.page) ?? link.page;
            // A URL leads on from the page's address, which may or may not end in a slash.
            const served = isRoute(link.target) ? startsAt([address, dirname(address)], '') : [];
            return [...served, besidePage(link), ...fromRoot, ...untranslated(link, served)];
          },
          doubtsAbout: ({ target }) =>
            (isRoute(target) ? hasOtherRoutes : /^[/@]/.test(target)) ? ['never-held'] : [],
          slugs: [SITE_SLUGS],
        };
      },
    };
  },
};
