import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { statOf } from '../base/paths';

const USUAL_NAME = '.obsidian';

/**
 * Whether an entry of a folder is where Obsidian keeps a vault's settings. People can give that folder any
 * name that starts with a dot, and only the app is told which, so it is known by the files that it holds.
 */
export function isConfigFolder(parent: string, name: string): boolean {
  if (!name.startsWith('.')) return false;
  const holds = (file: string): boolean => !!statOf(join(parent, name, file));
  return (
    name === USUAL_NAME || (holds('app.json') && (holds('core-plugins.json') || holds('appearance.json')))
  );
}

/** The names of a vault's settings folders. A vault may have one for each device, or an old one left behind. */
export function configFoldersOf(vault: string): string[] {
  try {
    return readdirSync(vault).filter((name) => isConfigFolder(vault, name));
  } catch {
    return [];
  }
}

/** The path of the settings folder that Obsidian used last on a desktop, or else of the one that it would create. */
export function configFolderInUse(vault: string): string {
  const lastUsed = (name: string): number => statOf(join(vault, name, 'workspace.json'))?.mtimeMs ?? 0;
  const isUsual = (name: string): number => Number(name === USUAL_NAME);
  const [name = USUAL_NAME] = configFoldersOf(vault).sort(
    (a, b) => lastUsed(b) - lastUsed(a) || isUsual(b) - isUsual(a),
  );
  return join(vault, name);
}
