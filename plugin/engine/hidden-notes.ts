import { readdir } from 'node:fs/promises';
import { join } from 'node:path';
import type { DataAdapter } from 'obsidian';

/** Whether Obsidian leaves a file or a folder out of its index, as it does all that lies in a dot folder. */
export const isHidden = (path: string): boolean => /(?:^|\/)\./.test(path);

const stampOf = (stat: { size: number; mtime: number } | null): string => `${stat?.size} ${stat?.mtime}`;

/** The notes and folders that were read, and of whose changes Obsidian says nothing, such as those in `.kiro/`. */
export class HiddenNotes {
  private readonly stamps = new Map<string, string>();
  private readonly folders = new Map<string, readonly string[]>();

  addNote(path: string, stat: { size: number; mtime: number }): void {
    this.stamps.set(path, stampOf(stat));
  }

  /** An earlier listing stays, as a later one may not be for the notes. `prefix` ends in a slash. */
  addFolder(prefix: string, names: readonly string[]): void {
    if (!this.folders.has(prefix)) this.folders.set(prefix, names);
  }

  /** Tells of each note that has been edited since it was read, and of each file or folder that came or went. */
  async findChanges(
    root: string,
    adapter: DataAdapter,
    onChange: (path: string, hasMoved: boolean) => void,
  ): Promise<void> {
    for (const [prefix, before] of [...this.folders]) {
      const now = await readdir(join(root, prefix)).catch(() => []);
      this.folders.set(prefix, now);
      const [had, has] = [new Set(before), new Set(now)];
      for (const name of new Set([...before, ...now]))
        if (had.has(name) !== has.has(name)) onChange(prefix + name.normalize(), true);
    }
    for (const [path, stamp] of [...this.stamps]) {
      if (stamp === stampOf(await adapter.stat(path).catch(() => null))) continue;
      this.stamps.delete(path);
      onChange(path, false);
    }
  }
}
