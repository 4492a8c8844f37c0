import { unifiedDiff } from '../../shared/vault/diff';
import { PreviewDialog } from '../dialogs/preview';
import type { BulkWrite } from '../dialogs/preview';
import type { Guard } from '../engine/guard';
import type { Action } from '../ui/elements';
import { action } from './action';

function restoreSettings({ settingsCopy }: Guard): BulkWrite {
  return {
    title: 'Restore the settings',
    button: () => 'Restore',
    isAllOrNone: true,
    async propose() {
      const plan = await settingsCopy.planRestore();
      return {
        intro: 'These are the settings of your other device. A repo may lie in another folder on this one.',
        items: plan.map(({ path }) => ({ path, detail: 'From the synced copy' })),
        changes: plan.map(({ path, before, after }) => ({ path, diff: unifiedDiff(path, before, after) })),
      };
    },
    async apply({ vault }) {
      await vault.exclusive(async () => vault.write(await settingsCopy.planRestore()));
      return { done: 'The settings are restored' };
    },
  };
}

/** The two answers to a synced copy of the settings that differs from this device's. */
export function settingsCopyActions(guard: Guard): Action[] {
  const declineLabel = guard.settingsCopy.state === 'missing' ? 'Keep the defaults' : 'Keep these';
  return [
    action(guard, 'Restore…', 'cloud-download', () =>
      new PreviewDialog(guard, restoreSettings(guard)).open(),
    ),
    action(guard, declineLabel, 'x', async () => {
      await guard.settingsCopy.decline();
      await guard.refreshAll();
    }),
  ];
}
