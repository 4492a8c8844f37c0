import { readdir } from 'node:fs/promises';
import { join } from 'node:path';
import { realPath, statOf } from '../../shared/base/paths';

export interface Listing {
  /** In NFC, as Obsidian spells them. A folder that cannot be read is listed with a trailing slash. */
  readonly files: string[];
  /** Those of the files that are symlinks, each with its real path. Null for one that leads nowhere. */
  readonly symlinks: Map<string, string | null>;
}

/**
 * Lists the files under `root`, in the folders that `enter` accepts. Obsidian cannot do this: its index
 * leaves out dot folders, and `adapter.list` fails for a whole folder when one link in it dangles.
 */
export async function listFiles(root: string, enter: (folder: string) => boolean): Promise<Listing> {
  const listing: Listing = { files: [], symlinks: new Map() };
  const seen = new Set<string>();
  const linkedFolders: { prefix: string; real: string }[] = [];

  const walk = async (prefix: string, real: string): Promise<void> => {
    if (seen.has(real)) return;
    seen.add(real);
    const entries = await readdir(real, { withFileTypes: true }).catch(() => null);
    if (!entries) listing.files.push(prefix);
    for (const entry of entries ?? []) {
      const path = prefix + entry.name.normalize();
      const target = entry.isSymbolicLink() ? statOf(join(real, entry.name)) : entry;
      if (target !== entry && !target?.isDirectory())
        listing.symlinks.set(path, target && realPath(join(real, entry.name)));
      if (!target?.isDirectory()) listing.files.push(path);
      else if (!enter(path)) continue;
      else if (target === entry) await walk(`${path}/`, join(real, entry.name));
      else linkedFolders.push({ prefix: `${path}/`, real: realPath(join(real, entry.name)) });
    }
  };

  await walk('', root);
  // As on the command line, a folder that is also reached through a link keeps its own name.
  for (const { prefix, real } of linkedFolders) await walk(prefix, real);
  return listing;
}
