import { MarkdownView } from 'obsidian';
import type { App, Component, TAbstractFile } from 'obsidian';

/** A tab in the background may be deferred: it then has no view, and nothing unsaved. */
export function markdownViews(app: App): MarkdownView[] {
  return app.workspace
    .getLeavesOfType('markdown')
    .map(({ view }) => view)
    .filter((view) => view instanceof MarkdownView);
}

/** Obsidian saves two seconds after a keystroke. A plan made from the file before that would miss the edit. */
export class Editors {
  private readonly unsaved = new Set<TAbstractFile>();

  constructor(private readonly app: App) {}

  watch(owner: Component): void {
    owner.registerEvent(this.app.workspace.on('quick-preview', (file) => this.unsaved.add(file)));
    owner.registerEvent(this.app.vault.on('delete', (file) => this.unsaved.delete(file)));
  }

  /** Only those that were edited: saving rewrites a file's line ends. */
  async save(): Promise<void> {
    const views = markdownViews(this.app).filter(({ file }) => file && this.unsaved.has(file));
    this.unsaved.clear();
    for (const view of views) await view.save();
  }
}
