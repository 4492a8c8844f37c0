import { FileSystemAdapter } from 'obsidian';
import type { Vault as AppVault } from 'obsidian';
import { GuardError, messageOf } from '../../shared/base/errors';
import { realPath } from '../../shared/base/paths';
import { assertUnchanged, writeConflict } from '../../shared/vault/plan';
import { MAX_NOTE_BYTES, NOTE_TOO_LARGE } from '../../shared/vault/vault';
import type { Change, Vault } from '../../shared/vault/vault';
import { Queue } from './queue';

async function forEachChange(
  changes: readonly Change[],
  work: (change: Change) => Promise<void>,
): Promise<void> {
  for (const change of changes) {
    try {
      await work(change);
    } catch (error) {
      if (error instanceof GuardError) throw error;
      const message = `${change.path} could not be written: ${messageOf(error)}`;
      throw new GuardError('WriteFailed', message, 'Check that the file is writable and the disk has room.');
    }
  }
}

/** The core's vault on Obsidian's. Dot files, which Obsidian does not index, go through the adapter. */
export class ObsidianVault implements Vault {
  private readonly writers = new Queue();

  constructor(
    private readonly vault: AppVault,
    private readonly onWritten: (change: Change) => void,
  ) {}

  get root(): string {
    const { adapter } = this.vault;
    if (adapter instanceof FileSystemAdapter) return adapter.getBasePath();
    throw new GuardError('VaultNotFound', 'the vault is not a folder on disk', 'Use the desktop app.');
  }

  list(enter: (folder: string) => boolean): Promise<string[]> {
    const walk = async (folder: string, above: readonly string[]): Promise<string[]> => {
      const real = realPath(`${this.root}/${folder}`);
      // The adapter follows symlinks, also one that leads back up.
      if (above.includes(real)) return [];
      const { files, folders } = await this.vault.adapter.list(folder);
      const nested = folders
        .filter(enter)
        .map((inner) => walk(inner, [...above, real]).catch(() => [`${inner}/`]));
      return files.concat(...(await Promise.all(nested)));
    };
    return walk('/', []);
  }

  /** `Vault.read` would drop a byte order mark, and an edit must keep it. */
  async read(path: string): Promise<string | null> {
    const stat = this.vault.getFileByPath(path)?.stat ?? (await this.vault.adapter.stat(path));
    if (!stat) return null;
    if (stat.size > MAX_NOTE_BYTES) throw new Error(NOTE_TOO_LARGE);
    return this.vault.adapter.read(path);
  }

  async modified(path: string): Promise<number | null> {
    return (this.vault.getFileByPath(path)?.stat ?? (await this.vault.adapter.stat(path)))?.mtime ?? null;
  }

  /** Every file is checked before the first is written, so that a refusal leaves all as they were. */
  async write(changes: readonly Change[]): Promise<void> {
    const { adapter } = this.vault;
    await forEachChange(changes, async (change) => {
      const isThere = await adapter.exists(change.path);
      assertUnchanged(change, isThere ? Buffer.from(await adapter.readBinary(change.path)) : null);
    });
    await forEachChange(changes, async (change) => {
      await (change.before === null ? this.create(change) : this.replace(change));
      this.onWritten(change);
    });
  }

  exclusive<T>(work: () => Promise<T>): Promise<T> {
    return this.writers.run(work);
  }

  private async create({ path, after }: Change): Promise<void> {
    const { adapter } = this.vault;
    if (path.includes('/')) await adapter.mkdir(path.slice(0, path.lastIndexOf('/')));
    await (/(?:^|\/)\./.test(path) ? adapter.write(path, after) : this.vault.create(path, after));
  }

  private async replace({ path, before, after }: Change): Promise<void> {
    const edit = (current: string): string => {
      if (current !== before) throw writeConflict(path);
      return after;
    };
    const file = this.vault.getFileByPath(path);
    await (file ? this.vault.process(file, edit) : this.vault.adapter.process(path, edit));
  }
}
