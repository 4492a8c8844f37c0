import { debounce, ItemView, Scope, SearchComponent } from 'obsidian';
import type { ViewStateResult, WorkspaceLeaf } from 'obsidian';
import { plural, shortSha } from '../../shared/base/text';
import { countByState } from '../../shared/backlog/state/finding';
import type { State } from '../../shared/backlog/state/finding';
import { vaultAction } from '../actions/vault-actions';
import type { VaultActionId } from '../actions/vault-actions';
import type { Guard } from '../engine/guard';
import { drawIcon, drawIconButton, formatCount, PLUGIN_ICON } from '../ui/elements';
import { noticeFailure } from '../ui/notices';
import { ActivityView } from './activity';
import { Chart } from './chart';
import { FindingList } from './list';
import { drawMessage, messagesOf } from './messages';

export const PANEL_TYPE = 'freshness-guard';
const TITLE = 'Stale context warnings';
const TYPING_MS = 100;

function tallyOf({ overview, failure }: Guard): string {
  if (!overview) return failure ? '' : 'Checking…';
  const { urgentCount: count, report } = overview;
  if (report.checked === 0) return '';
  if (count === 0) return `Nothing urgent in ${plural(report.checked, 'note')}`;
  return `${formatCount(count)} of ${formatCount(report.checked)} urgent`;
}

function toolbarOf({ overview }: Guard): VaultActionId[] {
  const session = overview?.sessions.length
    ? (['checkpoint', 'end-session'] as const)
    : (['start-session'] as const);
  return ['new-item', ...session, 'copy-pack', 'triage', 'audit', 'settings'];
}

export class Panel extends ItemView {
  override navigation = false;
  private readonly folds = new Map<string, boolean>();
  private readonly drawn = new WeakMap<HTMLElement, string>();
  private readonly toolbarEl = this.contentEl.createDiv('nav-header').createDiv('nav-buttons-container');
  private readonly activity = new ActivityView(this.contentEl);
  private readonly scrollEl = this.contentEl.createDiv('fg-scroll');
  private readonly summaryEl = this.scrollEl.createDiv('fg-summary');
  private readonly headlineEl = this.summaryEl.createDiv('fg-headline');
  private readonly tallyEl = this.headlineEl.createDiv('fg-tally');
  private readonly overviewEl = this.summaryEl.createDiv();
  private readonly chart = new Chart(this.overviewEl, (state) => this.pick(state));
  private readonly search = new SearchComponent(this.overviewEl);
  private readonly messagesEl = this.scrollEl.createDiv();
  private readonly list: FindingList;
  private readonly reposEl: HTMLElement;
  private picked: State | null = null;

  constructor(
    leaf: WorkspaceLeaf,
    private readonly guard: Guard,
  ) {
    super(leaf);
    // Obsidian's keymap would take these keys before the list sees them.
    this.scope = new Scope(this.app.scope);
    this.scope.register(null, 'Enter', (event) => this.list.keys.onEnter(event));
    this.list = new FindingList(this.scrollEl, guard, this.folds);
    this.reposEl = this.scrollEl.createDiv('fg-repos');
  }

  getViewType(): string {
    return PANEL_TYPE;
  }

  getDisplayText(): string {
    return TITLE;
  }

  override getIcon(): string {
    return PLUGIN_ICON;
  }

  override getState(): Record<string, unknown> {
    return { folds: Object.fromEntries(this.folds) };
  }

  override async setState(state: { folds?: object } | null, result: ViewStateResult): Promise<void> {
    for (const [key, isFolded] of Object.entries(state?.folds ?? {})) this.folds.set(key, isFolded === true);
    this.update();
    await super.setState(state, result);
  }

  override onload(): void {
    const { workspace } = this.app;
    this.contentEl.addClass('fg-panel');
    this.headlineEl.createDiv({
      cls: 'fg-heading',
      text: TITLE,
      prepend: true,
      attr: { role: 'heading', 'aria-level': 2 },
    });
    const updateSoon = debounce(() => this.update(), TYPING_MS, true);
    this.register(() => updateSoon.cancel());
    this.search.setPlaceholder('Filter by title, file or cause…').onChange(() => updateSoon());
    this.registerDomEvent(this.search.inputEl, 'keydown', (event) => {
      if (event.key !== 'ArrowDown') return;
      event.preventDefault();
      this.list.keys.focusFirst();
    });
    this.guard.onChange(this, () => this.update());
    this.register(this.guard.progress.changes.add(() => this.showActivity()));
    this.register(this.guard.auditStart.add((hasNewSettings) => this.showAuditing(hasNewSettings)));
    this.guard.onChange(this, () => this.toolbarEl.removeClass('is-auditing'));
    this.registerEvent(workspace.on('file-open', (file) => this.list.markActive(file?.path)));
    this.list.markActive(workspace.getActiveFile()?.path);
    this.update();
  }

  focusList(): void {
    this.list.keys.focusCurrent();
  }

  private showActivity(): void {
    this.activity.show(this.guard.progress.activity, !!this.guard.report?.checked);
  }

  /** A message may be about settings that have just changed. */
  private showAuditing(hasNewSettings: boolean): void {
    this.toolbarEl.toggleClass('is-auditing', this.guard.report !== null);
    if (hasNewSettings) this.redraw(this.messagesEl, [], drawMessage);
  }

  private pick(state: State): void {
    this.picked = this.picked === state ? null : state;
    this.update();
  }

  private update(): void {
    const { report } = this.guard;
    this.tallyEl.setText(tallyOf(this.guard));
    this.showActivity();
    this.overviewEl.toggle(!!report?.checked);
    if (report) this.chart.show(countByState(report), this.picked);
    const filter = { query: this.search.getValue(), state: this.picked };
    void noticeFailure(this.guard.signal, () => this.list.show(filter));
    this.redraw(
      this.toolbarEl,
      toolbarOf(this.guard).map((id) => vaultAction(this.guard, id)),
      drawIconButton,
    );
    this.redraw(this.messagesEl, messagesOf(this.guard), drawMessage);
    this.redraw(this.reposEl, report?.repos ?? [], (parent, { name, branch, head }) => {
      const line = parent.createDiv('fg-repo');
      drawIcon(line, 'git-branch');
      line.appendText([name, branch, head && shortSha(head)].filter(Boolean).join(' · '));
    });
  }

  /** Only when the content differs, so that a refresh takes no button from under the pointer or the focus. */
  private redraw<T>(
    parent: HTMLElement,
    items: readonly T[],
    draw: (parent: HTMLElement, item: T) => void,
  ): void {
    const content = JSON.stringify(items);
    if (this.drawn.get(parent) === content) return;
    this.drawn.set(parent, content);
    parent.empty();
    for (const item of items) draw(parent, item);
  }
}
