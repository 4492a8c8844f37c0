import { Component, debounce } from 'obsidian';
import { forgetPinnedFacts } from '../../shared/backlog/audit/facts';
import type { Guard } from './guard';

const SETTLE_MS = 200;
const POLL_MS = 750;
/** A table of the cache is stored whole, which is too much to do after each edit. */
const SAVE_MS = 30_000;
/** Notes grow old while nothing changes. */
const CLOCK_MS = 10 * 60_000;

/** Tells the guard what has changed, and has it audit again. */
export class Refresher extends Component {
  private readonly auditSoon = debounce(() => void this.guard.refresh(), SETTLE_MS, false);

  private readonly saveSoon = debounce(() => void this.saveCache(), SAVE_MS, false);

  constructor(private readonly guard: Guard) {
    super();
  }

  override onload(): void {
    const { app, editors } = this.guard;
    editors.watch(this);
    this.registerEvent(app.vault.on('modify', ({ path }) => this.edited(path)));
    this.registerEvent(app.vault.on('create', ({ path }) => this.moved(path)));
    this.registerEvent(app.vault.on('delete', ({ path }) => this.moved(path)));
    this.registerEvent(app.vault.on('rename', ({ path }, oldPath) => this.moved(path, oldPath)));
    this.registerDomEvent(window, 'focus', () => this.focused());
    this.registerEvent(
      app.workspace.on('window-open', (_, win) => this.registerDomEvent(win, 'focus', () => this.focused())),
    );
    this.registerInterval(window.setInterval(() => this.poll(), POLL_MS));
    this.registerInterval(window.setInterval(() => this.lookAtRepos(), CLOCK_MS));
    this.register(() => this.auditSoon.cancel());
    this.register(() => this.saveSoon.cancel());
    this.guard.onChange(this, () => this.saveSoon());
    void this.guard.refresh().then(() => this.saveCache());
  }

  /** Work that is running goes on with the state that it began with, so a change can wait for its end. */
  private poll(): void {
    if (!this.guard.progress.activity) this.guard.project.poll();
  }

  /** If this fails, so does the audit, which says why. */
  private async saveCache(): Promise<void> {
    if (!this.guard.signal.aborted) await this.guard.project.saveCache().catch(() => undefined);
  }

  private edited(path: string): void {
    this.guard.noteChanged('saved', path);
    this.auditSoon();
  }

  private moved(...paths: string[]): void {
    for (const path of paths) this.guard.noteChanged('moved', path);
    this.auditSoon();
  }

  /** Uncommitted edits of a source move no HEAD. What a warning asked for may also have been done meanwhile. */
  private focused(): void {
    if (this.guard.report?.warnings.length !== 0) return this.lookAtRepos();
    const { project, signal } = this.guard;
    project.apply({ kind: 'work-tree' });
    // If this fails, so does the audit, which says why.
    project.use((workspace) => Promise.resolve(forgetPinnedFacts(workspace)), signal).catch(() => undefined);
    this.auditSoon();
  }

  /**
   * A git that is missing is not tried again unasked: on a Mac
   * each try opens Apple's offer to install it, and closing that gives Obsidian the focus again.
   */
  private lookAtRepos(): void {
    const isGitMissing = this.guard.report?.warnings.some(({ cause }) => cause === 'git_missing');
    if (!isGitMissing) this.guard.project.apply({ kind: 'repos' });
    this.auditSoon();
  }
}
