import { readdirSync, watch } from 'node:fs';
import type { FSWatcher } from 'node:fs';
import { dirname, join } from 'node:path';
import { isFolder, realPath } from '../../shared/base/paths';

/** These systems watch a whole tree at no cost. Elsewhere Node would watch each file, `node_modules` and all. */
const WATCHES_TREES = process.platform === 'darwin' || process.platform === 'win32';

export interface WatchObserver {
  /** Whether a file or a folder is of no interest, as one that git ignores is. */
  readonly isLeftOut: (file: string) => boolean;
  readonly onChange: (file: string) => void;
  /** The system refused to watch a folder, which is mostly because its limit is reached. */
  readonly onFailure: () => void;
}

/** Tells of the files that change in a work tree. Few editors do that for a server, and none for every change. */
export class TreeWatcher {
  private readonly watchers = new Map<string, FSWatcher>();

  constructor(
    private readonly root: string,
    private readonly observer: WatchObserver,
  ) {
    this.add(root);
  }

  /** Makes sure that the folders of some files are watched. Their paths are from the root. */
  cover(paths: Iterable<string>): void {
    for (const folder of WATCHES_TREES ? [] : new Set(Array.from(paths, (path) => dirname(path)))) {
      const file = join(this.root, folder);
      if (!this.watchers.has(file) && !this.observer.isLeftOut(file)) this.add(file);
    }
  }

  close(): void {
    for (const watcher of this.watchers.values()) watcher.close();
    this.watchers.clear();
  }

  private add(folder: string): void {
    if (this.watchers.has(folder)) return;
    try {
      const watcher = watch(folder, { recursive: WATCHES_TREES, persistent: false }, (event, name) =>
        this.changed(join(folder, name ?? ''), event === 'rename'),
      );
      this.watchers.set(folder, watcher.on('error', this.observer.onFailure));
      for (const entry of WATCHES_TREES ? [] : readdirSync(folder, { withFileTypes: true })) {
        const inner = join(folder, entry.name);
        if (entry.isDirectory() && !this.observer.isLeftOut(inner)) this.add(inner);
      }
    } catch {
      if (isFolder(folder)) this.observer.onFailure();
    }
  }

  private remove(top: string): void {
    if (!this.watchers.has(top)) return;
    this.watchers.get(top)?.close();
    this.watchers.delete(top);
    for (const folder of this.watchers.keys()) if (dirname(folder) === top) this.remove(folder);
  }

  private changed(file: string, cameOrWent: boolean): void {
    if (this.observer.isLeftOut(file)) return;
    // A folder of the same name may be a new one, as after a checkout, and the old watcher hears nothing of it.
    if (cameOrWent && !WATCHES_TREES && file !== this.root) {
      this.remove(file);
      if (isFolder(file) && realPath(file) === file) this.add(file);
    }
    this.observer.onChange(file);
  }
}
