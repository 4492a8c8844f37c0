import { isFolder, resolveUserPath } from '../../shared/base/paths';
import type { Workspace } from '../../shared/freshness/workspace';
import { checkoutAround } from '../../shared/git/checkout';
import { findVault } from '../find-vault';
import type { Invocation } from '../invocation';
import { openWorkspace } from '../open-workspace';

/** A relative `--vault` starts at the root of the work tree, so that one command serves every folder and worktree. */
export function vaultOfHook({ globals: { vault, include }, io }: Invocation, cwd: string): string {
  const fromRoot = vault && resolveUserPath(checkoutAround(cwd)?.root ?? cwd, vault);
  if (fromRoot && isFolder(fromRoot)) return findVault(fromRoot, io);
  return findVault(vault, { cwd: vault === undefined ? cwd : io.cwd, env: io.env }, include.length > 0);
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
