import { dirname, join, resolve } from 'node:path';
import { readBytes } from '../../base/disk';
import { getOrAdd, unique } from '../../base/collections';
import { once } from '../../base/once';
import { pathWithin, statOf, upwardFrom } from '../../base/paths';
import { configFoldersOf } from '../../vault/config-folder';
import { isAgentFile, isEntryPage, isReadInRepo, isReusablePrompt } from '../../document/genre/paths';
import { FileIndex } from '../../repo/code/file-index';
import { readTexts } from '../../repo/git/revision';
import type { Citation } from '../../references/outcome';
import type { Present, RepoView } from '../../references/repo-view';
import type { ReadSubject, Surroundings } from '../../references/subject';
import { INCLUDES } from '../../document/conventions';
import { isRoute, isWithin } from '../../document/conventions/common';
import type { Include, Link, Renderer, Resolver, Start } from '../../document/conventions/convention';
import { github } from '../../document/conventions/github';
import { obsidian } from '../../document/conventions/obsidian-vault';
import { isInOtherSite, otherSite, otherSiteFolder, routeOf } from '../../document/conventions/other-site';
import type { Scene } from '../rule';
import { readDeclaredRoutes, Sites } from './sites';
import type { KnownSite } from './sites';

/** A page, with the tool that shows it. */
export interface Page {
  readonly file: string;
  readonly renderer: Renderer;
  readonly site?: KnownSite;
  /** It is part of some site, be its tool known or not. */
  readonly isOnSite: boolean;
  /** Nothing shows its tool, and it is no page that is read where it lies. So GitHub's rules are only assumed. */
  readonly isToolAssumed?: boolean;
}

/** A link or an include, with the rules by which it is followed. */
export interface Trail {
  readonly citation: Citation;
  readonly page: Page;
  readonly link: Link;
  readonly resolver: Resolver;
}

/** A file that a link may mean, and the start from which it does. */
export interface Reading {
  readonly file: string;
  readonly start: Start;
}

/** The readings of a link, in the order in which its tool tries them. */
export function readingsOf(link: Link, { startsOf, filesAt }: Resolver): Reading[] {
  const { target } = link;
  return startsOf(link).flatMap((start) => {
    const { folder, prefix } = start;
    if (prefix === '' ? target.startsWith('/') : !`${target}/`.startsWith(prefix)) return [];
    return filesAt(resolve(folder, `./${target.slice(prefix.length)}`)).map((file) => ({ file, start }));
  });
}

/** Finds the files that links lead to. Where git cannot list the repo, it looks at the disk alone. */
export class LinkTargets {
  private readonly pages = new Map<ReadSubject, Promise<Page>>();
  private readonly routesBySite = new Map<string, Promise<ReadonlySet<string>>>();

  constructor(
    private readonly surroundings: Surroundings,
    readonly view: RepoView | null,
    readonly present: Present | null,
  ) {}

  readonly sites = once(async () =>
    this.view && this.present ? Sites.load(this.view, this.present, (files) => this.read(files)) : Sites.NONE,
  );

  private readonly isObsidianVault = once(() => configFoldersOf(this.surroundings.vault).length > 0);
  private readonly vaultFiles = once(
    async () =>
      new FileIndex(
        await this.surroundings.vault.list((folder) => !/(?:^|\/)(?:\.|node_modules$)/.test(folder)),
      ),
  );

  /** Its path in the repo, or null for a file outside it. */
  inRepo(file: string): string | null {
    return this.view && pathWithin(this.view.repo.root, file);
  }

  async trailOf(citation: Citation): Promise<Trail> {
    const { subject, reference } = citation;
    const page = await getOrAdd(this.pages, subject, () => this.openPage(subject));
    const isHtml = /=\s*["']$/.test(
      subject.note.text.slice(Math.max(0, reference.start - 4), reference.start),
    );
    const resolver = reference.include ? this.resolverOf(INCLUDES[reference.include], page) : page.renderer;
    return { citation, page, resolver, link: { page: page.file, target: reference.target, isHtml } };
  }

  /** The absolute path of the file or folder that a link leads to, or null. */
  async find({ link, resolver, page }: Trail): Promise<string | null> {
    const { target } = link;
    if (target === '') return page.file;
    const found = readingsOf(link, resolver).find(({ file }) => this.exists(file))?.file;
    if (found !== undefined) return found;
    if (target.startsWith('/') && !page.isOnSite && this.exists(resolve(target))) return resolve(target);
    if (!resolver.findsByName || target.startsWith('.')) return null;
    const files = await this.vaultFiles();
    const [named] = [target, `${target}.md`].flatMap((end) => files.endingIn(end));
    return named === undefined ? null : join(this.surroundings.vault.root, named);
  }

  /** Whether some page on a site of an unknown tool declares the address that a link has. */
  async isDeclared({ link: { target }, page }: Trail): Promise<boolean> {
    const { view, present } = this;
    if (!view || !present || !page.isOnSite || page.site || !target.startsWith('/') || !isRoute(target))
      return false;
    const folder = otherSiteFolder(this.inRepo(page.file) ?? '', present.files);
    if (folder === undefined) return false;
    const routes = await getOrAdd(this.routesBySite, folder, () => readDeclaredRoutes(view, present, folder));
    return routes.has(routeOf(target));
  }

  /** The texts of some files, as the revision that is being checked has them. One that cannot be read is left out. */
  async read(files: readonly string[]): Promise<Map<string, string>> {
    const { view, present } = this;
    const storedId = (file: string): string | undefined =>
      present?.revision.isOnDisk && statOf(file)
        ? undefined
        : present?.revision.files.get(this.inRepo(file) ?? '');
    const ids = files.flatMap((file) => storedId(file) ?? []);
    const stored = view && ids.length > 0 ? await readTexts(view.repo, ids) : null;
    const texts = new Map<string, string>();
    for (const file of unique(files)) {
      const id = storedId(file);
      try {
        const text = id === undefined ? readBytes(file).toString() : stored?.get(id);
        if (text !== undefined) texts.set(file, text);
      } catch {
        // It is a folder, or a page that is reported when it is checked itself.
      }
    }
    return texts;
  }

  private async openPage(subject: ReadSubject): Promise<Page> {
    const { view, present } = this;
    const vaultRoot = this.surroundings.vault.root;
    const path = view?.pathOf(subject) ?? null;
    // In a linked worktree, the note is taken to lie in the checkout that is being checked.
    const file = view && path !== null ? join(view.repo.root, path) : subject.file;
    // An agent's file and the repo's own README are read where they lie, even among the pages of a site.
    const mayBeOnSite = path !== null && !isAgentFile(path) && (path.includes('/') || !isEntryPage(path));
    const site = mayBeOnSite ? (await this.sites()).of(file) : undefined;
    const isInVault = !subject.note.path.startsWith('../') && this.isObsidianVault();
    const roots = [...(view ? [view.repo.root] : []), ...(path === null ? [vaultRoot] : [])];
    const plain = github(roots, path === null);
    if (isInVault)
      return {
        file,
        site,
        renderer: obsidian(vaultRoot, (await site?.renderer()) ?? plain),
        isOnSite: !!site,
      };
    if (site) return { file, site, renderer: await site.renderer(), isOnSite: true };
    // Frontmatter shows that even a page named `contributing.md` is written for its site.
    const isForSite = mayBeOnSite && (!isReadInRepo(path) || subject.note.bodyStart > 0);
    if (view && present && isForSite && isInOtherSite(path, present.files))
      return { file, renderer: otherSite(view.repo.root, path, present.files), isOnSite: true };
    const isReadHere = path === null || subject.isTask || isReadInRepo(path) || isReusablePrompt(path);
    return { file, renderer: plain, isOnSite: false, isToolAssumed: !isReadHere };
  }

  private resolverOf({ tool, startsOf, filesAt }: Include, { file, site }: Page): Resolver {
    const top = this.view?.repo.root ?? this.surroundings.vault.root;
    const isKnown = !tool || site?.tool === tool;
    const roots =
      (isKnown && site?.includeRoots) ||
      [...upwardFrom(dirname(file))].filter((folder) => isWithin(top, folder));
    return {
      startsOf: (link) => startsOf(link, roots),
      filesAt: filesAt ?? ((place) => [place]),
      // Only mdBook's includes have been measured on enough repositories.
      doubtsAbout: () => (!isKnown ? ['never-held'] : tool === INCLUDES.mdbook.tool ? [] : ['new-sort']),
    };
  }

  private exists(file: string): boolean {
    const path = this.inRepo(file);
    if (!this.present || !path) return statOf(file) !== null;
    // The disk also knows the files that git ignores, and those behind a symlink.
    return this.present.files.has(path) || (this.present.revision.isOnDisk && statOf(file) !== null);
  }
}

const targetsByScene = new WeakMap<Scene, LinkTargets>();

/** Links and their anchors share what was found out about their targets. */
export function linkTargetsOf(scene: Scene): LinkTargets {
  return getOrAdd(
    targetsByScene,
    scene,
    () => new LinkTargets(scene.surroundings, scene.view, scene.present),
  );
}
