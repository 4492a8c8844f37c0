import { join } from 'node:path';
import { readFolder } from '../base/disk';
import { statOf } from '../base/paths';
import type { Vault } from './vault';

type Place = Pick<Vault, 'root' | 'configDir'>;

/**
 * Whether an entry of a folder is where Obsidian keeps a vault's settings. People can give that folder any
 * name that starts with a dot, and only the app is told which, so it is also known by the files that it holds.
 */
export function isConfigFolder({ root, configDir }: Place, name: string): boolean {
  if (!name.startsWith('.')) return false;
  const holds = (file: string): boolean => !!statOf(join(root, name, file));
  return (
    name === configDir || (holds('app.json') && (holds('core-plugins.json') || holds('appearance.json')))
  );
}

/** The names of a vault's settings folders. A vault may have one for each device, or an old one left behind. */
export function configFoldersOf(vault: Place): string[] {
  try {
    return readFolder(vault.root)
      .filter((entry) => !entry.isFile())
      .map(({ name }) => name)
      .filter((name) => isConfigFolder(vault, name));
  } catch {
    return [];
  }
}

/** The path of the settings folder that Obsidian used last on a desktop, or else of the one that it would create. */
export function configFolderInUse(vault: Place): string {
  const { root, configDir } = vault;
  const lastUsed = (name: string): number => statOf(join(root, name, 'workspace.json'))?.mtimeMs ?? 0;
  const isExpected = (name: string): number => Number(name === configDir);
  const [name = configDir] = configFoldersOf(vault).sort(
    (a, b) => lastUsed(b) - lastUsed(a) || isExpected(b) - isExpected(a),
  );
  return join(root, name);
}
