import type { Dirent } from 'node:fs';
import { readdir } from 'node:fs/promises';
import { join } from 'node:path';
import { Observations, readFolder } from '../../shared/base/disk';
import { realPath, statOf } from '../../shared/base/paths';

export interface Listing {
  /** In NFC, as Obsidian spells them. A folder that cannot be read is listed with a trailing slash. */
  readonly files: string[];
  /** Those of the files that are symlinks, each with its real path. Null for one that leads nowhere. */
  readonly symlinks: Map<string, string | null>;
  /** The names in each folder, by its path with a trailing slash. */
  readonly folders: Map<string, string[]>;
}

async function entriesOf(folder: string): Promise<Dirent[] | null> {
  const entries = await readdir(folder, { withFileTypes: true }).catch(() => null);
  if (!entries) Observations.current?.end();
  return entries && readFolder(folder, () => entries);
}

/**
 * Lists the files under `root`, in the folders that `enter` accepts. Obsidian cannot do this: its index
 * leaves out dot folders, and `adapter.list` fails for a whole folder when one link in it dangles.
 */
export async function listFiles(root: string, enter: (folder: string) => boolean): Promise<Listing> {
  const listing: Listing = { files: [], symlinks: new Map(), folders: new Map() };
  const seen = new Set<string>();
  const linkedFolders: { prefix: string; real: string }[] = [];

  const walk = async (prefix: string, real: string, reading = entriesOf(real)): Promise<void> => {
    if (seen.has(real)) return;
    seen.add(real);
    const entries = await reading;
    if (!entries) listing.files.push(prefix);
    listing.folders.set(prefix, entries?.map(({ name }) => name) ?? []);
    const folders: Parameters<typeof walk>[] = [];
    for (const entry of entries ?? []) {
      const [path, onDisk] = [prefix + entry.name.normalize(), join(real, entry.name)];
      const target = entry.isSymbolicLink() ? statOf(onDisk) : entry;
      if (target !== entry && !target?.isDirectory()) listing.symlinks.set(path, target && realPath(onDisk));
      if (!target?.isDirectory()) listing.files.push(path);
      else if (!enter(path)) continue;
      // A folder's own folders are all read at once, and then walked in their order.
      else if (target === entry) folders.push([`${path}/`, onDisk, entriesOf(onDisk)]);
      else linkedFolders.push({ prefix: `${path}/`, real: realPath(onDisk) });
    }
    for (const folder of folders) await walk(...folder);
  };

  await walk('', root);
  // As on the command line, a folder that is also reached through a link keeps its own name.
  for (const { prefix, real } of linkedFolders) await walk(prefix, real);
  return listing;
}
