import type { App } from 'obsidian';

/** In this device's storage, not the vault: it differs between devices, and a vault never names a program. */
const KEY = 'freshness-guard:git-path';

export function loadGitPath(app: App): string {
  const path: unknown = app.loadLocalStorage(KEY);
  return typeof path === 'string' ? path : '';
}

export function saveGitPath(app: App, path: string): void {
  app.saveLocalStorage(KEY, path || null);
}
