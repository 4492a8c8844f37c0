import { mkdirSync, readdirSync, readFileSync, renameSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { isAbsolute, join } from 'node:path';
import type { CacheStore } from './cache';
import { isCacheOff } from './cache-switch';
import type { Environment } from './cache-switch';
import { pathWithin, realPath } from './paths';

/** The version, and a hash of the source that was built; see build/build-id.mjs. */
declare const BUILD_ID: string;

const MAX_CACHE_BYTES = 256 * 1024 * 1024;

function userCacheFolder({ XDG_CACHE_HOME, LOCALAPPDATA, HOME }: Environment): string {
  if (XDG_CACHE_HOME && isAbsolute(XDG_CACHE_HOME)) return XDG_CACHE_HOME;
  if (process.platform === 'win32' && LOCALAPPDATA) return LOCALAPPDATA;
  return join(HOME || homedir(), process.platform === 'darwin' ? 'Library/Caches' : '.cache');
}

/** Removes the files that were written longest ago, until the rest fit. */
function prune(folder: string): void {
  const files = readdirSync(folder).map((name) => ({ name, stat: statSync(join(folder, name)) }));
  let bytes = 0;
  for (const { name, stat } of files.sort((a, b) => b.stat.mtimeMs - a.stat.mtimeMs)) {
    bytes += stat.size;
    if (bytes > MAX_CACHE_BYTES) rmSync(join(folder, name), { force: true });
  }
}

/**
 * The cache in the user's cache folder. There is none when `OBSX_NO_CACHE` is set, or when that folder lies in
 * the vault. A file is written under another name and then renamed, so parallel runs need no lock.
 */
export function diskCache(env: Environment, vaultRoot: string): CacheStore | undefined {
  const folder = join(userCacheFolder(env), 'obsx');
  if (isCacheOff(env) || pathWithin(vaultRoot, realPath(folder)) !== null) return undefined;
  // Two builds of one version may give different answers.
  const fileOf = (name: string): string => join(folder, `${BUILD_ID}-${name}`);
  // Pruning looks at every file, so it follows a run's first write and not each of the others.
  let bytesSincePruning = Infinity;
  return {
    read(name) {
      try {
        return readFileSync(fileOf(name));
      } catch {
        return null;
      }
    },
    write(name, bytes) {
      const draft = `${fileOf(name)}.${process.pid}.tmp`;
      try {
        mkdirSync(folder, { recursive: true, mode: 0o700 });
        writeFileSync(draft, bytes);
        renameSync(draft, fileOf(name));
        bytesSincePruning += bytes.length;
        if (bytesSincePruning < MAX_CACHE_BYTES / 16) return;
        bytesSincePruning = 0;
        prune(folder);
      } catch {
        // A cache that cannot be written only makes the next run slower.
      }
    },
  };
}
