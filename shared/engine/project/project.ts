import { basename, relative } from 'node:path';
import type { CacheStore } from '../../base/cache';
import { tidyPath } from '../../base/globs';
import { finishPaced } from '../../base/pace';
import { pathWithin, realPath } from '../../base/paths';
import { Queue } from '../../base/queue';
import { RepoView } from '../../references/repo-view';
import { isCode } from '../../repo/code/file-kinds';
import { checkoutAt, headStamp } from '../../repo/git/checkout';
import type { Checkout } from '../../repo/git/checkout';
import { orFailure } from '../../repo/git/git';
import type { Repo } from '../../repo/git/repo';
import { WORK_TREE } from '../../repo/git/revision';
import { checkFiles } from '../check-files';
import type { CheckInput, CheckReport } from '../check-files';
import type { ShownBlock } from '../review/show';
import type { Host, Workspace } from '../workspace';
import { ProjectMemory } from './memory';
import { recordsStamp, settingsStamp } from './stamps';
import { WorkTrees } from './work-trees';

/** Something that happened to a project. Each `file` is an absolute path. */
export type ProjectChange =
  /** A file that was there already has new content. */
  | { readonly kind: 'saved'; readonly file: string }
  /** A file or a folder came or went. A rename is two of these. */
  | { readonly kind: 'moved'; readonly file: string }
  /** Code may have changed without a word of it. git is asked, and all is kept if it has not. */
  | { readonly kind: 'work-tree' }
  /** HEAD has moved, or anything else that git knows may have changed. */
  | { readonly kind: 'repos' }
  /** Any note may have changed. */
  | { readonly kind: 'notes' }
  | { readonly kind: 'settings' };

/** What a project gives to each of its workspaces. */
export type KeptParts = Required<Pick<Host, 'cache' | 'readRevision' | 'blobMemory' | 'signal'>>;

export interface ProjectHost {
  /** The vault's folder. */
  readonly root: () => string;
  /** Called for the first piece of work, and again after each change of the settings. */
  readonly open: (kept: KeptParts) => Promise<Workspace>;
  readonly cacheStore?: CacheStore;
  /** The host calls `saveCache` when it has time, and no check stores its answers by itself. */
  readonly savesCacheLater?: boolean;
  /** A stamp of the settings that the host keeps outside the vault. */
  readonly ownSettings?: () => string;
  /** Told when `poll` finds that a HEAD, the settings or the records have changed. */
  readonly onOutdated?: () => void;
}

/** No repo has these, so their check reads the code, the history of the document, and what git ignores. */
const UNKNOWN_REFERENCES = '\n\nIt has `neverDeclaredByObsx`, in [a page](./never-written-by-obsx.md).\n';

/** Names one file for a check, with an editor's text in the place of what is on disk. */
function inputFor(workspace: Workspace, file: string, text: string | undefined): CheckInput {
  const paths = [file, realPath(file)].map((one) => tidyPath(relative(workspace.vault.root, one)));
  const unsaved = text === undefined ? undefined : new Map(paths.map((path) => [path, text]));
  return { paths: [file], onlyLive: true, unsaved };
}

async function checkFile(workspace: Workspace, file: string, text: string | undefined): Promise<CheckReport> {
  return (await checkFiles(workspace, inputFor(workspace, file, text))).report;
}

/**
 * A vault and its repos, for a program that stays open: Obsidian, the language server or the MCP server. Changes are
 * noted as they come and applied between two pieces of work, so that each piece sees one state of the project.
 */
export class Project {
  /** Counts the moves of a HEAD that have been noticed. */
  codeVersion = 0;
  private readonly queue = new Queue();
  private readonly heads = new Map<string, { readonly checkout: Checkout; stamp: string }>();
  private pending: ProjectChange[] = [];
  private stamps: { readonly settings: string; readonly records: string } | null = null;
  private workspace: Workspace | null = null;
  private workTrees = new WorkTrees();
  private memory: ProjectMemory;
  private stop = new AbortController();
  /** A document that counts as code was saved, and the repos have not been read again for it. */
  private hasSavedDocument = false;

  constructor(private readonly host: ProjectHost) {
    this.memory = new ProjectMemory(host.cacheStore, host.savesCacheLater);
  }

  /** The work trees of the repos that the project has been found to be about. */
  get checkouts(): Checkout[] {
    return [...this.heads.values()].map(({ checkout }) => checkout);
  }

  apply(...changes: readonly ProjectChange[]): void {
    this.pending.push(...changes);
  }

  /** Trusts nothing that was kept in memory. */
  forgetAll(): void {
    this.memory = new ProjectMemory(this.host.cacheStore, this.host.savesCacheLater);
    this.apply({ kind: 'settings' });
  }

  /** Has `poll` look at some more repos, given by their folders. */
  watchRepos(roots: readonly string[]): void {
    for (const root of roots) {
      const checkout = this.heads.has(root) ? null : checkoutAt(root);
      if (checkout) this.heads.set(root, { checkout, stamp: headStamp(checkout) });
    }
  }

  /** Looks for a change of a HEAD, the settings or the records. It reads a few files, and starts no git. */
  poll(): void {
    const root = this.host.root();
    const now = {
      settings: `${settingsStamp(root)} ${this.host.ownSettings?.()}`,
      records: recordsStamp(root),
    };
    const before = this.stamps ?? now;
    this.stamps = now;
    let hasNewHead = false;
    for (const head of this.heads.values()) {
      const stamp = headStamp(head.checkout);
      hasNewHead ||= stamp !== head.stamp;
      head.stamp = stamp;
    }
    if (hasNewHead) {
      this.codeVersion++;
      this.apply({ kind: 'repos' });
    }
    // What was found about a note rests on its verdicts too.
    if (now.records !== before.records) this.apply({ kind: 'repos' });
    if (now.settings !== before.settings) this.apply({ kind: 'settings' });
    if (hasNewHead || now.settings !== before.settings || now.records !== before.records)
      this.host.onOutdated?.();
  }

  /** Runs one piece of work at a time, on a workspace that is up to date. `signal` ends the git that it waits for. */
  use<T>(work: (workspace: Workspace) => Promise<T>, signal?: AbortSignal): Promise<T> {
    const cancel = (): void => {
      this.stop.abort();
      this.apply({ kind: 'settings' });
    };
    return this.queue.run(async () => {
      signal?.throwIfAborted();
      signal?.addEventListener('abort', cancel);
      try {
        return await work(await this.upToDate());
      } finally {
        signal?.removeEventListener('abort', cancel);
      }
    });
  }

  /**
   * What `check` says of one file. An editor's `text` stands in for what is on disk. It is a draft unless the editor
   * has only just opened it.
   */
  check(file: string, text?: string, { isDraft = text !== undefined } = {}): Promise<CheckReport> {
    return this.use((workspace) => {
      const work = (): Promise<CheckReport> => checkFile(workspace, file, text);
      return isDraft ? this.memory.whileDrafting(work) : work();
    });
  }

  /** What readers have found of each block of a file, or of a draft of it. */
  blocks(file: string, text?: string): Promise<ShownBlock[]> {
    return this.use(async (workspace) => {
      const { showBlocks } = await import('../review/show');
      return this.memory.whileDrafting(() => showBlocks(workspace, inputFor(workspace, file, text)));
    });
  }

  /** Reads all that a newly typed reference will need, so that the first keystroke is as quick as the others. */
  prepareForTyping(file: string, text: string): Promise<void> {
    return this.use(async (workspace) => {
      // This comes first so that the cache keeps it, which it does not for a draft.
      for (const repo of this.repos(workspace)) await new RepoView(repo, workspace, [], WORK_TREE, []).past();
      workspace.cache.save();
      await this.memory.whileDrafting(() => checkFile(workspace, file, text + UNKNOWN_REFERENCES));
    });
  }

  saveCache(): Promise<void> {
    return this.use(({ pace }) => finishPaced(this.memory.saving(), () => pace('Saving the cache', 0, 0)));
  }

  private async upToDate(): Promise<Workspace> {
    this.poll();
    const changes = this.pending;
    this.pending = [];
    const has = (wanted: ProjectChange['kind']): boolean => changes.some(({ kind }) => kind === wanted);
    if (has('settings')) this.workspace = null;
    if (!this.workspace) return this.open();
    const { workspace } = this;
    if (has('notes')) workspace.forgetNote();
    const files = changes.filter((change) => 'file' in change);
    for (const { kind, file } of files) {
      const notePath = tidyPath(relative(workspace.vault.root, file));
      if (kind === 'moved') workspace.notes.forgetBelow(notePath);
      else if (workspace.notes.has(notePath)) workspace.forgetNote(notePath);
      this.workTrees.noteChanged(file);
    }
    // Some editors save after each pause in typing, so a document that was only saved has no repo read again.
    const repos = files.length > 0 ? this.repos(workspace) : [];
    const outside = files.filter(({ file }) => this.isOutsideVault(repos, file));
    const hasNewCode = outside.some(({ kind, file }) => kind === 'moved' || isCode(basename(file)));
    this.hasSavedDocument ||= outside.length > 0;
    if (has('repos') || hasNewCode) this.forgetRepos(workspace);
    else if (has('work-tree')) await this.lookAtWorkTrees(workspace);
    return workspace;
  }

  /** Whether a file is one of those that notes are about, and not one of the vault's own. */
  private isOutsideVault(repos: readonly Repo[], file: string): boolean {
    return repos.some(({ root, roles }) => {
      const path = pathWithin(root, file);
      return path !== null && (isCode(path) || !roles.isVaultFile(path));
    });
  }

  private forgetRepos(workspace: Workspace): void {
    workspace.forgetRepos();
    this.hasSavedDocument = false;
  }

  private async lookAtWorkTrees(workspace: Workspace): Promise<void> {
    let hasChanged = this.hasSavedDocument;
    const repos = this.repos(workspace);
    for (const repo of repos) {
      const files = await this.workTrees.findUnreported(repo);
      hasChanged ||= files?.some((file) => this.isOutsideVault(repos, file)) ?? true;
    }
    if (!hasChanged) return;
    this.forgetRepos(workspace);
    // The next look needs something to compare with, also in a repo whose files no note asks about.
    for (const repo of this.repos(workspace)) await orFailure(this.workTrees.read(repo, WORK_TREE));
  }

  private repos({ repos }: Workspace): Repo[] {
    return [...this.heads.keys()].flatMap((root) => repos.holding(root) ?? []);
  }

  private async open(): Promise<Workspace> {
    this.stop = new AbortController();
    this.workTrees = new WorkTrees();
    this.heads.clear();
    const workspace = await this.host.open({
      cache: this.memory,
      blobMemory: this.memory.blobs,
      readRevision: (repo, name) => {
        this.watchRepos([repo.root]);
        return this.workTrees.read(repo, name);
      },
      signal: this.stop.signal,
    });
    this.watchRepos(workspace.repos.known.map(({ root }) => root));
    return (this.workspace = workspace);
  }
}
