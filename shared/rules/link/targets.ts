import { dirname, join, resolve } from 'node:path';
import { getOrAdd, unique } from '../../base/collections';
import { once } from '../../base/once';
import { isFolder, pathWithin, statOf } from '../../base/paths';
import { FileIndex } from '../../repo/code/file-index';
import type { Citation } from '../../references/outcome';
import type { Present, RepoView } from '../../references/repo-view';
import type { ReadSubject, Surroundings } from '../../references/subject';
import type { Scene } from '../rule';

const SITE_SETTINGS =
  /(?:^|\/)(?:mkdocs\.ya?ml|book\.toml|_config\.yml|hugo\.\w+|(?:docusaurus|astro|next|nuxt|svelte|eleventy)\.config\.\w+|\.eleventy\.\w+|docs\.json|mint\.json|conf\.py|\.(?:vitepress|vuepress)\/.*)$/;
/** A page with this many links such as `/guide/setup`, none of which is a page of the repo, was copied from another site. */
const ROUTES_OF_COPIED_PAGE = 3;

/** A generated site, and Obsidian, let a link leave out `.md`, or name the page that is made from the file. */
function spellingsOf(file: string): string[] {
  const page = file.replace(/\.html?$/, '');
  return unique([file, `${page}.md`, `${page}.mdx`, join(page, 'index.md')]);
}

/** Finds the files that links lead to. Where git cannot list the repo, it looks at the disk alone. */
export class LinkTargets {
  private readonly copied = new Map<ReadSubject, boolean>();

  constructor(
    private readonly surroundings: Surroundings,
    readonly view: RepoView | null,
    readonly present: Present | null,
  ) {}

  private readonly isObsidianVault = once(() => isFolder(join(this.surroundings.vault.root, '.obsidian')));
  private readonly vaultFiles = once(
    async () =>
      new FileIndex(
        await this.surroundings.vault.list((folder) => !/(?:^|\/)(?:\.|node_modules$)/.test(folder)),
      ),
  );

  /** Whether the repo builds a site from its pages. */
  readonly hasSite = once(() =>
    [...(this.present?.revision.files.keys() ?? [])].some((file) => SITE_SETTINGS.test(file)),
  );

  /** The links and anchors of a page that was copied from another site work there, and never did here. */
  isCopiedPage(subject: ReadSubject): boolean {
    return getOrAdd(this.copied, subject, () => {
      const routes = subject.references.filter(
        ({ kind, target }) =>
          kind === 'link' &&
          /^\/[^.]+$/.test(target) &&
          !this.present?.files.has(target.replace(/^\/|\/$/g, '')),
      );
      const isOwnPage = (route: string): boolean =>
        ['.md', '.mdx', '/index.md', '/index.mdx'].some(
          (end) => !!this.present?.files.endingIn(route.replace(/^\/|\/$/g, '') + end).length,
        );
      return routes.length >= ROUTES_OF_COPIED_PAGE && !routes.some(({ target }) => isOwnPage(target));
    });
  }

  /** The note's absolute path, within the checkout that is being checked if it is part of the repo. */
  fileOf(subject: ReadSubject): string {
    const path = this.view?.pathOf(subject) ?? null;
    return this.view && path !== null ? join(this.view.repo.root, path) : subject.file;
  }

  /** Its path in the repo, or null for a file outside it. */
  inRepo(file: string): string | null {
    return this.view && pathWithin(this.view.repo.root, file);
  }

  /** The absolute paths that a link may mean. The first is the one that its form says. */
  placesOf({ subject, reference: { target } }: Citation): string[] {
    const { root: vaultRoot } = this.surroundings.vault;
    const own = this.fileOf(subject);
    const repoRoots = this.view ? [this.view.repo.root] : [];
    const isOutside = this.inRepo(own) === null;
    const vaultRoots = this.isInObsidianVault(subject) || isOutside ? [vaultRoot] : [];
    const bases = target.startsWith('/')
      ? [...repoRoots, ...vaultRoots]
      : [dirname(own), ...vaultRoots, ...(isOutside ? repoRoots : [])];
    return unique([
      ...bases.map((base) => resolve(base, target.replace(/^\/+/, ''))),
      ...(target.startsWith('/') ? [resolve(target)] : []),
    ]);
  }

  /** The absolute path of the file or folder that a link leads to, or null. */
  async find(citation: Citation): Promise<string | null> {
    const { subject, reference } = citation;
    if (reference.target === '') return this.fileOf(subject);
    const found = this.placesOf(citation)
      .flatMap(spellingsOf)
      .find((file) => this.exists(file));
    if (found !== undefined || !this.isInObsidianVault(subject) || reference.target.startsWith('.'))
      return found ?? null;
    const files = await this.vaultFiles();
    const [named] = [reference.target, `${reference.target}.md`].flatMap((end) => files.endingIn(end));
    return named === undefined ? null : join(this.surroundings.vault.root, named);
  }

  private isInObsidianVault({ note }: ReadSubject): boolean {
    return !note.path.startsWith('../') && this.isObsidianVault();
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
