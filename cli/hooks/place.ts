import { dirname } from 'node:path';
import type { Host, Workspace } from '../../shared/engine/workspace';
import { unique } from '../../shared/base/collections';
import { GuardError } from '../../shared/base/errors';
import { isFolder, pathWithin, realPath, resolveUserPath, upwardFrom } from '../../shared/base/paths';
import { checkoutAround, isLinkedWorktree } from '../../shared/repo/git/checkout';
import { findVault, isVault, vaultsAt } from '../disk/find-vault';
import type { Invocation } from '../invocation';
import type { Io } from '../io';
import { openWorkspace } from '../open-workspace';
import { restrainOptimiser } from '../optimiser';

/** Whether this is a git repo for which no vault can be found, so that its root has to stand in for one. */
export function isRepoWithoutVault(place: Pick<Io, 'cwd' | 'env'>): boolean {
  const root = checkoutAround(place.cwd)?.root;
  return (
    root !== undefined &&
    !place.env.OBSIDIAN_VAULT_PATH &&
    !isVault(root) &&
    findVault(undefined, place, true) === root
  );
}

/**
 * The vault that a hook works on. In a repo that has none, that is the repo's root.
 *
 * A relative `--vault` starts at the root of the work tree, so that one command serves every folder and worktree.
 * A linked worktree lacks a vault that is not committed, and then uses that of the main checkout.
 */
export function vaultOfHook({ globals: { vault, include }, io }: Invocation, cwd: string): string {
  const checkout = checkoutAround(cwd);
  const main = checkout && isLinkedWorktree(checkout) ? [dirname(checkout.commonDir)] : [];
  if (vault === undefined) {
    const start = main.length > 0 ? [cwd, ...main].find((folder) => vaultsAt(folder).length > 0) : cwd;
    return findVault(undefined, { cwd: start ?? cwd, env: io.env }, include.length > 0 || checkout !== null);
  }
  const folder = [checkout?.root ?? cwd, ...main].map((root) => resolveUserPath(root, vault)).find(isFolder);
  return findVault(folder ?? vault, io);
}

/** For the hooks that cover what `check` covers. Like that command, they take the repo's root where it has several vaults. */
export function vaultOrRepoOfHook(invocation: Invocation, cwd: string): string {
  try {
    return vaultOfHook(invocation, cwd);
  } catch (error) {
    const root = checkoutAround(cwd)?.root;
    if (error instanceof GuardError && root !== undefined && !namesItsNotes(invocation)) return root;
    throw error;
  }
}

/** A variable that names a vault elsewhere must not turn off the gate on the notes that are being committed. */
export function vaultOfGitHook(invocation: Invocation): string {
  const { globals, io } = invocation;
  const usual = vaultOfHook(invocation, io.cwd);
  const root = checkoutAround(io.cwd)?.root;
  if (root === undefined || globals.vault !== undefined || pathWithin(root, usual) !== null) return usual;
  const own = vaultsAt(root).filter((vault) => pathWithin(root, vault) !== null);
  return own.length === 1 && own[0] ? own[0] : usual;
}

/** Whether the user has told the hooks which notes to audit, by a flag or a variable. */
function namesItsNotes({ globals, io }: Invocation): boolean {
  return globals.vault !== undefined || globals.include.length > 0 || !!io.env.OBSIDIAN_VAULT_PATH;
}

/** False where a repo's root only stands in for a vault. Such a repo has documents, but no backlog and no sessions. */
export function hasBacklog(invocation: Invocation, root: string): boolean {
  return namesItsNotes(invocation) || isVault(root) || checkoutAround(root)?.root !== root;
}

/** `cwd` is where the work is, which need not be where the host started the hook. */
export function openForHook(
  invocation: Invocation,
  cwd: string,
  root = vaultOfHook(invocation, cwd),
  extras: Partial<Host> = {},
): Promise<Workspace> {
  const { globals, io } = invocation;
  const where = { ...globals, vault: root };
  restrainOptimiser();
  return openWorkspace(
    root,
    where,
    { cwd, env: io.env },
    hasBacklog(invocation, root) ? extras : { ...extras, commandFlags: '' },
  );
}

/** A file's path in a vault, or null. The file may be reached through a link to the vault, or through a linked folder inside it. */
export function pathInVault(root: string, file: string): string | null {
  const typedRoot = [...upwardFrom(dirname(file))].find((folder) => realPath(folder) === root);
  return typedRoot === undefined ? pathWithin(root, realPath(file)) : pathWithin(typedRoot, file);
}

/** The vaults that may hold a file: the one that the user named, and those around it, wherever the agent works. */
export function vaultsOfFile(invocation: Invocation, cwd: string, file: string): string[] {
  const around = unique([file, realPath(file)]).flatMap((path) =>
    [...upwardFrom(dirname(path))].filter(isVault),
  );
  return unique([
    ...(namesItsNotes(invocation) ? [vaultOfHook(invocation, cwd)] : []),
    ...around.map(realPath),
  ]);
}
