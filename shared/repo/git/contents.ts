import { unique } from '../../base/collections';
import type { Git } from './git';
import { readBlobs } from './read-blobs';

/** Blob ids by path. A tree that git listed also has the commit of each submodule, by its folder. */
export type Tree = ReadonlyMap<string, string> & { readonly submodules?: ReadonlyMap<string, string> };

const SUBMODULE = '160000';

async function readListing(
  git: Git,
  args: readonly string[],
  idAt: number,
  env?: Record<string, string>,
): Promise<Tree> {
  const tree = Object.assign(new Map<string, string>(), { submodules: new Map<string, string>() });
  for (const record of (await git.text(args, { env })).split('\0').slice(0, -1)) {
    const entries = record.startsWith(SUBMODULE) ? tree.submodules : tree;
    const tab = record.indexOf('\t');
    entries.set(record.slice(tab + 1), record.slice(0, tab).split(' ')[idAt] ?? '');
  }
  return tree;
}

export function readTree(git: Git, commit: string): Promise<Tree> {
  return readListing(git, ['ls-tree', '-r', '-z', commit], 2);
}

/** What the next commit would hold. A commit hook passes on the index that git gave it. */
export function readIndex(git: Git, indexFile?: string): Promise<Tree> {
  return readListing(
    git,
    ['ls-files', '--stage', '-z'],
    1,
    indexFile ? { GIT_INDEX_FILE: indexFile } : undefined,
  );
}

/** The tracked files that a sparse checkout keeps off the disk, in one folder or in all. */
export async function readLeftOut(git: Git, folder = '.'): Promise<Tree> {
  const entries = (await git.text(['ls-files', '-t', '--stage', '-z', '--', folder])).matchAll(
    /(?<![^\0])S 1[02]\d+ (\w+) 0\t([^\0]+)/g,
  );
  return new Map([...entries].map(([, id = '', path = '']) => [path, id]));
}

/** Tracked files, and new ones that are not ignored. A tracked one may be missing from disk. */
export async function listWorkingFiles(git: Git): Promise<string[]> {
  const output = await git.text(['ls-files', '--cached', '--others', '--exclude-standard', '-z']);
  return unique(output.split('\0').slice(0, -1));
}

/** File contents by blob id, fetched in batches. */
export class Blobs {
  private readonly contents = new Map<string, Buffer | null>();

  constructor(private readonly git: Git) {}

  /** Null for a blob that was not loaded or is missing, as in a partial clone. */
  get(id: string): Buffer | null {
    return this.contents.get(id) ?? null;
  }

  async load(ids: Iterable<string>): Promise<void> {
    const wanted = unique(ids).filter((id) => !this.contents.has(id));
    if (wanted.length === 0) return;
    const unread = await readBlobs(this.git, wanted, (id, bytes) =>
      this.contents.set(id, Buffer.from(bytes)),
    );
    for (const id of unread) this.contents.set(id, null);
  }
}
