import type { App, Component } from 'obsidian';
import type * as z from 'zod/mini';
import { asGuardError } from '../../shared/base/errors';
import type { GuardError } from '../../shared/base/errors';
import { STATES } from '../../shared/rules/finding';
import type { Finding, Report } from '../../shared/rules/finding';
import type { Workspace } from '../../shared/audit/workspace';
import { readSessions } from '../../shared/notes/session';
import type { Session } from '../../shared/notes/session';
import { operations } from '../../shared/commands';
import { perform } from '../../shared/commands/operation';
import type { Operation, Written } from '../../shared/commands/operation';
import { Editors } from './editors';
import { LiveWorkspace } from './live-workspace';
import { yieldingPace } from './pace';

/** Runs the core's operations, and holds the latest report for every surface to draw. */
export class Guard {
  /** Null before the first audit, and after one that failed: an old report could call a note fresh. */
  report: Report | null = null;
  failure: GuardError | null = null;
  /** The open ones, newest first. */
  sessions: readonly Session[] = [];
  /** What the first audit is doing. */
  progress = 'Starting';
  readonly workspace: LiveWorkspace;
  readonly editors: Editors;
  private readonly listeners = new Set<() => void>();
  private waitingAudit: Promise<void> | null = null;

  constructor(
    readonly app: App,
    readonly signal: AbortSignal,
  ) {
    this.editors = new Editors(app);
    const pace = yieldingPace(signal, (stage) => this.showProgress(stage));
    this.workspace = new LiveWorkspace(app, signal, pace, () => void this.refresh());
  }

  onChange(owner: Component, listener: () => void): void {
    this.listeners.add(listener);
    owner.register(() => this.listeners.delete(listener));
  }

  findingAt(path: string | undefined): Finding | undefined {
    for (const state of STATES) {
      const finding = this.report?.[state].find((one) => one.path === path);
      if (finding) return finding;
    }
    return undefined;
  }

  /** Audits again. All who ask while an audit is waiting its turn share that one. */
  refresh(): Promise<void> {
    return (this.waitingAudit ??= this.audit());
  }

  /** Works on the notes as the user sees them, unsaved edits included. */
  async use<T>(work: (workspace: Workspace) => Promise<T>): Promise<T> {
    await this.editors.save();
    return this.workspace.use(work);
  }

  /** For an operation that writes, a dry run. */
  ask<Schema extends z.ZodMiniObject, Data extends object>(
    operation: Operation<Schema, Data>,
    input: z.input<Schema>,
  ): Promise<Data & Partial<Written>> {
    return this.use((workspace) => perform(operation, workspace, input, { now: new Date() }));
  }

  write<Schema extends z.ZodMiniObject, Data extends object>(
    operation: Operation<Schema, Data>,
    input: z.input<Schema>,
  ): Promise<Data & Partial<Written>> {
    return this.change((workspace) =>
      perform(operation, workspace, input, { now: new Date(), allowWrite: true }),
    );
  }

  async change<T>(work: (workspace: Workspace) => Promise<T>): Promise<T> {
    try {
      return await this.use(work);
    } finally {
      void this.refresh();
    }
  }

  private async audit(): Promise<void> {
    let hasStarted = false;
    try {
      await this.workspace.use(async (workspace) => {
        hasStarted = true;
        this.waitingAudit = null;
        const report = await perform(operations.freshnessAudit, workspace, {}, { now: new Date() });
        this.sessions = (await readSessions(workspace.vault, workspace.notes)).filter(({ isOpen }) => isOpen);
        this.workspace.watchRepos(report.repos.map(({ path }) => path));
        await workspace.pace('Drawing', 0, 0);
        [this.report, this.failure] = [report, null];
      });
    } catch (error) {
      if (!hasStarted) this.waitingAudit = null;
      [this.report, this.failure] = [null, asGuardError(error)];
    }
    this.notify();
  }

  private showProgress(stage: string): void {
    if (this.report || stage === this.progress) return;
    this.progress = stage;
    this.notify();
  }

  private notify(): void {
    if (!this.signal.aborted) for (const listener of this.listeners) listener();
  }
}
