import { closeSync, constants, openSync, readSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { readBytes, readFolder } from '../../shared/base/disk';
import type { Observations } from '../../shared/base/disk';
import { pathWithin, realPath, statOf } from '../../shared/base/paths';
import { MAX_NOTE_BYTES, NOTE_TOO_LARGE } from '../../shared/vault/vault';
import type { Change, Vault } from '../../shared/vault/vault';

let readBuffer: Buffer | undefined;

/** Reads a file into a buffer that is one byte longer than the largest note, so even an endless file stops at the limit. */
function readLimited(path: string): Buffer {
  const buffer = (readBuffer ??= Buffer.allocUnsafeSlow(MAX_NOTE_BYTES + 1));
  const file = openSync(path, constants.O_RDONLY | constants.O_NONBLOCK);
  try {
    let length = 0;
    for (let read = -1; read !== 0; length += read) {
      if (length > MAX_NOTE_BYTES) throw new Error(NOTE_TOO_LARGE);
      read = readSync(file, buffer, length, buffer.length - length, null);
    }
    return buffer.subarray(0, length);
  } finally {
    closeSync(file);
  }
}

/** A vault as plain files. Reads are synchronous, which is several times faster for many small files. */
export class DiskVault implements Vault {
  readonly configDir = '.obsidian';
  /** The files that were listed but cannot be opened, with the cause. Reading one is an error, unlike reading a missing file. */
  private readonly unreachable = new Map<string, string>();
  private readonly symlinks = new Set<string>();

  constructor(
    readonly root: string,
    readonly observations?: Observations,
  ) {}

  targetOf(path: string): string | undefined {
    return (this.symlinks.has(path) && pathWithin(this.root, realPath(join(this.root, path)))) || undefined;
  }

  list(enter: (folder: string) => boolean): Promise<string[]> {
    const files: string[] = [];
    const seen = new Set<string>();
    const linked: string[] = [];
    const walk = (prefix: string, real: string): void => {
      if (seen.has(real)) return;
      seen.add(real);
      try {
        for (const entry of readFolder(real)) {
          const path = prefix + entry.name;
          const target = entry.isSymbolicLink() ? statOf(join(real, entry.name)) : entry;
          if (!target) this.unreachable.set(path, 'the file is a symlink that leads nowhere');
          else if (entry.name.includes('\uFFFD'))
            this.unreachable.set(path, 'its name is not UTF-8; rename it');
          if (target && target !== entry) this.symlinks.add(path);
          if (!target?.isDirectory()) files.push(path);
          else if (!enter(path)) continue;
          else if (target === entry) walk(`${path}/`, join(real, entry.name));
          else linked.push(path);
        }
      } catch {
        files.push(prefix);
      }
    };
    walk('', this.root);
    // Linked folders come last, so that a folder that can be reached both ways keeps its own name, and loops end.
    for (const path of linked) walk(`${path}/`, realPath(join(this.root, path)));
    return Promise.resolve(files);
  }

  read(path: string): Promise<string | null> {
    try {
      return Promise.resolve(readBytes(`${this.root}/${path}`, readLimited).toString());
    } catch (error) {
      const { code, message } = error as NodeJS.ErrnoException;
      if (this.unreachable.has(path)) return Promise.reject(new Error(this.unreachable.get(path)));
      if (code === 'ENOENT' || code === 'ENOTDIR') return Promise.resolve(null);
      return Promise.reject(new Error(code ? `the file cannot be read (${message.split(',')[0]})` : message));
    }
  }

  modified(path: string): Promise<number | null> {
    return Promise.resolve(statOf(join(this.root, path))?.mtimeMs ?? null);
  }

  async write(changes: readonly Change[]): Promise<void> {
    await (await import('./write')).writeChanges(this.root, changes);
    for (const { path, isRemoved } of changes) if (isRemoved) rmSync(join(this.root, path), { force: true });
  }

  async exclusive<T>(work: () => Promise<T>): Promise<T> {
    return (await import('./lock')).withLock(this.root, work);
  }
}
