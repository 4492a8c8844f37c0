import { dirname, join, posix, relative } from 'node:path';
import { getOrAdd } from '../../base/collections';
import { tidyPath } from '../../base/globs';
import { pathWithin, realPath, statOf } from '../../base/paths';
import type { Note } from '../../document/notes/note';
import type { Surroundings } from '../../references/subject';
import { isSparse } from '../../repo/git/checkout';
import { readLeftOut } from '../../repo/git/contents';
import { readTexts } from '../../repo/git/revision';
import type { TextBlock } from '../../review/blocks';
import { Matcher } from '../../review/matching';
import type { Match } from '../../review/matching';
import { Outline } from '../../review/outline';
import { REVIEWS_FOLDER, Store } from '../../review/store';
import { contentKey } from '../../base/cache';
import { once } from '../../base/once';

/** Where the verdicts on one file are kept. */
export interface Home {
  readonly store: Store;
  readonly matcher: () => Matcher;
  /** The file's path from the folder that holds the store. */
  readonly path: string;
}

/** A text with what its store knows of each block. Its evidence has not been looked at. */
export interface MatchedText {
  readonly note: Note;
  /** Absolute, with symlinks followed. */
  readonly file: string;
  /** Null for a file that lies in no repo and outside the vault. */
  readonly home: Home | null;
  readonly outline: Outline;
  readonly matches: ReadonlyMap<TextBlock, Match>;
}

/** The stores that one run reads, each of them once. */
export class Reviews {
  private readonly roots = new Map<string, string | null>();
  private readonly stores = new Map<string, Promise<Omit<Home, 'path'>>>();
  private readonly outlines = new Map<Note, Promise<Outline>>();

  constructor(readonly surroundings: Surroundings) {}

  outlineOf(note: Note): Promise<Outline> {
    const { cache, vault } = this.surroundings;
    return getOrAdd(this.outlines, note, () => Outline.read(note, cache.table('blocks', vault.root)));
  }

  /** The nearest folder, from this one upward, that is the vault or a repo, or that has a store. */
  rootOf(folder: string): string | null {
    return getOrAdd(this.roots, folder, () => {
      const isRoot =
        folder === this.surroundings.vault.root ||
        ['.git', REVIEWS_FOLDER].some((mark) => statOf(join(folder, mark)));
      return isRoot ? folder : dirname(folder) === folder ? null : this.rootOf(dirname(folder));
    });
  }

  storeAt(root: string): Promise<Omit<Home, 'path'>> {
    return getOrAdd(this.stores, root, async () => {
      const store = await Store.read(root, this.surroundings.cache, await this.storeNotOnDisk(root));
      const readOutline = async (path: string, other: string): Promise<Outline | null> => {
        if (realPath(join(root, path)) === realPath(join(root, other))) return null;
        const note = await this.noteAt(join(root, path));
        return note && this.outlineOf(note);
      };
      const matcher = once(() => new Matcher(store.judgements, readOutline));
      return { store, matcher };
    });
  }

  /** The files of a store that a sparse checkout keeps off the disk. One that git cannot read has no text. */
  private async storeNotOnDisk(root: string): Promise<Map<string, string | null>> {
    const repo = this.surroundings.repos.holding(root);
    const folder = repo && isSparse(repo.checkout) && pathWithin(repo.root, join(root, REVIEWS_FOLDER));
    if (!folder) return new Map();
    const files = await readLeftOut(repo.git, folder);
    const texts = await readTexts(repo, files.values());
    return new Map([...files].map(([path, id]) => [posix.relative(folder, path), texts.get(id) ?? null]));
  }

  noteAt(file: string): Promise<Note | null> {
    const { notes, vault } = this.surroundings;
    return notes.note(tidyPath(relative(vault.root, file)));
  }

  /** The store of the place in which a note lies. */
  async storeOf({ path }: Note): Promise<Omit<Home, 'path'> | null> {
    const root = this.rootOf(dirname(join(this.surroundings.vault.root, path)));
    return root === null ? null : this.storeAt(root);
  }

  /** Most notes have no verdict. This shows that of nearly all of them, without reading their blocks on each run. */
  async mayHaveVerdicts(note: Note): Promise<boolean> {
    const { cache, vault } = this.surroundings;
    const { store, matcher } = (await this.storeOf(note)) ?? {};
    if (!store || !matcher || store.files.length + store.damages.length === 0) return false;
    if (store.damages.length > 0) return true;
    const table = cache.table<[key: string, boolean]>('review-shares', vault.root);
    const [name, key] = [contentKey(note.path), store.key + (note.textKey ?? contentKey(note.text))];
    const known = table.get(name);
    if (known?.[0] === key) return known[1];
    const wasReviewed = matcher().hasPath(pathWithin(store.root, join(vault.root, note.path)) ?? '');
    return table.set(name, [key, wasReviewed || matcher().sharesWordsWith(await this.outlineOf(note))])[1];
  }

  async match(note: Note): Promise<MatchedText> {
    const listed = join(this.surroundings.vault.root, note.path);
    const [root, target] = [this.rootOf(dirname(listed)), realPath(listed)];
    // A symlink and its target are one file, with one set of verdicts.
    const file = root !== null && this.rootOf(dirname(target)) === root ? target : listed;
    const outline = await this.outlineOf(note);
    if (root === null) return { note, file, home: null, outline, matches: new Map() };
    const home = { ...(await this.storeAt(root)), path: (pathWithin(root, file) ?? '').normalize() };
    return { note, file, home, outline, matches: await home.matcher().match(home.path, outline) };
  }
}
