import { join, posix } from 'node:path';
import { getOrAdd, groupBy } from '../../base/collections';
import { once } from '../../base/once';
import { pathWithin } from '../../base/paths';
import { whyNotOurs } from '../../document/genre/paths';
import { bodyStartOf } from '../../document/notes/frontmatter';
import { readEntries, readFacts, versionsWhere } from '../../references/entry-history';
import type { Entries } from '../../references/entry-history';
import type { Present, RepoView } from '../../references/repo-view';
import { SITE_TOOLS } from '../../document/conventions';
import { isWithin, PAGE } from '../../document/conventions/common';
import { declaredRoutes } from '../../document/conventions/other-site';
import type { Renderer, Site, SiteTool } from '../../document/conventions/convention';

/** A site of the repo that a known tool builds. */
export interface KnownSite extends Pick<Site, 'contents' | 'includeRoots'> {
  readonly tool: SiteTool;
  readonly renderer: () => Promise<Renderer>;
}

/** Reads files by their absolute paths. One that cannot be read is left out. */
type Reader = (files: readonly string[]) => Promise<Map<string, string>>;

/** The files in which hosts are told to send an old address on to a new one. */
const REDIRECTS =
  /(?:^|\/)(?:_redirects|redirects\.\w+|vercel\.json|netlify\.toml|(?:docs|mint)\.json|next\.config\.\w+)$/;
const SETTINGS = SITE_TOOLS.map((tool) => ({
  tool,
  pattern: new RegExp(`(?<=^|/)${tool.settingsFile.source}`),
}));
const ANY_SETTINGS = new RegExp(
  [REDIRECTS.source, ...SETTINGS.map(({ pattern }) => pattern.source)].join('|'),
);

const settingsFiles = new WeakMap<Present, string[]>();

function settingsIn(present: Present): string[] {
  const find = (): string[] =>
    [...present.revision.files.keys()].filter((path) => ANY_SETTINGS.test(path) && whyNotOurs(path) === null);
  return getOrAdd(settingsFiles, present, find);
}

function readOwnAddress(text: string, keys: readonly string[]): Entries {
  const frontmatter = text.slice(0, bodyStartOf(text));
  return keys.flatMap((key) => {
    const [, value] = new RegExp(`^${key}:[ \\t]*["']?([^"'\\s]+)`, 'm').exec(frontmatter) ?? [];
    return value === undefined ? [] : [[key, value] as const];
  });
}

/** For each page of a site, what its frontmatter says about its address. */
async function readSlugs(
  view: RepoView,
  { revision }: Present,
  site: Site,
  keys: readonly string[],
): Promise<Map<string, ReadonlyMap<string, string>>> {
  const { root } = view.repo;
  const folders = site.contents.map((folder) => `${pathWithin(root, folder)}/`.replace(/^\//, ''));
  const pages = [...revision.files].filter(
    ([path]) => PAGE.test(path) && folders.some((folder) => path.startsWith(folder)),
  );
  const versions = pages.map(([path, id]) => [id, path] as const);
  const entries = await readEntries(view, `page-${keys.join('-')}`, versions, (text) =>
    readOwnAddress(text, keys),
  );
  return new Map(pages.map(([path, id]) => [join(root, path), entries.get(id) ?? new Map<string, string>()]));
}

/** The routes that the pages in a folder of the repo declare in their frontmatter. */
export async function readDeclaredRoutes(
  view: RepoView,
  { revision }: Present,
  folder: string,
): Promise<Set<string>> {
  const pages = versionsWhere(
    revision.files,
    (path) => /\.(?:md|markdown|html)$/i.test(path) && (folder === '.' || path.startsWith(`${folder}/`)),
  );
  const routes = await readFacts(view, 'page-routes', pages, (text) =>
    declaredRoutes(text.slice(0, bodyStartOf(text))),
  );
  return new Set([...routes.values()].flat());
}

/** The sites of a repo, as its settings files show them. */
export class Sites {
  private constructor(
    private readonly sites: readonly KnownSite[],
    private readonly settings: readonly string[],
  ) {}

  static readonly NONE = new Sites([], []);

  static async load(view: RepoView, present: Present, read: Reader): Promise<Sites> {
    const repoRoot = view.repo.root;
    const paths = settingsIn(present);
    const texts = await read(paths.map((path) => join(repoRoot, path)));
    const filesIn = (folder: string): string[] => {
      const path = pathWithin(repoRoot, folder);
      const found =
        path === '' ? present.revision.files.keys() : path === null ? [] : present.files.filesAt(path);
      return [...found].map((file) => join(repoRoot, file));
    };
    // Of `mkdocs.yml` and `mkdocs.insiders.yml`, the shorter name has the site's own settings.
    const shortestFirst = paths.toSorted((a, b) => posix.basename(a).length - posix.basename(b).length);
    const sites = SETTINGS.flatMap(({ tool, pattern }) => {
      const folderOf = (path: string): string => join(repoRoot, path.slice(0, path.search(pattern)), '.');
      const own = shortestFirst.filter((path) => pattern.test(path));
      return [...groupBy(own, (path) => (tool.hasSplitSettings ? folderOf(path) : path)).values()].flatMap(
        (parts): KnownSite | [] => {
          const text = parts.map((path) => texts.get(join(repoRoot, path)) ?? '').join('\n');
          const site = tool.open({ folder: folderOf(parts[0] ?? ''), text, repoRoot, filesIn });
          if (!site) return [];
          const renderer = once(async () =>
            site.renderer(tool.slugKeys ? await readSlugs(view, present, site, tool.slugKeys) : new Map()),
          );
          return { ...site, tool, renderer };
        },
      );
    });
    return new Sites(sites, [...texts.values()]);
  }

  /** Where one site lies inside another, a page belongs to the inner one. */
  of(page: string): KnownSite | undefined {
    const depthOf = ({ contents }: KnownSite): number =>
      Math.max(0, ...contents.map((folder) => (isWithin(folder, page) ? folder.length : 0)));
    return this.sites.filter(depthOf).sort((a, b) => depthOf(b) - depthOf(a))[0];
  }

  /** Whether some settings have redirects, and name this address. */
  mayRedirect(route: string): boolean {
    const address = route.replace(/^(?:\.\.?\/|\/)+|\/$/g, '');
    return address !== '' && this.redirected().has(address);
  }

  /** Each address in those settings, and each end of one, as a link may be relative. */
  private readonly redirected = once(() => {
    const lines = this.settings.filter((text) => /redirect|^\/\S+\s+\S/im.test(text)).join('\n');
    const addresses =
      lines.match(
        /(?<=^|(?:from|source)["']?\s?[:=]\s?\[?["'])\/[^\s"']+|(?<=["'])\/[^\s"']+(?=["']\s?[:=])/gm,
      ) ?? [];
    return new Set(
      addresses.flatMap((address) => {
        const parts = address.split('/').filter(Boolean);
        return parts.map((_, index) => parts.slice(index).join('/'));
      }),
    );
  });
}
