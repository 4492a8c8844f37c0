import { dirname, join, relative } from 'node:path';
import { getOrAdd } from '../../base/collections';
import { tidyPath } from '../../base/globs';
import { pathWithin, realPath, statOf } from '../../base/paths';
import type { Note } from '../../document/notes/note';
import type { Surroundings } from '../../references/subject';
import type { TextBlock } from '../../review/blocks';
import { Matcher } from '../../review/matching';
import type { Match } from '../../review/matching';
import { Outline } from '../../review/outline';
import { REVIEWS_FOLDER, Store } from '../../review/store';

/** Where the verdicts on one file are kept. */
export interface Home {
  readonly store: Store;
  readonly matcher: Matcher;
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
      const store = await Store.read(root, this.surroundings.cache);
      const matcher = new Matcher(store.judgements, async (path) => {
        const note = await this.noteAt(join(root, path));
        return note && this.outlineOf(note);
      });
      return { store, matcher };
    });
  }

  noteAt(file: string): Promise<Note | null> {
    const { notes, vault } = this.surroundings;
    return notes.note(tidyPath(relative(vault.root, file)));
  }

  /** Whether anything was ever recorded where a note lies. Most runs need to know no more than that. */
  async hasStore({ path }: Note): Promise<boolean> {
    const root = this.rootOf(dirname(join(this.surroundings.vault.root, path)));
    const store = root === null ? null : (await this.storeAt(root)).store;
    return !!store && store.files.length + store.damages.length > 0;
  }

  async match(note: Note): Promise<MatchedText> {
    const listed = join(this.surroundings.vault.root, note.path);
    const [root, target] = [this.rootOf(dirname(listed)), realPath(listed)];
    // A symlink and its target are one file, with one set of verdicts.
    const file = root !== null && this.rootOf(dirname(target)) === root ? target : listed;
    const outline = await this.outlineOf(note);
    if (root === null) return { note, file, home: null, outline, matches: new Map() };
    const home = { ...(await this.storeAt(root)), path: (pathWithin(root, file) ?? '').normalize() };
    return { note, file, home, outline, matches: await home.matcher.match(home.path, outline) };
  }
}
