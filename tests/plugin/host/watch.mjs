import { readdirSync, realpathSync, statSync, watch } from 'node:fs';
import { join, posix } from 'node:path';

function statOrNull(path) {
  try {
    return statSync(path);
  } catch {
    return null;
  }
}

/** Reports what Obsidian indexes, which leaves out dot files: all of it at once, then each change. */
export function watchFolder(root, report) {
  const folders = new Map();
  const unreported = [];

  /** The two halves of a rename are reported together. */
  function reportSoon(entries) {
    if (unreported.length === 0) setImmediate(() => report(unreported.splice(0).flat()));
    unreported.push(entries);
  }

  function forget(path) {
    for (const [inner, { watcher }] of folders) {
      if (inner !== path && !inner.startsWith(`${path}/`)) continue;
      watcher.close();
      folders.delete(inner);
    }
  }

  function scan(path) {
    if (posix.basename(path).startsWith('.')) return [];
    const absolute = join(root, path);
    const stat = statOrNull(absolute);
    if (!stat) {
      forget(path);
      return [{ path, stat: null }];
    }
    if (!stat.isDirectory())
      return [{ path, stat: { mtime: stat.mtimeMs, size: stat.size, inode: stat.ino } }];
    const real = realpathSync(absolute);
    const isLoop = [...folders].some(([outer, folder]) => folder.real === real && path.startsWith(outer));
    if (folders.has(path) || isLoop) return [];
    const scanChild = (name) => scan(posix.join(path, name));
    folders.set(path, { real, watcher: watch(absolute, (_event, name) => reportSoon(scanChild(name))) });
    return readdirSync(absolute).flatMap(scanChild);
  }

  report(scan(''));
  return () => folders.forEach(({ watcher }) => watcher.close());
}
