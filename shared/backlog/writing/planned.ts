import { Workspace } from '../../engine/workspace';
import type { Host } from '../../engine/workspace';
import type { Change, Vault } from '../../vault/vault';

/** The vault as it would read after a plan. */
function withPlan(vault: Vault, plan: readonly Change[]): Vault {
  return {
    root: vault.root,
    configDir: vault.configDir,
    list: (enter) => vault.list(enter),
    targetOf: (path) => vault.targetOf?.(path),
    read: async (path) => plan.find((change) => change.path === path)?.after ?? vault.read(path),
    modified: (path) => vault.modified(path),
    write: (changes) => vault.write(changes),
    exclusive: (work) => vault.exclusive(work),
  };
}

/** The workspace that a later command would open once a plan is written. */
export function openPlanned(
  { host, vault }: Workspace,
  plan: readonly Change[],
  changed: Partial<Host> = {},
): Promise<Workspace> {
  return Workspace.open({ ...host, vault: withPlan(vault, plan), ...changed });
}
