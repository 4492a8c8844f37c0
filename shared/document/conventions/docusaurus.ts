import { basename, dirname, join, relative, resolve } from 'node:path';
import { unique } from '../../base/collections';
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
import type { Convention, Link, SiteTool, Start } from './convention';
import { SITE_SLUGS } from './slugs';

/** Docusaurus copies the manual at each release, also for each translation. */
export const docusaurusFiles: Convention = {
  frozenManual: /(?:^|\/)(?:\w+_)?(?:versioned_docs|docusaurus-plugin-content-docs)\/version-[^/]+\//,
  listsPages: /(?:^|\/)docusaurus\.config\.\w+$/,
  navigation: /(?:^|\/)sidebars\.\w+$/,
};

/** `02-setup.md` is served as `setup`. A date or a version keeps its numbers. */
const NUMBER_PREFIX = /(?<=^|[/\\])\d+\s*[-_.]+\s*(?=[^\d\s_./\\-])/g;
/** Each frozen release and each translation is a folder of pages of its own. */
const COPY_OF_DOCS = /^.*?[/\\](?:version-[^/\\]+|docusaurus-plugin-content-docs[/\\]current)(?=[/\\])/;

function addressIn(root: string, file: string, own?: ReadonlyMap<string, string>): string {
  const path = relative(root, file).replace(NUMBER_PREFIX, '');
  const [folder, slug] = [join(root, dirname(path)), own?.get('slug')];
  if (slug !== undefined) return resolve(slug.startsWith('/') ? root : folder, `./${slug}`);
  const name = basename(path).replace(PAGE, '');
  const isIndex = ['index', 'readme', basename(folder).toLowerCase()].includes(name.toLowerCase());
  return isIndex ? folder : join(folder, own?.get('id') ?? name);
}

/**
 * Docusaurus looks for a file beside the page, in the folder of pages and in the site's folder, which is `@site/`.
 * Any other link is a URL. Plugins and components make pages too, so a URL that never held is no proof of a fault.
 */
export const docusaurus: SiteTool = {
  settingsFile: /docusaurus\.config\.\w+$/,
  slugKeys: ['slug', 'id'],
  open({ folder, text, filesIn }) {
    const named = valuesOf('path', text).filter((path) => /^[\w.]/.test(path));
    const docs = unique(['docs', 'blog', ...named].map((path) => resolve(folder, path)));
    const [standalone, statics] = [join(folder, 'src/pages'), join(folder, 'static')];
    const bases = unique(['', ...valuesOf('baseUrl', text)]);
    const rootOf = (file: string): string | undefined =>
      (isWithin(folder, file) ? COPY_OF_DOCS.exec(file)?.[0] : undefined) ??
      [...docs, standalone].find((root) => isWithin(root, file));
    const servedAt = (root: string, routes: readonly string[]): Start[] =>
      bases.flatMap((base) => routes.map((route) => ({ folder: root, prefix: asPrefix(base, route) })));
    const urls = [
      ...docs.flatMap((root) => servedAt(root, [basename(root), ...valuesOf('routeBasePath', text)])),
      ...servedAt(standalone, ['']),
    ];
    // With releases, `/docs/a` is a page of the latest one. A function may redirect any address.
    const hasOtherRoutes =
      filesIn(join(folder, 'versioned_docs')).length > 0 || text.includes('createRedirects');
    const isTranslated = (page: string): boolean => isWithin(join(folder, 'i18n'), page);
    return {
      contents: [...docs, ...['src', 'versioned_docs', 'i18n'].map((name) => join(folder, name))],
      includeRoots: [folder],
      renderer(slugs) {
        const addressOf = (file: string): string | null => {
          const root = rootOf(file);
          if (!PAGE.test(file)) return file;
          if (root === undefined) return null;
          return root === standalone ? plainAddress(file) : addressIn(root, file, slugs.get(file));
        };
        const startsOf = (link: Link): Start[] => {
          const address = addressOf(link.page) ?? link.page;
          const roots = [rootOf(link.page) ?? folder, ...docs, folder];
          const files = [besidePage(link), ...startsAt(roots, '/'), { folder, prefix: '@site/' }];
          // A URL leads on from the page's address, which may or may not end in a slash.
          if (isRoute(link.target))
            return [
              ...startsAt([dirname(address), address], ''),
              ...urls,
              ...servedAt(statics, ['']),
              ...files,
            ];
          return [
            ...servedAt(statics, ['']),
            ...files,
            ...startsAt(/^\.\.?\//.test(link.target) ? [] : roots, ''),
          ];
        };
        const components = (place: string): string[] =>
          isWithin(standalone, place)
            ? ['js', 'jsx', 'tsx'].flatMap((end) => [`${place}.${end}`, join(place, `index.${end}`)])
            : [];
        return {
          ...byAddress(slugs.keys(), addressOf, (place) => [...pagesAt(place), ...components(place)]),
          startsOf,
          // A translation borrows each page that it lacks, and has its own anchors in the others.
          mayRoute: ({ page, target }) =>
            isTranslated(page) || (hasOtherRoutes && target.startsWith('/') && isRoute(target)),
          doubtsAbout: ({ target, isHtml }) =>
            isHtml || isRoute(target) || (target.startsWith('/') && !PAGE.test(target)) ? ['never-held'] : [],
          slugs: [SITE_SLUGS],
        };
      },
    };
  },
};
