import { delimiter, isAbsolute, join } from 'node:path';
import { pathWithin, realPath, statOf } from '../../shared/base/paths';
import { shellQuote } from '../../shared/base/text';
import type { Workspace } from '../../shared/audit/workspace';
import { vaultsAt } from '../disk/find-vault';
import type { Io } from '../io';
import { isExecutable, readText } from './files';

/** The file that starts this program. */
export const SCRIPT = join(__dirname, 'obsx.js');

/**
 * Whether the name `obsx` will start this program in a hook. `npx` and `npm run` add folders that a hook will not
 * have, and a Python package has a command of the same name, whose usage errors would block every edit.
 */
export function isOnPath({ PATH = '' }: Io['env']): boolean {
  const first = PATH.split(delimiter)
    .filter((folder) => !/node_modules[/\\]\.bin/.test(folder))
    .map((folder) => join(folder, 'obsx'))
    .find(isExecutable);
  return first !== undefined && `${realPath(first)} ${readText(first)}`.includes('obsx.js');
}

/** What ties hooks in a file that may be shared to this machine. */
export function sharingWarnings(flags: readonly string[], byName: boolean): string[] {
  const path = flags.map((flag) => flag.replace(/^[^=/\\]+=/, '')).find(isAbsolute);
  return [
    ...(byName
      ? []
      : [
          'this obsx is not on the PATH, so the hooks name it by its path; install it globally before you share them',
        ]),
    ...(path === undefined
      ? []
      : [`the hooks name ${path}, and will not work for someone who lacks that folder`]),
  ];
}

/** What a hook in the work tree at `root` needs in order to find the same vault, repos and notes; with null, one anywhere. */
export function flagsFor({ vault, repos, host }: Workspace, root: string | null, env: Io['env']): string[] {
  const inner = root === null ? null : pathWithin(root, vault.root);
  const isFound =
    root !== null && inner !== null && !env.OBSIDIAN_VAULT_PATH && vaultsAt(root).join() === vault.root;
  return [
    ...(isFound ? [] : ['--vault', inner === null ? vault.root : `./${inner}`]),
    ...repos.flagged.flatMap(({ name, path, repo }) =>
      repo && repo === repos.holder ? [] : ['--repo', `${name}=${path}`],
    ),
    ...(host.include ?? []).flatMap((glob) => ['--include', glob]),
  ];
}

export function commandLine(words: readonly string[]): string {
  return words.map(shellQuote).join(' ');
}

/** Why an installed hook cannot run; null when it can. `text` holds its command lines. */
export function obstacleTo(text: string, env: Io['env'], { fallsBack = false } = {}): string | null {
  const words = (text.match(/(?:'[^']*'|\\'|[^\s';])+/g) ?? []).map((word) =>
    word.replace(/'([^']*)'|\\(')/g, '$1$2'),
  );
  const script = words.find((word) => word.endsWith('obsx.js'));
  const vault = words.includes('--vault') ? words[words.indexOf('--vault') + 1] : undefined;
  if (vault !== undefined && !vault.startsWith('.') && !statOf(vault)) return `their vault ${vault} is gone`;
  if (script === undefined) return isOnPath(env) ? null : 'this obsx is not on the PATH';
  return statOf(script) || (fallsBack && isOnPath(env)) ? null : `their program ${script} is gone`;
}
