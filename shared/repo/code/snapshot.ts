import { join } from 'node:path';
import { readBytes, readEntryStats, readFolder, readLink } from '../../base/disk';
import { getOrAdd } from '../../base/collections';
import { isInside } from '../../base/globs';
import type { PathTest } from '../../base/globs';
import { eachPaced } from '../../base/pace';
import type { Pace } from '../../base/pace';
import { isFolder, pathWithin } from '../../base/paths';
import { isSparse } from '../git/checkout';
import { readLeftOut } from '../git/contents';
import type { Tree } from '../git/contents';
import { readBlobs } from '../git/read-blobs';
import type { Repo } from '../git/repo';
import { blobIdOf } from '../git/revision';
import { normalised, Version } from './version';

/** A folder or a glob. Patterns with the same `key` match the same files, so a listing is made once for each key. */
export interface Pattern {
  readonly key: string;
  readonly test: PathTest;
}

/** The files of a repo at one moment: a commit, the index or the work tree. */
export interface Snapshot {
  file(path: string): Version | null;
  /** The paths are sorted, and the same pattern gives the very same list again. */
  files(pattern: Pattern): readonly string[];
  /** The commit of each submodule, by the submodule's folder. */
  readonly submodules: ReadonlyMap<string, string>;
}

/** The texts that a plan would write, by absolute path. They are read in place of the files on disk. */
export type Overlay = ReadonlyMap<string, string>;

/** What a work tree needs to know of its surroundings. */
export interface WorkTreeOptions {
  readonly vaultRoot: string;
  readonly overlay: Overlay;
  readonly listFiles: () => Promise<readonly string[]>;
  /** Gives the commit that is checked out in a folder, or null when the folder is no work tree. */
  readonly readHeadIn: (folder: string) => Promise<string | null>;
}

/** Gives a function that lists, from a fixed set of paths, those that a pattern matches. */
export function lister(paths: () => Iterable<string>): (pattern: Pattern) => readonly string[] {
  const listings = new Map<string, string[]>();
  return ({ key, test }) => getOrAdd(listings, key, () => [...paths()].filter(test).sort());
}

/** As for git, the content of a symlink is the text of its target. It is never followed out of the repo. */
function readEntry(absolute: string): Buffer | 'absent' | 'unreadable' {
  try {
    const stat = readEntryStats(absolute);
    if (stat?.isFile()) return readBytes(absolute);
    return stat?.isSymbolicLink() ? Buffer.from(readLink(absolute)) : 'absent';
  } catch (error) {
    const code = String((error as { code?: string }).code);
    return /ENOTDIR|ENAMETOOLONG|ELOOP|ERR_INVALID_ARG/.test(code) ? 'absent' : 'unreadable';
  }
}

function readAgain(absolute: string, convert: (bytes: Buffer) => Buffer): () => Buffer | null {
  return () => {
    const entry = readEntry(absolute);
    return typeof entry === 'string' ? null : convert(entry);
  };
}

/** The folder in which sources live: a repo, or a vault that is in no repo. As a snapshot, it is the files on disk. */
export class WorkTree implements Snapshot {
  /** This holds only the submodules in the folders that `loadFolders` was given. */
  readonly submodules = new Map<string, string>();
  private readonly onDisk = new Map<string, Version | null>();
  private readonly byBlobId = new Map<string, Version>();
  private readonly filesByPattern = new Map<string, readonly string[]>();
  private readonly loadedPatterns = new Set<string>();
  private listing: readonly string[] | null = null;
  private readonly list = lister(() => this.listing ?? []);

  constructor(
    readonly root: string,
    readonly repo: Repo | null,
    private readonly options: WorkTreeOptions,
  ) {}

  get isListed(): boolean {
    return this.listing !== null;
  }

  /** The path of a note in this work tree, or null when the note is elsewhere. */
  pathOf(note: { readonly path: string }): string | null {
    if (note.path.startsWith('../')) return pathWithin(this.root, join(this.options.vaultRoot, note.path));
    const folder = this.repo ? this.repo.roles.vaultFolder : '';
    return folder === null ? null : `${folder}${folder && '/'}${note.path}`;
  }

  /** Until this has run, `files` finds nothing. A file that a sparse checkout leaves out is then read from git. */
  async loadListing(): Promise<void> {
    if (this.listing) return;
    const { repo } = this;
    const leftOut = repo && isSparse(repo.checkout) ? await readLeftOut(repo.git) : [];
    for (const [path, id] of leftOut) if (!this.onDisk.get(path)) this.onDisk.set(path, this.stored(id));
    this.listing = await this.options.listFiles();
  }

  /** Hashes the files of some folders and globs, with pauses, since one of them may hold thousands. */
  async loadFolders(patterns: readonly Pattern[], pace: Pace = () => undefined): Promise<void> {
    await this.loadListing();
    const unread = [...new Map(patterns.map((pattern) => [pattern.key, pattern])).values()].filter(
      ({ key }) => !this.loadedPatterns.has(key),
    );
    const paths = unread.flatMap(this.list);
    await eachPaced(paths, 'Reading sources', pace, (path) => this.file(path));
    await this.loadHashes(paths.map((path) => this.file(path)));
    for (const [path, commit] of (await this.repo?.headTree())?.submodules ?? []) {
      if (!unread.some(({ test }) => test(path))) continue;
      this.submodules.set(path, (await this.options.readHeadIn(join(this.root, path))) ?? commit);
    }
    for (const { key } of unread) this.loadedPatterns.add(key);
  }

  /** Has git send the versions that are not on disk, and hashes each as it passes. `work` may take more from it. */
  async loadHashes(versions: Iterable<Version | null>, work?: (version: Version) => void): Promise<void> {
    const byId = new Map<string, Version>();
    for (const version of versions)
      if (version?.blobId && (work || version.hash === null)) byId.set(version.blobId, version);
    if (this.repo)
      await readBlobs(this.repo.git, byId.keys(), (id, bytes) => byId.get(id)?.takeHashes(bytes, work));
  }

  /** Whether something is on disk and git ignores all of it. It is false until the files are listed. */
  isIgnored(path: string): boolean {
    const isListed = (): boolean =>
      this.list({ key: `\0${path}`, test: (file) => isInside(file, path) }).length > 0;
    if (!this.repo || !this.listing || isListed()) return false;
    return (
      !!this.file(path) || (isFolder(join(this.root, path)) && readFolder(join(this.root, path)).length > 0)
    );
  }

  file(path: string): Version | null {
    return getOrAdd(this.onDisk, path, () => this.open(path));
  }

  files(pattern: Pattern): readonly string[] {
    if (!this.listing) return [];
    return getOrAdd(this.filesByPattern, pattern.key, () =>
      this.list(pattern).filter((path) => this.file(path)),
    );
  }

  /** The version that has a blob id. When the file on disk has that content, git need not be asked for it. */
  blob(path: string, id: string | null | undefined): Version | null {
    if (!id) return null;
    this.file(path);
    return this.stored(id);
  }

  /** A commit or the index of this work tree's repo, as a snapshot. */
  tree(tree: Tree): Snapshot {
    return {
      file: (path) => this.blob(path, tree.get(path)),
      files: lister(() => tree.keys()),
      submodules: tree.submodules ?? new Map(),
    };
  }

  private stored(id: string): Version {
    return getOrAdd(this.byBlobId, id, () => new Version(id, () => this.repo?.blobs.get(id) ?? null));
  }

  private open(path: string): Version | null {
    const absolute = join(this.root, path);
    const planned = this.options.overlay.get(absolute);
    if (planned !== undefined) return new Version(null, () => Buffer.from(planned));
    const bytes = readEntry(absolute);
    if (bytes === 'absent') return null;
    const asStored = (onDisk: Buffer): Buffer => this.repo?.asStored(path, onDisk) ?? onDisk;
    const version = new Version(null, readAgain(absolute, asStored));
    if (bytes === 'unreadable') return version;
    // A pin is the hash of the file as it is on disk. Its text, and so its symbols and lines, are as git has them.
    version.takeHashes(bytes);
    const stored = asStored(bytes);
    for (const form of new Set([bytes, stored, normalised(stored)]))
      this.byBlobId.set(blobIdOf(form), version);
    return version;
  }
}
