import { Component, debounce } from 'obsidian';
import type { TAbstractFile, TFile } from 'obsidian';
import { parseNote } from '../../shared/document/notes/note';
import { OPEN_STATUSES } from '../../shared/document/notes/status-words';
import { matchWord } from '../../shared/document/notes/vocabulary';
import { markdownViews } from '../engine/editors';
import type { Guard } from '../engine/guard';
import { Queue } from '../../shared/base/queue';
import { noticeFailure } from '../ui/notices';
import { challenge } from './challenge';
import type { StatusChange } from './challenge';
import { earlierStatus } from './earlier-status';
import type { SavedStatus } from './earlier-status';

/** How long the keys must rest before a dialog may take the focus from the editor. */
const PAUSE_MS = 1000;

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
  /** For each note that has been open, the statuses that its file has had since, oldest first. */
  private readonly saved = new WeakMap<TAbstractFile, readonly SavedStatus[]>();
  /** The changes that have not been put to the gate yet, or whose dialog is open. */
  private readonly pending = new Map<TFile, StatusChange>();
  private readonly queue = new Queue();
  /** Set while someone types. It resolves when they pause. */
  private typing: { readonly paused: Promise<void>; readonly end: () => void } | null = null;

  constructor(private readonly guard: Guard) {
    super();
  }

  override onload(): void {
    const { workspace, vault } = this.guard.app;
    const pauseSoon = debounce((file: TFile, text: string) => this.paused(file, text), PAUSE_MS, true);
    this.register(() => pauseSoon.cancel());
    this.registerEvent(
      workspace.on('quick-preview', (file, text) => {
        this.startTyping();
        pauseSoon(file, text);
      }),
    );
    this.registerEvent(vault.on('modify', (file) => this.modified(file)));
    this.registerEvent(workspace.on('file-open', (file) => file && this.opened(file)));
    for (const { file } of markdownViews(this.guard.app)) if (file) this.opened(file);
  }

  /** Whether a dialog about this note is open, or is about to be. */
  isAsking(path: string): boolean {
    return [...this.pending.keys()].some((file) => file.path === path);
  }

  private startTyping(): void {
    if (this.typing) return;
    let end = (): void => undefined;
    const paused = new Promise<void>((resolve) => (end = resolve));
    this.typing = { paused, end };
  }

  private paused(file: TFile, text: string): void {
    const { typing } = this;
    this.typing = null;
    void this.observe(file, text).then(typing?.end);
  }

  /** Whatever status a note has when the user comes back to it was meant. */
  private opened(file: TFile): void {
    const saved = this.saved.get(file)?.slice(-1) ?? [];
    this.saved.set(
      file,
      saved.map(({ status }) => ({ status, isTyped: false })),
    );
    void this.observe(file, null);
  }

  /** An editor reloads only after this event, so what it holds now is the user's. */
  private modified(changed: TAbstractFile): void {
    const { app } = this.guard;
    const file = app.vault.getFileByPath(changed.path);
    if (!file || !this.saved.has(file)) return;
    const view = markdownViews(app).find((one) => one.file === file);
    void this.observe(file, view?.getViewData() ?? null);
  }

  private observe(file: TFile, editorText: string | null): Promise<void> {
    return this.queue.run(async () => {
      if (file.extension !== 'md') return;
      const text = await this.guard.vault.read(file.path).catch(() => null);
      const before = this.saved.get(file) ?? [];
      const latest = before.at(-1)?.status;
      const onDisk = text === null ? undefined : statusIn(file.path, text);
      const inEditor = editorText === null ? undefined : statusIn(file.path, editorText);
      if (onDisk !== undefined && onDisk !== latest)
        this.saved.set(file, [
          ...before,
          { status: onDisk, isTyped: onDisk === inEditor && before.length > 0 },
        ]);
      if (!inEditor || latest === undefined || inEditor === latest) return;
      const earlier = earlierStatus(before, (status) => this.isKnown(status, file));
      if (earlier !== inEditor) this.noteChange({ file, status: inEditor, earlier });
    });
  }

  /** Whether a status is one of the usual words, or another note has it. */
  private isKnown(status: string, file: TFile): boolean {
    const others = [...(this.guard.overview?.findings.values() ?? [])];
    return (
      matchWord(status, OPEN_STATUSES) !== null ||
      others.some((other) => other.status === status && other.path !== file.path)
    );
  }

  private noteChange(change: StatusChange): void {
    const waiting = this.pending.get(change.file);
    if (waiting?.status === change.status) return;
    this.pending.set(change.file, change);
    if (waiting) return;
    void noticeFailure(this.guard.signal, () =>
      this.ask(change.file).finally(() => this.pending.delete(change.file)),
    );
  }

  /** Asks about the note's latest change in a pause of the typing, and again if typing cut that short. */
  private async ask(file: TFile): Promise<void> {
    for (;;) {
      await this.typing?.paused;
      const change = this.pending.get(file);
      if (!change) return;
      const outcome = await challenge(this.guard, change, () => this.typing !== null);
      if (outcome === 'interrupted') await sleep(PAUSE_MS);
      else if (this.pending.get(file) === change) return;
    }
  }
}
