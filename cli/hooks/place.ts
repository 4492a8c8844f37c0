import { dirname } from 'node:path';
import { isFolder, pathWithin, resolveUserPath } from '../../shared/base/paths';
import type { Workspace } from '../../shared/audit/workspace';
import { checkoutAround, isLinkedWorktree } from '../../shared/git/checkout';
import { findVault, vaultsAt } from '../disk/find-vault';
import type { Invocation } from '../invocation';
import { openWorkspace } from '../open-workspace';

/**
 * A relative `--vault` starts at the root of the work tree, so that one command serves every folder and worktree.
 * A vault that is not committed is missing from a linked worktree, and is then the main checkout's.
 */
export function vaultOfHook({ globals: { vault, include }, io }: Invocation, cwd: string): string {
  const checkout = checkoutAround(cwd);
  const main = checkout && isLinkedWorktree(checkout) ? [dirname(checkout.commonDir)] : [];
  if (vault === undefined) {
    const start = main.length > 0 ? [cwd, ...main].find((folder) => vaultsAt(folder).length > 0) : cwd;
    return findVault(undefined, { cwd: start ?? cwd, env: io.env }, include.length > 0);
  }
  const folder = [checkout?.root ?? cwd, ...main].map((root) => resolveUserPath(root, vault)).find(isFolder);
  return findVault(folder ?? vault, io);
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

/** `cwd` is where the work is, which need not be where the host started the hook. */
export function openForHook(
  invocation: Invocation,
  cwd: string,
  root = vaultOfHook(invocation, cwd),
): Promise<Workspace> {
  const { globals, io } = invocation;
  return openWorkspace(root, { ...globals, vault: root }, { cwd, env: io.env });
}
