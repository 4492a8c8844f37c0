import { Component } from 'obsidian';
import type { MarkdownView } from 'obsidian';
import { oneLine } from '../shared/base/text';
import type { Finding } from '../shared/rules/finding';
import { causesOf } from '../shared/rules/wording';
import type { NoteActions } from './actions/note-actions';
import { markdownViews } from './engine/editors';
import type { Guard } from './engine/guard';
import { drawButton, drawIcon, drawText, STATE_ICONS } from './ui/elements';
import { noteHeadline, remedyOf } from './ui/wording';

const MOST_CAUSES = 3;

/** One banner for each open note that is not fresh. It stands under the tab's header, so every mode shows it. */
export class Banners extends Component {
  private shown = new Map<MarkdownView, { readonly element: HTMLElement; readonly content: string }>();

  constructor(
    private readonly guard: Guard,
    private readonly actions: NoteActions,
  ) {
    super();
  }

  override onload(): void {
    const { workspace } = this.guard.app;
    this.guard.onChange(this, () => this.update());
    this.registerEvent(workspace.on('file-open', () => this.update()));
    this.registerEvent(workspace.on('layout-change', () => this.update()));
  }

  override onunload(): void {
    for (const { element } of this.shown.values()) element.remove();
  }

  private update(): void {
    const before = this.shown;
    this.shown = new Map();
    for (const view of markdownViews(this.guard.app)) {
      const finding = this.guard.findingAt(view.file?.path);
      if (!finding || finding.state === 'fresh') continue;
      const content = JSON.stringify(finding);
      const kept = before.get(view);
      if (kept?.content === content) before.delete(view);
      this.shown.set(view, kept?.content === content ? kept : { element: this.draw(view, finding), content });
    }
    for (const { element } of before.values()) element.remove();
  }

  private draw(view: MarkdownView, finding: Finding): HTMLElement {
    const banner = createDiv({ cls: 'fg-banner', attr: { role: 'status', 'data-state': finding.state } });
    const text = banner.createDiv('fg-banner-text');
    drawIcon(text, STATE_ICONS[finding.state]);
    text.createDiv({ cls: 'fg-banner-title', text: noteHeadline(finding) });
    for (const line of [...causesOf(finding).slice(0, MOST_CAUSES), ...remedyOf(finding)]) {
      drawText(text.createDiv('fg-banner-cause'), oneLine(line, 300));
    }
    const buttons = banner.createDiv('fg-banner-actions');
    for (const action of this.actions.offeredFor(finding)) drawButton(buttons, action);
    view.contentEl.before(banner);
    return banner;
  }
}
