import { Component } from 'obsidian';
import type { MarkdownView } from 'obsidian';
import { oneLine } from '../shared/base/text';
import type { Finding, Report, State } from '../shared/backlog/state/finding';
import { compareImpact, impactOfBroken } from '../shared/backlog/state/impact';
import { causesOf } from '../shared/backlog/state/wording';
import type { NoteActions } from './actions/note-actions';
import { vaultAction } from './actions/vault-actions';
import { markdownViews } from './engine/editors';
import type { Guard } from './engine/guard';
import { nextTask } from './engine/next-task';
import { newlyBroken } from './engine/urgency';
import { drawButton, drawIcon, drawText, STATE_ICONS } from './ui/elements';
import type { Action } from './ui/elements';
import { describeFailure, remedyOf } from './ui/remedies';
import {
  coverageLine,
  fullCoverageLine,
  idOf,
  leadsWithLines,
  noteHeadline,
  shortChange,
} from './ui/wording';

const MOST_CAUSES = 3;

interface Cause {
  readonly text: string;
  /** The line of the note that it is about, counted from 1. */
  readonly line?: number;
}

interface Banner {
  readonly path: string;
  readonly state: State;
  readonly title: string;
  readonly id: string | null;
  readonly causes: readonly Cause[];
  readonly actions: readonly Action[];
}

/** The marked lines where they are the worst, as nothing else can be settled before them. Else the causes and the remedy. */
function causesFor(finding: Finding, report: Report): Cause[] {
  if (leadsWithLines(finding)) {
    const broken = newlyBroken(finding).sort((a, b) => compareImpact(impactOfBroken(a), impactOfBroken(b)));
    const shown = broken.length > MOST_CAUSES ? broken.slice(0, MOST_CAUSES - 1) : broken;
    const doubts = new Set(newlyBroken(finding, 'likely'));
    const lines = shown.map((reference) => ({
      line: reference.line,
      text: shortChange(reference) + (doubts.has(reference) ? ' (it may be meant)' : ''),
    }));
    const left = broken.length - shown.length;
    return left > 0 ? [...lines, { text: `And ${left} more, which are marked` }] : lines;
  }
  const remedy = remedyOf(finding, report);
  return [...causesOf(finding).slice(0, MOST_CAUSES), ...(remedy ? [remedy] : [])].map((text) => ({ text }));
}

/** Obsidian shows no line numbers by default, so a number is a link to its line. */
function drawCause(parent: HTMLElement, view: MarkdownView, { text, line }: Cause): void {
  const cause = parent.createDiv('fg-banner-cause');
  if (line !== undefined) {
    cause.createEl('a', { text: `Line ${line}`, href: '#' }).addEventListener('click', (event) => {
      event.preventDefault();
      view.setEphemeralState({ line: line - 1 });
      if (view.getMode() === 'source') view.editor.focus();
    });
    cause.appendText(': ');
  }
  drawText(cause, oneLine(text, 300));
}

function drawBanner(view: MarkdownView, { state, title, id, causes, actions }: Banner): HTMLElement {
  const banner = createDiv({ cls: 'fg-banner', attr: { role: 'status', 'data-state': state } });
  const text = banner.createDiv('fg-banner-text');
  drawIcon(text, STATE_ICONS[state]);
  const heading = text.createDiv({ cls: 'fg-banner-title', text: title });
  if (id !== null) heading.createSpan({ cls: 'fg-id', text: id });
  for (const cause of causes) drawCause(text, view, cause);
  const buttons = banner.createDiv('fg-banner-actions');
  for (const action of actions) drawButton(buttons, action);
  view.contentEl.before(banner);
  return banner;
}

/** One banner for each open note that is not fresh, or has been reviewed. It stands under the tab's header, so every mode shows it. */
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
    this.registerEvent(workspace.on('file-open', () => void this.updateSoon()));
    this.registerEvent(workspace.on('layout-change', () => void this.updateSoon()));
  }

  override onunload(): void {
    for (const { element } of this.shown.values()) element.remove();
  }

  /** Opening a long note is work enough for one task. */
  private async updateSoon(): Promise<void> {
    await nextTask();
    if (!this.guard.signal.aborted) this.update();
  }

  private update(): void {
    const before = this.shown;
    this.shown = new Map();
    for (const view of markdownViews(this.guard.app)) {
      const banner = view.file && this.bannerFor(view.file.path);
      if (!banner) continue;
      const content = JSON.stringify(banner);
      const kept = before.get(view);
      if (kept?.content === content) before.delete(view);
      this.shown.set(view, kept?.content === content ? kept : { element: drawBanner(view, banner), content });
    }
    for (const { element } of before.values()) element.remove();
  }

  private bannerFor(path: string): Banner | null {
    const { guard } = this;
    // Without settings that can be read, any note may be one that is audited.
    if (guard.failure && guard.wasAudited(path) !== false) {
      const causes = describeFailure(guard.failure)
        .split('\n')
        .map((text) => ({ text }));
      const actions = [vaultAction(guard, guard.failure.type === 'SettingsError' ? 'settings' : 'audit')];
      return { path, state: 'unknown', title: 'Not checked', id: null, causes, actions };
    }
    const finding = guard.findingAt(path);
    if (!finding || !guard.overview) return null;
    const { report, coverages } = guard.overview;
    const coverage = coverages.get(path);
    if (finding.state === 'fresh') {
      const actions = [this.actions.showEvidence(path)];
      return coverage
        ? { path, state: 'fresh', title: fullCoverageLine(coverage), id: null, causes: [], actions }
        : null;
    }
    return {
      path,
      state: finding.state,
      title: noteHeadline(finding),
      id: idOf(finding),
      causes: [...causesFor(finding, report), ...(coverage ? [{ text: coverageLine(coverage) }] : [])],
      actions: this.actions.offeredFor(finding),
    };
  }
}
