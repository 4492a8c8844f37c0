import { join } from 'node:path';
import type { App } from 'obsidian';
import { Cache } from '../../shared/base/cache';
import type { Pace } from '../../shared/base/pace';
import { ACKNOWLEDGED_FOLDER } from '../../shared/engine/acknowledgements';
import { Workspace } from '../../shared/engine/workspace';
import { checkoutAt, headStamp } from '../../shared/repo/git/checkout';
import type { Checkout } from '../../shared/repo/git/checkout';
import { SYNC_CONFIG_PATH } from '../../shared/repo/git/synced-repos';
import { SETTINGS_PATH } from '../../shared/vault/settings';
import { loadFromDevice } from './device-storage';
import { ObsidianVault } from './obsidian-vault';
import { yieldingPace } from './pace';
import { Queue } from './queue';
import { readUncommittedStamp } from './uncommitted-stamp';
import { WorkTrees } from './work-trees';
import { keptFacts } from '../../shared/backlog/audit/facts';

export interface WorkspaceObserver {
  readonly onProgress: (text: string) => void;
  /** A HEAD, the settings or the acknowledgements have changed. */
  readonly onOutdated: () => void;
}

/**
 * The core's workspace, kept between audits. Changes are noted as they come and applied between two
 * pieces of work, so that each piece sees one state of the notes and repos.
 */
export class LiveWorkspace {
  readonly vault: ObsidianVault;
  /** Counts the moves of a HEAD that have been noticed. */
  codeVersion = 0;
  private readonly pace: Pace;
  private readonly queue = new Queue();
  private readonly workTrees = new WorkTrees();
  private readonly edited = new Set<string>();
  private readonly moved = new Set<string>();
  private readonly heads = new Map<string, { readonly checkout: Checkout; stamp: string }>();
  private areReposStale = false;
  private areReposInDoubt = false;
  /** Taken just before the repos were last forgotten. Null when they were forgotten without a look. */
  private uncommittedStamp: string | null = null;
  private settingsStamp: string | null = null;
  private acknowledgedAt: number | null = null;
  private current: Workspace | null = null;
  /** Content and history alone decide its answers, so it outlasts a change of the settings. */
  private cache = new Cache();

  constructor(
    private readonly app: App,
    private readonly signal: AbortSignal,
    private readonly observer: WorkspaceObserver,
  ) {
    this.pace = yieldingPace(signal, observer.onProgress);
    this.vault = new ObsidianVault(app, {
      onWritten: (path, hasMoved) => (hasMoved ? this.moved : this.edited).add(path),
      onProgress: observer.onProgress,
    });
  }

  noteEdited(path: string): void {
    this.edited.add(path);
  }

  /** For a file that came or went. */
  noteMoved(path: string): void {
    this.moved.add(path);
  }

  forgetRepos(): void {
    this.areReposStale = true;
  }

  /** Has the repos read again, but only if their code has been edited. */
  doubtRepos(): void {
    this.areReposInDoubt = true;
  }

  forgetAll(): void {
    this.current = null;
    this.cache = new Cache();
  }

  watchRepos(paths: readonly string[]): void {
    for (const path of paths) {
      const checkout = this.heads.has(path) ? null : checkoutAt(path);
      if (checkout) this.heads.set(path, { checkout, stamp: headStamp(checkout) });
    }
  }

  /** Looks for a change of a HEAD, the settings or the acknowledgements: Obsidian reports none of them. */
  async poll(): Promise<void> {
    const stamps = await Promise.all(
      [SETTINGS_PATH, SYNC_CONFIG_PATH].map((path) => this.vault.modified(path)),
    );
    const settingsStamp = [...stamps, loadFromDevice(this.app, 'git-path')].join(' ');
    const hasNewSettings = settingsStamp !== (this.settingsStamp ?? settingsStamp);
    this.settingsStamp = settingsStamp;
    if (hasNewSettings) this.current = null;
    const acknowledgedAt = await this.vault.modified(ACKNOWLEDGED_FOLDER);
    const hasNewAcknowledgements = acknowledgedAt !== this.acknowledgedAt && this.current !== null;
    this.acknowledgedAt = acknowledgedAt;
    let hasNewHead = false;
    for (const head of this.heads.values()) {
      const stamp = headStamp(head.checkout);
      hasNewHead ||= stamp !== head.stamp;
      head.stamp = stamp;
    }
    if (hasNewHead) {
      this.codeVersion++;
      this.forgetRepos();
    }
    if (hasNewSettings || hasNewHead || hasNewAcknowledgements) this.observer.onOutdated();
  }

  use<T>(work: (workspace: Workspace) => Promise<T>): Promise<T> {
    return this.queue.run(async () => work(await this.upToDate()));
  }

  /** For what the user asks for, which must not rest on an earlier look at the repos' files. */
  useAfresh<T>(work: (workspace: Workspace) => Promise<T>): Promise<T> {
    return this.use((workspace) => {
      this.workTrees.forget();
      return work(workspace);
    });
  }

  private async upToDate(): Promise<Workspace> {
    this.signal.throwIfAborted();
    await this.poll();
    const workspace = this.current ?? (await this.open());
    await this.pace('Reading notes', 0, 0);
    for (const path of this.edited) if (workspace.notes.has(path)) workspace.forgetNote(path);
    for (const path of this.moved) workspace.forgetNote(path);
    for (const path of [...this.edited, ...this.moved])
      this.workTrees.noteChanged(join(this.vault.root, path));
    this.edited.clear();
    this.moved.clear();
    const { areReposStale, areReposInDoubt } = this;
    this.areReposStale = this.areReposInDoubt = false;
    if (areReposStale) this.renewRepos(workspace, null);
    else if (areReposInDoubt) await this.renewReposIfEdited(workspace);
    return workspace;
  }

  private renewRepos(workspace: Workspace, stamp: string | null): void {
    workspace.forgetRepos();
    this.workTrees.forget();
    this.uncommittedStamp = stamp;
  }

  private async renewReposIfEdited(workspace: Workspace): Promise<void> {
    const stamp = await readUncommittedStamp(
      [...this.heads.keys()].flatMap((root) => workspace.repos.holding(root) ?? []),
    );
    if (stamp === null || stamp !== this.uncommittedStamp) return this.renewRepos(workspace, stamp);
    // A pin may be that of a file which git ignores, and so tells nothing of.
    const facts = keptFacts(workspace);
    for (const note of facts.keys()) if (note.fields.pins.size > 0) facts.delete(note);
  }

  private async open(): Promise<Workspace> {
    const { vault, signal, pace, cache } = this;
    const user = process.env.USER ?? process.env.USERNAME ?? 'obsidian';
    const workspace = await Workspace.open({
      vault,
      cache,
      cwd: null,
      user,
      verificationSource: 'checked in Obsidian',
      gitPath: loadFromDevice(this.app, 'git-path') ?? undefined,
      readRevision: (repo, name) => this.workTrees.read(repo, name),
      pace,
      pacesGitOutput: true,
      signal,
    });
    this.current = workspace;
    await pace('Finding repos', 0, 0);
    this.workTrees.forget();
    this.uncommittedStamp = null;
    this.heads.clear();
    this.watchRepos(workspace.repos.known.map(({ root }) => root));
    return workspace;
  }
}
