import { readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import * as z from 'zod/mini';
import { isFolder } from '../../shared/base/paths';
import { homeOf } from '../io';
import type { Io } from '../io';

export interface KnownVault {
  readonly id: string;
  readonly name: string;
  readonly path: string;
}

const registry = z.object({ vaults: z.record(z.string(), z.object({ path: z.optional(z.string()) })) });

function configFolders(env: Io['env']): string[] {
  const home = homeOf(env);
  return [
    join(home, 'Library/Application Support/obsidian'),
    join(env.APPDATA ?? join(home, 'AppData/Roaming'), 'obsidian'),
    join(env.XDG_CONFIG_HOME || join(home, '.config'), 'obsidian'),
    join(home, '.var/app/md.obsidian.Obsidian/config/obsidian'),
    join(home, 'snap/obsidian/current/.config/obsidian'),
  ];
}

/** The vaults that Obsidian has opened on this machine, and that still exist. */
export function obsidianVaults(env: Io['env']): KnownVault[] {
  const listed = configFolders(env).flatMap((folder) => {
    try {
      return Object.entries(
        registry.parse(JSON.parse(readFileSync(join(folder, 'obsidian.json'), 'utf8'))).vaults,
      );
    } catch {
      return [];
    }
  });
  const vaults = listed.flatMap(([id, { path }]) =>
    path && isFolder(path) ? { id, name: basename(path), path } : [],
  );
  return [...new Map(vaults.map((vault) => [vault.path, vault])).values()];
}
