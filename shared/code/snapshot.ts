import { lstatSync, readdirSync, readFileSync, readlinkSync } from 'node:fs';
import { join } from 'node:path';
import { getOrAdd } from '../base/collections';
import { isInside } from '../base/globs';
import type { PathTest } from '../base/globs';
import { eachPaced } from '../base/pace';
import type { Pace } from '../base/pace';
import { isFolder, pathWithin } from '../base/paths';
import { isSparse } from '../git/checkout';
import { readLeftOut } from '../git/contents';
import type { Tree } from '../git/contents';
import type { Repo } from '../git/repo';
import { blobIdOf } from '../git/revision';
import { normalised, Version } from './version';

/** A folder or a glob. `key` is the same for equal tests, so that listings can be kept. */
export interface Pattern {
  readonly key: string;
  readonly test: PathTest;
}

/** The files of a repo at one moment: a commit, the index or the work tree. */
export interface Snapshot {
  file(path: string): Version | null;
  files(pattern: Pattern): readonly string[];
}

/** Texts that a plan would write, by absolute path: the disk as it would be afterwards. */
export type Overlay = ReadonlyMap<string, string>;

/** Lists, from a fixed set of paths, those that a pattern matches. */
export function lister(paths: () => Iterable<string>): (pattern: Pattern) => readonly string[] {
  const listings = new Map<string, string[]>();
  return ({ key, test }) => getOrAdd(listings, key, () => [...paths()].filter(test).sort());
}

/** A repo, or a vault that is in none: where sources live. As a snapshot, it is the files on disk. */
export class WorkTree implements Snapshot {
  private readonly onDisk = new Map<string, Version | null>();
  private readonly byBlobId = new Map<string, Version>();
  private listing: readonly string[] | null = null;
  private readonly list = lister(() => this.listing ?? []);

  constructor(
    readonly root: string,
    readonly repo: Repo | null,
    private readonly listAll: () => Promise<readonly string[]>,
    private readonly overlay: Overlay,
    private readonly vaultRoot: string,
  ) {}

  get isListed(): boolean {
    return this.listing !== null;
  }

  /** Where a note is in this home; null when it is elsewhere. */
  pathOf(note: { readonly path: string }): string | null {
    if (note.path.startsWith('../')) return pathWithin(this.root, join(this.vaultRoot, note.path));
    const folder = this.repo ? this.repo.roles.vaultFolder : '';
    return folder === null ? null : `${folder}${folder && '/'}${note.path}`;
  }

  /** Must have run before `files` is asked. What a sparse checkout leaves out is then as git has it. */
  async loadListing(): Promise<void> {
    if (this.listing) return;
    const { repo } = this;
    const leftOut = repo && isSparse(repo.checkout) ? await readLeftOut(repo.git) : [];
    for (const [path, id] of leftOut) if (!this.onDisk.get(path)) this.onDisk.set(path, this.stored(id));
    this.listing = await this.listAll();
  }

  /** Lists the files, and reads those of some folders and globs bit by bit, as one may hold thousands. */
  async readAhead(patterns: readonly Pattern[], pace: Pace = () => undefined): Promise<void> {
    await this.loadListing();
    const paths = patterns.flatMap(this.list);
    await this.repo?.blobs.load(paths.flatMap((path) => this.onDisk.get(path)?.blobId ?? []));
    await eachPaced(paths, 'Reading sources', pace, (path) => this.file(path)?.hash);
  }

  /** Whether something is on disk and git ignores all of it. False until the files are listed. */
  isIgnored(path: string): boolean {
    const isListed = (): boolean =>
      this.list({ key: `\0${path}`, test: (file) => isInside(file, path) }).length > 0;
    if (!this.repo || !this.listing || isListed()) return false;
    return (
      !!this.file(path) || (isFolder(join(this.root, path)) && readdirSync(join(this.root, path)).length > 0)
    );
  }

  file(path: string): Version | null {
    const known = this.onDisk.get(path);
    if (known !== undefined) return known;
    const version = this.open(join(this.root, path));
    this.onDisk.set(path, version);
    return version;
  }

  files(pattern: Pattern): readonly string[] {
    return this.list(pattern).filter((path) => this.file(path));
  }

  /** A blob that is on disk as it is needs no loading, so the file on disk is looked at first. */
  blob(path: string, id: string | null | undefined): Version | null {
    if (!id) return null;
    this.file(path);
    return this.stored(id);
  }

  tree(tree: Tree): Snapshot {
    return { file: (path) => this.blob(path, tree.get(path)), files: lister(() => tree.keys()) };
  }

  private stored(id: string): Version {
    return getOrAdd(this.byBlobId, id, () => new Version(id, () => this.repo?.blobs.get(id) ?? null));
  }

  private open(absolute: string): Version | null {
    const planned = this.overlay.get(absolute);
    if (planned !== undefined) return new Version(null, () => Buffer.from(planned));
    let bytes: Buffer;
    try {
      const stat = lstatSync(absolute, { throwIfNoEntry: false });
      if (!stat || !(stat.isFile() || stat.isSymbolicLink())) return null;
      // As for git, a symlink is the text of its target, and is never followed out of the repo.
      bytes = stat.isFile() ? readFileSync(absolute) : Buffer.from(readlinkSync(absolute));
    } catch (error) {
      const isAbsent = /ENOTDIR|ENAMETOOLONG|ELOOP|ERR_INVALID_ARG/.test(
        String((error as { code?: string }).code),
      );
      return isAbsent ? null : new Version(null, () => null);
    }
    const version = new Version(null, () => bytes);
    for (const form of new Set([bytes, normalised(bytes)])) this.byBlobId.set(blobIdOf(form), version);
    return version;
  }
}
