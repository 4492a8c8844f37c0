import { existsSync, lstatSync, readdirSync, watch } from 'node:fs';
import { join, posix } from 'node:path';

/** Reports what Obsidian indexes, which leaves out dot files: all of it at once, then each change. */
export function watchFolder(root, report) {
  const watchers = new Map();

  function scan(path) {
    if (posix.basename(path).startsWith('.')) return [];
    const absolute = join(root, path);
    if (!existsSync(absolute)) {
      watchers.get(path)?.close();
      watchers.delete(path);
      return [{ path, stat: null }];
    }
    const stat = lstatSync(absolute);
    if (!stat.isDirectory()) return [{ path, stat: { mtime: stat.mtimeMs, size: stat.size } }];
    if (watchers.has(path)) return [];
    const scanChild = (name) => scan(posix.join(path, name));
    watchers.set(
      path,
      watch(absolute, (_event, name) => report(scanChild(name))),
    );
    return readdirSync(absolute).flatMap(scanChild);
  }

  report(scan(''));
  return () => watchers.forEach((watcher) => watcher.close());
}
