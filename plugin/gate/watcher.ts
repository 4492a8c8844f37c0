import { Component, debounce } from 'obsidian';
import type { TAbstractFile, TFile } from 'obsidian';
import { parseNote } from '../../shared/notes/note';
import { markdownViews } from '../engine/editors';
import type { Guard } from '../engine/guard';
import { Queue } from '../engine/queue';
import { noticeFailure } from '../ui/notices';
import { challenge } from './challenge';
import { earlierStatus } from './earlier-status';

const TYPING_MS = 600;

/** Undefined while the frontmatter cannot be read. */
function statusIn(path: string, text: string): string | null | undefined {
  const { damage, fields } = parseNote(path, text, { done: [], dropped: [] });
  return damage ? undefined : fields.status;
}

/**
 * Tells the user's changes of status from those that arrive from disk or sync. No event says which is
 * which, but the order does: the user's stands in the editor before it is in the file, the others after.
 */
export class StatusWatcher extends Component {
  /** For each note that has been open, the statuses that its file has had, oldest first. */
  private readonly saved = new WeakMap<TAbstractFile, (string | null)[]>();
  private readonly challenged = new Set<TFile>();
  private readonly queue = new Queue();

  constructor(private readonly guard: Guard) {
    super();
  }

  override onload(): void {
    const { workspace, vault } = this.guard.app;
    const typed = debounce((file: TFile, text: string) => this.observe(file, text), TYPING_MS, true);
    this.register(() => typed.cancel());
    this.registerEvent(workspace.on('quick-preview', typed));
    this.registerEvent(vault.on('modify', (file) => this.modified(file)));
    this.registerEvent(workspace.on('file-open', (file) => file && this.observe(file, null)));
    for (const { file } of markdownViews(this.guard.app)) if (file) this.observe(file, null);
  }

  /** An editor reloads only after this event, so what it holds now is the user's. */
  private modified(changed: TAbstractFile): void {
    const { app } = this.guard;
    const file = app.vault.getFileByPath(changed.path);
    if (!file || !this.saved.has(file)) return;
    const view = markdownViews(app).find((one) => one.file === file);
    this.observe(file, view?.getViewData() ?? null);
  }

  private observe(file: TFile, inEditor: string | null): void {
    if (file.extension !== 'md') return;
    void this.queue.run(async () => {
      const before = this.saved.get(file) ?? [];
      const text = await this.guard.workspace.vault.read(file.path).catch(() => null);
      const onDisk = text === null ? undefined : statusIn(file.path, text);
      this.saved.set(file, onDisk === undefined || onDisk === before.at(-1) ? before : [...before, onDisk]);
      const status = inEditor === null ? null : statusIn(file.path, inEditor);
      if (status && before.length > 0 && status !== before.at(-1)) void this.ask(file, status, before);
    });
  }

  private async ask(file: TFile, status: string, before: readonly (string | null)[]): Promise<void> {
    const earlier = earlierStatus(before, status);
    if (earlier === status || this.challenged.has(file)) return;
    this.challenged.add(file);
    await noticeFailure(this.guard.signal, () => challenge(this.guard, file, status, earlier));
    this.challenged.delete(file);
  }
}
