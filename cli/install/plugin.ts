import { dirname, join } from 'node:path';
import { GuardError } from '../../shared/base/errors';
import { configFolderInUse } from '../../shared/vault/config-folder';
import { DiskVault } from '../disk/vault';
import { readText, setText } from './files';
import type { Setup } from './files';
import { SCRIPT } from './launch';

export const PLUGIN_ID = 'freshness-guard';
const FILES = ['main.js', 'manifest.json', 'styles.css', 'versions.json'];

export function pluginFolder(vault: string): string {
  return join(configFolderInUse(new DiskVault(vault)), 'plugins', PLUGIN_ID);
}

function builtFile(name: string): string {
  const path = join(dirname(SCRIPT), '../plugin', name);
  const text = readText(path);
  if (text !== null) return text;
  throw new GuardError(
    'InternalError',
    `${path} is missing`,
    'Install obsx again, or run npm run build in its source.',
  );
}

export function installPlugin(vault: string): Setup {
  return {
    steps: FILES.flatMap((name) =>
      setText(join(pluginFolder(vault), name), builtFile(name), { isOpaque: true }),
    ),
  };
}

/** `.obsidian` stays, as it may be all that marks the folder as a vault. */
export function uninstallPlugin(vault: string): Setup {
  const extras = { isOpaque: true, tidyTo: configFolderInUse(new DiskVault(vault)) };
  return { steps: FILES.flatMap((name) => setText(join(pluginFolder(vault), name), null, extras)) };
}
