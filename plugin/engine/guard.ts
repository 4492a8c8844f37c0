import { join } from 'node:path';
import type { App, Component, Plugin } from 'obsidian';
import type * as z from 'zod/mini';
import type { Workspace } from '../../shared/engine/workspace';
import { asGuardError } from '../../shared/base/errors';
import type { GuardError } from '../../shared/base/errors';
import type { Project } from '../../shared/engine/project/project';
import { perform } from '../../shared/commands/operation';
import type { Operation, Written } from '../../shared/commands/operation';
import type { Finding, Report } from '../../shared/backlog/state/finding';
import type { Change } from '../../shared/vault/vault';
import { Editors } from './editors';
import { Listeners } from './listeners';
import { ObsidianVault } from './obsidian-vault';
import type { WrittenChange } from './obsidian-vault';
import { openProject } from './open-project';
import { takeOverview } from './overview';
import type { Overview } from './overview';
import { Progress } from './progress';
import { SettingsCopy } from './settings-copy';
import type { Diagnostic } from '../../shared/references/diagnostic';

export interface Undoable {
  /** Takes the write back. Null when nothing was written. */
  readonly undo: (() => Promise<void>) | null;
}

/** Runs an operation on a workspace that the caller already holds, and writes its plan. */
export function performWrite<Schema extends z.ZodMiniObject, Data extends object>(
  operation: Operation<Schema, Data>,
  workspace: Workspace,
  input: z.input<Schema>,
): Promise<Data & Partial<Written>> {
  return perform(operation, workspace, input, { now: new Date(), allowWrite: true });
}

/** The same, as a dry run. */
export function performDry<Schema extends z.ZodMiniObject, Data extends object>(
  operation: Operation<Schema, Data>,
  workspace: Workspace,
  input: z.input<Schema>,
): Promise<Data & Partial<Written>> {
  return perform(operation, workspace, input, { now: new Date() });
}

/** Writes a plan that no operation made. */
export async function writePlan({ vault }: Workspace, plan: readonly Change[]): Promise<void> {
  if (plan.length > 0) await vault.exclusive(() => vault.write(plan));
}

/** Runs the core's operations, and holds the latest audit for every surface to draw. */
export class Guard {
  /** Null before the first audit, and after one that failed: an old report could call a note fresh. */
  overview: Overview | null = null;
  failure: GuardError | null = null;
  readonly progress = new Progress();
  /** Told when an audit begins, and whether the one before had other settings. `onChange` tells of its end. */
  readonly auditStart = new Listeners<[hasNewSettings: boolean]>();
  readonly app: App;
  readonly vault: ObsidianVault;
  readonly project: Project;
  readonly settingsCopy: SettingsCopy;
  readonly editors: Editors;
  private readonly changes = new Listeners();
  /** The latest audit that succeeded. */
  private lastOverview: Overview | null = null;
  private auditedCodeVersion = 0;
  private waitingAudit: Promise<void> | null = null;

  constructor(
    plugin: Plugin,
    readonly signal: AbortSignal,
  ) {
    const { app } = plugin;
    this.app = app;
    this.editors = new Editors(app);
    const { progress } = this;
    this.vault = new ObsidianVault(app, {
      onChanged: (path, hasMoved) => this.noteChanged(hasMoved ? 'moved' : 'saved', path),
      progress,
    });
    this.project = openProject(app, this.vault, signal, { progress, onOutdated: () => void this.refresh() });
    this.settingsCopy = new SettingsCopy(plugin, this.vault);
  }

  get report(): Report | null {
    return this.overview?.report ?? null;
  }

  /** Whether a commit has arrived that the surfaces do not show yet. */
  get isBehindCode(): boolean {
    return this.auditedCodeVersion !== this.project.codeVersion;
  }

  onChange(owner: Component, listener: () => void): void {
    owner.register(this.changes.add(listener));
  }

  /** Takes a path in the vault. */
  noteChanged(kind: 'saved' | 'moved', path: string): void {
    this.project.apply({ kind, file: join(this.vault.root, path) });
  }

  findingAt(path: string | undefined): Finding | undefined {
    return this.overview?.findings.get(path ?? '');
  }

  /** Whether the latest audit that succeeded had this note. Null when none has succeeded. */
  wasAudited(path: string): boolean | null {
    return this.lastOverview?.findings.has(path) ?? null;
  }

  /** Audits again. All who ask while an audit is waiting its turn share that one. */
  refresh(): Promise<void> {
    return (this.waitingAudit ??= this.audit());
  }

  /** Audits again, and trusts nothing that was kept. */
  async refreshAll(): Promise<void> {
    await this.editors.save();
    this.project.forgetAll();
    await this.refresh();
  }

  /** Works on the notes as the user sees them, unsaved edits included. The panel shows `title` if that takes long. */
  async use<T>(work: (workspace: Workspace) => Promise<T>, title = 'Checking'): Promise<T> {
    await this.editors.save();
    await this.vault.lookAtHiddenNotes();
    this.project.apply({ kind: 'work-tree' });
    return this.project.use((workspace) => this.progress.during(title, () => work(workspace)), this.signal);
  }

  /** The broken references in an editor's text, which need not be saved. None where the note is not audited. */
  async findBroken(path: string, text: string): Promise<Diagnostic[]> {
    if (!this.findingAt(path)) return [];
    const file = join(this.vault.root, path);
    // What keeps a note from being checked is told by its banner.
    const report = await this.project.check(file, text).catch(() => null);
    return report?.broken.map((reference) => ({ ...reference, path })) ?? [];
  }

  /** For an operation that writes, a dry run. */
  ask<Schema extends z.ZodMiniObject, Data extends object>(
    operation: Operation<Schema, Data>,
    input: z.input<Schema>,
  ): Promise<Data & Partial<Written>> {
    return this.use((workspace) => performDry(operation, workspace, input));
  }

  write<Schema extends z.ZodMiniObject, Data extends object>(
    operation: Operation<Schema, Data>,
    input: z.input<Schema>,
  ): Promise<Data & Partial<Written> & Undoable> {
    return this.change('Writing', (workspace) => performWrite(operation, workspace, input));
  }

  /** Runs work that may write, and audits afterwards. */
  async change<T extends object>(
    title: string,
    work: (workspace: Workspace) => Promise<T>,
  ): Promise<T & Undoable> {
    try {
      return await this.use((workspace) => this.undoably(() => work(workspace)), title);
    } finally {
      void this.refresh();
    }
  }

  /** Adds the way to undo what `work` writes. */
  private async undoably<T extends object>(work: () => Promise<T>): Promise<T & Undoable> {
    const { vault } = this;
    const earlier = vault.latestWrite;
    const result = await work();
    const written = vault.latestWrite === earlier ? [] : vault.latestWrite;
    return { ...result, undo: written.length > 0 ? () => this.revert(written) : null };
  }

  private async revert(written: readonly WrittenChange[]): Promise<void> {
    const { vault } = this;
    this.signal.throwIfAborted();
    await this.editors.save();
    const work = (): Promise<void> => vault.exclusive(() => vault.revert(written));
    await this.progress.during('Undoing', work).finally(() => void this.refresh());
  }

  private async audit(): Promise<void> {
    let hasStarted = false;
    try {
      await this.vault.lookAtHiddenNotes();
      await this.project.use((workspace) => {
        hasStarted = true;
        this.waitingAudit = null;
        return this.progress.during('Auditing', () => this.takeAudit(workspace));
      }, this.signal);
    } catch (error) {
      if (!hasStarted) this.waitingAudit = null;
      [this.overview, this.failure] = [null, asGuardError(error)];
    }
    if (!this.signal.aborted) this.changes.call();
  }

  private async takeAudit(workspace: Workspace): Promise<void> {
    const hasNewSettings = JSON.stringify(workspace.settings) !== JSON.stringify(this.lastOverview?.settings);
    // "No backlog" would stand for the whole of the first audit that has notes to read.
    if (hasNewSettings && this.report?.checked === 0) {
      this.overview = null;
      this.changes.call();
    }
    this.auditStart.call(hasNewSettings);
    const { codeVersion } = this.project;
    // This may write a file. After the audit, that would outdate the results which are kept for the next start.
    if (workspace.settings !== this.lastOverview?.settings) await this.settingsCopy.compare();
    const overview = await takeOverview(workspace, this.lastOverview);
    this.project.watchRepos(overview.report.repos.map(({ path }) => path));
    // The next audit is then of all the notes, for which the cache has every answer. For one note it may not.
    if (!this.lastOverview && this.vault.observations?.hasReusedResults)
      this.project.apply({ kind: 'repos' });
    await workspace.pace('Drawing', 0, 0);
    [this.overview, this.lastOverview, this.failure] = [overview, overview, null];
    this.auditedCodeVersion = codeVersion;
  }
}
