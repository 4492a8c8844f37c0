import type { Plugin } from 'obsidian';
import * as z from 'zod/mini';
import { SETTINGS_PATH } from '../../shared/vault/settings';
import type { Change, Vault } from '../../shared/vault/vault';
import { loadFromDevice, saveOnDevice } from './device-storage';

const pluginData = z.object({ settings: z.string() });

/**
 * Obsidian Sync carries no dot folder but its own, so `.obsx/config.json` never reaches a second device.
 * A copy of it is kept in the plugin's data.json, which does.
 */
export class SettingsCopy {
  /** `missing`: this device has the copy and no settings. `differs`: the copy was changed on another device. */
  state: 'same' | 'missing' | 'differs' = 'same';

  constructor(
    private readonly plugin: Plugin,
    private readonly vault: Vault,
  ) {}

  /** Renews the copy if the settings were changed on this device, and otherwise notes how the two stand. */
  async compare(): Promise<void> {
    const { app } = this.plugin;
    const { file, copy } = await this.read();
    const seenFile = loadFromDevice(app, 'seen-settings');
    const isCopyNew = copy !== null && copy !== file && copy !== loadFromDevice(app, 'seen-copy');
    this.state = !isCopyNew ? 'same' : file === null ? 'missing' : 'differs';
    if (isCopyNew) return;
    const shouldRenew = file !== null && file !== copy && (copy === null || file !== seenFile);
    // A vault that cannot be written is still audited.
    if (shouldRenew) await this.plugin.saveData({ settings: file }).catch(() => undefined);
    this.remember(file, shouldRenew ? file : copy);
  }

  /** The change that puts the copy in the place of this device's settings. */
  async planRestore(): Promise<Change[]> {
    const { file, copy } = await this.read();
    return copy === null || copy === file ? [] : [{ path: SETTINGS_PATH, before: file, after: copy }];
  }

  /** This device keeps its own settings, until the copy changes again. */
  async decline(): Promise<void> {
    const { file, copy } = await this.read();
    this.remember(file, copy);
  }

  private remember(file: string | null, copy: string | null): void {
    saveOnDevice(this.plugin.app, 'seen-settings', file);
    saveOnDevice(this.plugin.app, 'seen-copy', copy);
  }

  private async read(): Promise<{ file: string | null; copy: string | null }> {
    const data: unknown = await this.plugin.loadData().catch(() => null);
    return {
      file: await this.vault.read(SETTINGS_PATH),
      copy: pluginData.safeParse(data).data?.settings ?? null,
    };
  }
}
