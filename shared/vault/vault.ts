import type { Observations } from '../base/disk';

/** One file's part of a plan. Paths are relative to the vault, with forward slashes. */
export interface Change {
  readonly path: string;
  /** The text that the plan was made from. It is null for a new file. */
  readonly before: string | null;
  readonly after: string;
  /** The file's time is all that gives this note its age, and the change is no reading of it. */
  readonly keepsTime?: true;
  /** The file, which is then empty, is removed. A host that cannot do that leaves it empty. */
  readonly isRemoved?: boolean;
}

/** What `keepsTime` adds: the least by which editors and sync services see a change on every file system. */
export const TIME_STEP_MS = 2000;

export const MAX_NOTE_BYTES = 10 * 1024 * 1024;
export const NOTE_TOO_LARGE = 'the note is over the limit of 10 MiB';

/** A folder of notes. The command line reads it from the disk, and the plugin through Obsidian. */
export interface Vault {
  /** The absolute path of the vault's folder. */
  readonly root: string;
  /** All that has been read from the disk since the vault was opened, where that is noted for the sake of the first check. */
  readonly observations?: Observations;

  /** The name of Obsidian's settings folder: what the app says, or outside the app its default. */
  readonly configDir: string;

  /**
   * The files at the root and in every folder that `enter` accepts, dot folders included.
   * A folder that cannot be read is listed itself, with a trailing slash.
   */
  list(enter: (folder: string) => boolean): Promise<string[]>;

  /** For a listed file that is a symlink to another file of the vault, the path of that file. */
  targetOf?(path: string): string | undefined;

  /**
   * The text as stored, BOM and CRLF included, or null when there is no such file.
   * Rejects when it cannot be read, with `NOTE_TOO_LARGE` past `MAX_NOTE_BYTES`.
   */
  read(path: string): Promise<string | null>;

  /** The mtime in milliseconds, or null when there is no such file. */
  modified(path: string): Promise<number | null>;

  /**
   * Writes each file atomically, in order, creating folders as needed. Rejects with a
   * `WriteConflict` for a file that no longer holds `before`, and `WriteFailed` for other failures.
   */
  write(changes: readonly Change[]): Promise<void>;

  /** Runs `work` while no other writer does. */
  exclusive<T>(work: () => Promise<T>): Promise<T>;
}
