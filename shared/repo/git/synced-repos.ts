import { join } from 'node:path';
import * as z from 'zod/mini';
import { resolveUserPath } from '../../base/paths';
import { plainText } from '../../base/text';
import type { Vault } from '../../vault/vault';

export const SYNC_CONFIG_PATH = 'sync_config.json';

const syncConfig = z.object({
  github_root: z.string(),
  repos: z.optional(z.array(z.object({ dir_name: z.optional(z.string()) }))),
});

/** The repos that the Python obsidian-connector lists, by name; null when its file cannot be read. */
export async function readSyncedRepos(vault: Vault): Promise<Map<string, string> | null> {
  try {
    const text = await vault.read(SYNC_CONFIG_PATH);
    if (text === null) return new Map();
    const { github_root: root, repos = [] } = syncConfig.parse(JSON.parse(plainText(text)));
    const names = repos.flatMap(({ dir_name: name }) => (name && !/[/\\]|^\.+$/.test(name) ? name : []));
    return new Map(names.map((name) => [name, join(resolveUserPath(vault.root, root), name)]));
  } catch {
    return null;
  }
}
