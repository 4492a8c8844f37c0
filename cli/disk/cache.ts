import { mkdirSync, readdirSync, readFileSync, renameSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { isAbsolute, join } from 'node:path';
import { version } from '../../package.json';
import { contentKey } from '../../shared/base/cache';
import type { CacheStore } from '../../shared/base/cache';
import { pathWithin, realPath, statOf } from '../../shared/base/paths';
import type { Io } from '../io';

const MAX_CACHE_BYTES = 256 * 1024 * 1024;

export function isCacheOff({ OBSX_NO_CACHE }: Io['env']): boolean {
  return !!OBSX_NO_CACHE && OBSX_NO_CACHE !== '0';
}

function userCacheFolder({ XDG_CACHE_HOME, LOCALAPPDATA, HOME }: Io['env']): string {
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
export function diskCache(env: Io['env'], vaultRoot: string): CacheStore | undefined {
  const folder = join(userCacheFolder(env), 'obsx');
  if (isCacheOff(env) || pathWithin(vaultRoot, realPath(folder)) !== null) return undefined;
  // Two builds of one version may give different answers, so the time of the build is part of the name.
  const build = contentKey(String(statOf(__dirname)?.mtimeMs)).slice(0, 8);
  const fileOf = (name: string): string => join(folder, `${version}-${build}-${name}`);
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
        prune(folder);
      } catch {
        // A cache that cannot be written only makes the next run slower.
      }
    },
  };
}
