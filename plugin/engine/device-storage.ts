import type { App } from 'obsidian';

/**
 * What is kept on this device, and not in the vault:
 * - `git-path`: the git program. It differs between devices, and a vault never names a program.
 * - `seen-settings` and `seen-copy`: the settings file and its synced copy, as this device last saw them.
 * - `setup-answered`: set once the offer to propose settings has been taken or declined.
 */
type Key = 'git-path' | 'setup-answered' | 'seen-settings' | 'seen-copy';

export function loadFromDevice(app: App, key: Key): string | null {
  const value: unknown = app.loadLocalStorage(`freshness-guard:${key}`);
  return typeof value === 'string' ? value : null;
}

export function saveOnDevice(app: App, key: Key, value: string | null): void {
  app.saveLocalStorage(`freshness-guard:${key}`, value || null);
}
