import { isAbsolute } from 'node:path';
import { Cache } from '../base/cache';
import type { CacheStore } from '../base/cache';
import type { PathTest } from '../base/globs';
import type { Pace } from '../base/pace';
import { pathWithin, realPath } from '../base/paths';
import type { GitOptions } from '../repo/git/git';
import { Repos } from '../repo/git/repos';
import { readRevision } from '../repo/git/revision';
import type { RevisionReader } from '../repo/git/revision';
import { readSyncedRepos } from '../repo/git/synced-repos';
import { NoteStore } from '../document/notes/store';
import { inScope } from '../vault/listing';
import type { Scope } from '../vault/listing';
import { readSettings } from '../vault/settings';
import type { Settings } from '../vault/settings';
import type { Vault } from '../vault/vault';
import type { NoteKind } from '../document/notes/vocabulary';

export interface ProgramResult {
  /** Null when it was stopped or could not start. */
  readonly exitCode: number | null;
  readonly stdout: string;
  readonly timedOut: boolean;
}

/** What the core needs from the program around it. */
export interface Host extends GitOptions {
  readonly vault: Vault;
  /** Null where there is no current folder, as in Obsidian. */
  readonly cwd: string | null;
  /** Who verifies, when the command does not say. */
  readonly user: string;
  /**
   * For a host that does not ask how a note was checked: the `verification_source` to record instead.
   * What a person wrote there is then kept.
   */
  readonly verificationSource?: string;
  /** Each `--repo` and `--include`. */
  readonly repos?: readonly string[];
  readonly include?: readonly string[];
  /** What a suggested command needs at its end to find the same vault and repos. */
  readonly commandFlags?: string;
  /** Whether a path that a person typed may name a design document outside the vault. */
  readonly mayLeaveVault?: boolean;
  /** Runs a shell command line that the user gave. Only the command line has this. */
  readonly runProgram?: (
    commandLine: string,
    options: {
      readonly args?: readonly string[];
      readonly input?: string;
      readonly cwd?: string;
      readonly timeoutMs?: number;
    },
  ) => Promise<ProgramResult>;
  /** Reads a file that a flag names, or standard input for `-`. Only the command line has this. */
  readonly readInput?: (name: string) => Promise<string>;
  /** The reply goes to a reader and not to a program, so a long queue comes one piece at a time. */
  readonly isReadInPieces?: boolean;
  /** Where answers are kept from one run to the next. Without it, they last as long as the workspace. */
  readonly cacheStore?: CacheStore;
  /** A project's cache, which outlasts each of its workspaces. */
  readonly cache?: Cache;
  /** For a project, which is told of changes on disk, and so need not look at every file for each check. */
  readonly readRevision?: RevisionReader;
  /** Asks a person, where there is one to ask. */
  readonly confirm?: (question: string) => Promise<boolean>;
}

/** What the guard writes about notes is not itself audited, however wide `include` is. */
const RECORDS = [
  'context/packs/*.md',
  'sessions/_active.md',
  'sessions/ses_*.md',
  'sessions/ses_*/checkpoints/*.md',
];

/** A vault with its settings and repos. It keeps parsed notes and git's answers until told to forget them. */
export class Workspace {
  readonly vault: Vault;
  readonly notes: NoteStore;
  /** The notes that `include` matches. They all stand behind the completion gate. */
  readonly scope: Scope;
  /** The notes to audit: those, and the documents. */
  readonly auditScope: Scope;
  readonly cache: Cache;
  private readonly isDocument: PathTest;
  readonly isAudited: PathTest;
  readonly pace: Pace;
  readonly readRevision: RevisionReader;
  repos: Repos;

  private constructor(
    readonly host: Host,
    readonly settings: Settings,
    /** Null when `sync_config.json` is there and cannot be read. */
    readonly synced: ReadonlyMap<string, string> | null,
  ) {
    this.vault = host.vault;
    this.pace = host.pace ?? (() => undefined);
    this.readRevision = host.readRevision ?? readRevision;
    this.cache = host.cache ?? new Cache(host.cacheStore);
    this.notes = new NoteStore(host.vault, settings.statuses, this.pace, this.cache);
    this.scope = {
      include: (host.include?.length ? host.include : settings.include).map((glob) =>
        isAbsolute(glob) ? (pathWithin(host.vault.root, realPath(glob)) ?? glob) : glob,
      ),
      exclude: [...settings.exclude, ...RECORDS],
    };
    const documents = host.include?.length ? [] : settings.documents;
    this.auditScope =
      documents.length === 0 ? this.scope : { ...this.scope, include: [...this.scope.include, ...documents] };
    this.isAudited = inScope(this.auditScope);
    this.isDocument = inScope({ include: settings.documents, exclude: [] });
    this.repos = this.findRepos();
  }

  static async open(host: Host): Promise<Workspace> {
    return new Workspace(host, await readSettings(host.vault), await readSyncedRepos(host.vault));
  }

  /** The setting `documents` wins over `include`. */
  kindOf(path: string): NoteKind {
    return this.isDocument(path) ? 'document' : 'task';
  }

  /** Whether a note is audited as a task. Of any other Markdown, only its own status can say so. */
  isAuditedTask(path: string): boolean {
    return this.isAudited(path) && this.kindOf(path) === 'task';
  }

  /** For a note that was edited, added or removed; without a path, for all of them. */
  forgetNote(path?: string): void {
    this.notes.forget(path);
  }

  /** For when HEAD or the work tree may have changed. Parsed notes are kept. */
  forgetRepos(): void {
    this.repos = this.findRepos();
  }

  private findRepos(): Repos {
    const { vault, cwd, repos: flags = [] } = this.host;
    const { gitPath, gitTimeoutMs, signal, pace, pacesGitOutput, blobMemory } = this.host;
    const synced = this.synced ?? new Map<string, string>();
    return new Repos({
      vaultRoot: vault.root,
      configDir: vault.configDir,
      cwd,
      flags,
      settings: this.settings,
      cache: this.cache,
      synced,
      gitPath,
      gitTimeoutMs,
      signal,
      pace,
      pacesGitOutput,
      blobMemory,
    });
  }
}
