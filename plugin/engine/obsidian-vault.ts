import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { FileSystemAdapter } from 'obsidian';
import type { App, DataWriteOptions } from 'obsidian';
import { Observations, readBytes } from '../../shared/base/disk';
import { GuardError, messageOf } from '../../shared/base/errors';
import { once } from '../../shared/base/once';
import { isMarkdown, pathWithin, realPath, statOf } from '../../shared/base/paths';
import { WRITING_FILES } from '../../shared/base/progress';
import { Queue } from '../../shared/base/queue';
import { EVENTS_FOLDER } from '../../shared/backlog/writing/events';
import { assertUnchanged, writeConflict } from '../../shared/vault/plan';
import { MAX_NOTE_BYTES, NOTE_TOO_LARGE, TIME_STEP_MS } from '../../shared/vault/vault';
import type { Change, Vault } from '../../shared/vault/vault';
import { HiddenNotes, isHidden } from './hidden-notes';
import { listFiles } from './listing';
import type { Progress } from './progress';

/** A change that has been written, with what it takes to undo it. */
export interface WrittenChange extends Change {
  readonly mtimeBefore: number | null;
}

export interface VaultObserver {
  /** `hasMoved` is true for a file that came or went. */
  readonly onChanged: (path: string, hasMoved: boolean) => void;
  readonly progress: Progress;
}

async function orWriteFailure<T>(path: string, work: Promise<T>): Promise<T> {
  try {
    return await work;
  } catch (error) {
    if (error instanceof GuardError) throw error;
    const message = `${path} could not be written: ${messageOf(error)}`;
    throw new GuardError('WriteFailed', message, 'Check that the file is writable and the disk has room.');
  }
}

/** The core's vault on Obsidian's. Dot files, which Obsidian does not index, go through the adapter. */
export class ObsidianVault implements Vault {
  /** What the latest call of `write` has written. Each call makes a new list. */
  latestWrite: readonly WrittenChange[] = [];
  observations: Observations | undefined;
  private readonly hidden = new HiddenNotes();
  private readonly writers = new Queue();
  private readonly symlinks = new Map<string, string | null>();

  /** The vault may have been opened through a symlink, while git and the core go by real paths. */
  private readonly realRoot = once(() => {
    const { adapter } = this.app.vault;
    if (adapter instanceof FileSystemAdapter) return realPath(adapter.getBasePath());
    throw new GuardError('VaultNotFound', 'the vault is not a folder on disk', 'Use the desktop app.');
  });

  constructor(
    private readonly app: App,
    private readonly observer: VaultObserver,
  ) {}

  get root(): string {
    return this.realRoot();
  }

  get configDir(): string {
    return this.app.vault.configDir;
  }

  /**
   * Notes what the first audit reads, as a command in the vault's folder would, so that either can take the other's
   * results while all that stays the same. Later audits keep theirs in memory.
   */
  observeFirstAudit(): void {
    this.observations?.end();
    this.observations ??= Observations.begin({ root: this.root, cwd: this.root });
  }

  async list(enter: (folder: string) => boolean): Promise<string[]> {
    const { files, symlinks, folders } = await listFiles(this.root, enter);
    for (const [prefix, names] of folders) if (isHidden(prefix)) this.hidden.addFolder(prefix, names);
    if (this.symlinks.size > 0) for (const path of files) this.symlinks.delete(path);
    for (const [path, target] of symlinks) this.symlinks.set(path, target);
    return files;
  }

  /** Tells the observer of the changes in dot folders, for which Obsidian has no events. */
  lookAtHiddenNotes(): Promise<void> {
    return this.hidden.findChanges(this.root, this.app.vault.adapter, this.observer.onChanged);
  }

  targetOf(path: string): string | undefined {
    const target = this.symlinks.get(path);
    return (target && pathWithin(this.root, target)?.normalize()) || undefined;
  }

  /**
   * Reads the disk, as the adapter takes one call at a time and the editor's saves would wait behind an audit.
   * The adapter serves for a file that is being written, or whose name is spelled otherwise on disk.
   * `Vault.read` would drop a byte order mark, and an edit must keep it.
   */
  async read(path: string): Promise<string | null> {
    const stat = await this.stat(path);
    if (!stat || stat.size > MAX_NOTE_BYTES) this.observe(path, !!stat);
    if (!stat && this.symlinks.get(path) === null)
      throw new Error('the file is a symlink that leads nowhere');
    if (!stat) return null;
    if (isHidden(path) && isMarkdown(path)) this.hidden.addNote(path, stat);
    if (stat.size > MAX_NOTE_BYTES) throw new Error(NOTE_TOO_LARGE);
    const file = join(this.root, path);
    const bytes = await readFile(file).catch(() => null);
    if (bytes?.length === stat.size) return readBytes(file, () => bytes).toString();
    this.observations?.end();
    return this.app.vault.adapter.read(path);
  }

  async modified(path: string): Promise<number | null> {
    const stat = await this.stat(path);
    this.observe(path, !!stat);
    return stat?.mtime ?? null;
  }

  /** Every file is checked before the first is written, so that a refusal leaves all as they were. */
  async write(changes: readonly Change[]): Promise<void> {
    const written: WrittenChange[] = [];
    this.latestWrite = written;
    for (const change of changes)
      assertUnchanged(change, await orWriteFailure(change.path, this.storedBytes(change.path)));
    for (const change of changes) {
      this.observer.progress.report(WRITING_FILES, written.length + 1, changes.length);
      const mtimeBefore = await this.modified(change.path);
      const mtime = change.keepsTime && mtimeBefore !== null ? mtimeBefore + TIME_STEP_MS : undefined;
      await orWriteFailure(
        change.path,
        change.before === null ? this.create(change) : this.replace(change, { mtime }),
      );
      written.push({ ...change, mtimeBefore });
      this.observer.onChanged(change.path, change.before === null);
    }
  }

  /**
   * Puts back what a write replaced, or nothing if one of its files has been edited since. The old mtime
   * comes back too, as a note without a date would otherwise look new. An event log that has grown stays.
   */
  async revert(written: readonly WrittenChange[]): Promise<void> {
    const intact: WrittenChange[] = [];
    for (const change of written) {
      if ((await this.read(change.path)) === change.after) intact.push(change);
      else if (!change.path.startsWith(EVENTS_FOLDER)) throw writeConflict(change.path);
    }
    for (const [index, { path, before, after, mtimeBefore }] of intact.entries()) {
      this.observer.progress.report(WRITING_FILES, index + 1, intact.length);
      const options = { mtime: mtimeBefore ?? undefined };
      const work =
        before === null ? this.remove(path) : this.replace({ path, before: after, after: before }, options);
      await orWriteFailure(path, work);
      this.observer.onChanged(path, before === null);
    }
  }

  exclusive<T>(work: () => Promise<T>): Promise<T> {
    return this.writers.run(work);
  }

  /** Notes what the disk says of a file that Obsidian was asked about. If the two differ, no result is kept. */
  private observe(path: string, exists: boolean): void {
    if (this.observations?.isWhole && !!statOf(join(this.root, path)) !== exists) this.observations.end();
  }

  private async stat(path: string): Promise<{ size: number; mtime: number } | null> {
    const { vault } = this.app;
    return vault.getFileByPath(path)?.stat ?? vault.adapter.stat(path);
  }

  private async storedBytes(path: string): Promise<Buffer | null> {
    const { adapter } = this.app.vault;
    return (await adapter.exists(path)) ? Buffer.from(await adapter.readBinary(path)) : null;
  }

  private async create({ path, after }: Change): Promise<void> {
    const { vault } = this.app;
    if (path.includes('/')) await vault.adapter.mkdir(path.slice(0, path.lastIndexOf('/')));
    await (isHidden(path) ? vault.adapter.write(path, after) : vault.create(path, after));
  }

  private async replace({ path, before, after }: Change, options?: DataWriteOptions): Promise<void> {
    const { vault } = this.app;
    const edit = (current: string): string => {
      if (current !== before) throw writeConflict(path);
      return after;
    };
    const file = vault.getFileByPath(path);
    await (file ? vault.process(file, edit, options) : vault.adapter.process(path, edit, options));
  }

  private async remove(path: string): Promise<void> {
    const { vault, fileManager } = this.app;
    const file = vault.getFileByPath(path);
    await (file ? fileManager.trashFile(file) : vault.adapter.remove(path));
  }
}
