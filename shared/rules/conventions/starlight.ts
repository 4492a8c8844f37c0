import { dirname, join, relative, resolve } from 'node:path';
import { asPrefix, besidePage, byAddress, isRoute, isWithin, PAGE, pagesAt, plainAddress, startsAt, valuesOf } from './common';
import type { SiteTool } from './convention';
import { SITE_SLUGS } from './slugs';

/**
 * Starlight serves a page of `src/content/docs` at its `slug`, or at its path with each part made a slug, and the
 * files of `public` from the root. An image is found from the page's own folder.
 */
export const starlight: SiteTool = {
  settingsFile: /astro\.config\.\w+$/,
  slugKeys: ['slug'],
  open({ folder, text, exists }) {
    if (!text.includes('starlight')) return null;
    const docs = resolve(folder, valuesOf('srcDir', text)[0] ?? 'src', 'content/docs');
    const prefixes = ['', ...valuesOf('base', text).slice(0, 1)].map((base) => asPrefix(base));
    const fromRoot = prefixes.flatMap((prefix) => startsAt([docs, join(folder, 'public'), folder], prefix));
    const hasOtherRoutes = /\b(?:plugins|locales|redirects)\b/.test(text) || exists(join(docs, '../../pages'));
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
            return [...served, besidePage(link), ...fromRoot];
          },
          doubtsAbout: ({ target }) => ((isRoute(target) ? hasOtherRoutes : /^[/@]/.test(target)) ? ['never-held'] : []),
          slugs: [SITE_SLUGS],
        };
      },
    };
  },
};
