import { readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { isFolder } from '../../shared/base/paths';
import { homeOf } from '../io';
import type { Io } from '../io';

export interface KnownVault {
  readonly id: string;
  readonly name: string;
  readonly path: string;
}

/** The part of Obsidian's own `obsidian.json` that lists its vaults by id. */
interface VaultList {
  readonly vaults: Readonly<Record<string, { readonly path?: unknown } | null>>;
}

/** Where Obsidian keeps that file: on macOS, Windows and Linux, and as a Flatpak or a snap. */
function appFolders(env: Io['env']): string[] {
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
  const listed = appFolders(env).flatMap((folder) => {
    try {
      const { vaults } = JSON.parse(readFileSync(join(folder, 'obsidian.json'), 'utf8')) as VaultList;
      return Object.entries(vaults).map(([id, vault]) => ({ id, path: vault?.path }));
    } catch {
      return [];
    }
  });
  const vaults = listed.flatMap(({ id, path }) =>
    typeof path === 'string' && isFolder(path) ? { id, name: basename(path), path } : [],
  );
  return [...new Map(vaults.map((vault) => [vault.path, vault])).values()];
}
