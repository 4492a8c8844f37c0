import { isAbsolute, join } from 'node:path';
import { pathWithin, realPath, statOf } from '../../shared/base/paths';
import { findCommands } from '../../shared/base/programs';
import type { Workspace } from '../../shared/engine/workspace';
import { vaultsAt } from '../disk/find-vault';
import type { Io } from '../io';
import { readText } from './files';
import { wordsOf } from './hook-command';

/** The file that starts this program. */
export const SCRIPT = join(__dirname, 'obsx.js');

/**
 * Whether the name `obsx` will start this program in a hook. The folders that `npx` and `npm run` add to the PATH
 * do not count, because a hook will not have them. A Python package has a command of the same name, which may come first.
 */
export function isOnPath(env: Io['env']): boolean {
  const first = findCommands('obsx', env).find((path) => !/node_modules[/\\]\.bin/.test(path));
  return first !== undefined && `${realPath(first)} ${readText(first)}`.includes('obsx.js');
}

/** Warns of whatever ties the hooks to this machine, for a file that may be shared with others. */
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

/**
 * The flags with which a hook in the work tree at `root` finds the same vault, repos and notes. With a null root,
 * the flags work from any folder.
 */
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

/**
 * Why the installed hooks with these command lines cannot run, or null when they can. A git hook `fallsBack` on
 * the `obsx` of the PATH when the program that it names is gone.
 */
export function whyHooksCannotRun(
  commandLines: string,
  env: Io['env'],
  { fallsBack = false } = {},
): string | null {
  const words = wordsOf(commandLines);
  const script = words.find((word) => word.endsWith('obsx.js'));
  const vault = words.includes('--vault') ? words[words.indexOf('--vault') + 1] : undefined;
  if (vault !== undefined && !vault.startsWith('.') && !statOf(vault)) return `their vault ${vault} is gone`;
  if (script === undefined) return isOnPath(env) ? null : 'this obsx is not on the PATH';
  return statOf(script) || (fallsBack && isOnPath(env)) ? null : `their program ${script} is gone`;
}
