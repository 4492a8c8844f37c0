import { getOrAdd } from '../../shared/base/collections';
import type { Finding } from '../../shared/backlog/state/finding';
import { acknowledge } from '../actions/acknowledge';
import { action } from '../actions/action';
import { NoteActions } from '../actions/note-actions';
import { isAvailable, vaultAction } from '../actions/vault-actions';
import type { Guard } from '../engine/guard';
import { yieldingPace } from '../engine/pace';
import { DEBT_GROUPS } from '../engine/urgency';
import { drawButton, formatCount } from '../ui/elements';
import { entriesOf } from './entries';
import { applyFilter, isFiltering } from './filter';
import type { Filter } from './filter';
import { arrange, GroupView } from './group';
import { groupsOf, HEADINGS } from './groups';
import type { Group } from './groups';
import { RowContents } from './row-contents';
import { TreeKeys } from './tree-keys';

function isDebt({ key }: Group): boolean {
  return DEBT_GROUPS.some((debt) => debt === key);
}

/** The findings as a tree of groups and rows: first what can be acted on, then the old debt, folded. */
export class FindingList {
  readonly keys: TreeKeys;
  private readonly treeEl: HTMLElement;
  private readonly noMatchEl: HTMLElement;
  private readonly debtEl = createDiv({
    cls: 'fg-item fg-debt',
    attr: { role: 'treeitem', tabindex: -1, 'aria-level': 1 },
  });
  private readonly debtTitleEl = this.debtEl.createSpan('fg-group-title');
  private readonly contents: RowContents;
  private readonly views = new Map<string, GroupView>();
  private groups: readonly Group[] = [];
  /** A filter opens every group; folding one then holds for that filter alone. */
  private filterFolds: Map<string, boolean> | null = null;
  private activePath: string | undefined;
  /** Counts the calls of `show`, so that a slow filter does not draw over a later one. */
  private showCount = 0;

  constructor(
    parent: HTMLElement,
    private readonly guard: Guard,
    /** The groups that the user folded or unfolded. */
    private readonly folds: Map<string, boolean>,
  ) {
    this.contents = new RowContents(guard, new NoteActions(guard), () => this.draw());
    this.treeEl = parent.createDiv({ attr: { role: 'tree' } });
    this.noMatchEl = parent.createDiv({ cls: 'fg-no-match', text: 'No note matches the filter.' });
    this.keys = new TreeKeys(this.treeEl);
    const acknowledgeDebt = action(guard, 'Acknowledge', 'bell-off', () => acknowledge(guard, this.debt()));
    drawButton(this.debtEl, acknowledgeDebt).tabIndex = -1;
  }

  async show(filter: Filter): Promise<void> {
    const { overview, signal } = this.guard;
    const turn = ++this.showCount;
    const isFiltered = isFiltering(filter);
    const all = overview ? groupsOf(overview) : [];
    const groups = isFiltered ? await applyFilter(all, filter, yieldingPace(signal)) : all;
    if (turn !== this.showCount) return;
    this.groups = groups;
    this.filterFolds = isFiltered ? (this.filterFolds ?? new Map<string, boolean>()) : null;
    this.noMatchEl.toggle(isFiltered && !!overview?.report.checked && this.groups.length === 0);
    this.draw();
  }

  markActive(path: string | undefined): void {
    this.activePath = path;
    for (const view of this.views.values()) view.markActive(path);
  }

  /** The old debt that passes the filter. */
  private debt(): Finding[] {
    return this.groups.filter(isDebt).flatMap(({ findings }) => findings);
  }

  private draw(): void {
    const debts = this.groups.filter(isDebt);
    const [firstDebt] = debts;
    const debtCount = debts.reduce((sum, { findings }) => sum + findings.length, 0);
    this.debtTitleEl.setText(`Old debt · ${formatCount(debtCount)}`);
    this.keys.around(() => {
      const elements = this.groups.flatMap((group) => [
        ...(group === firstDebt ? [this.debtEl] : []),
        this.drawGroup(group),
      ]);
      arrange(this.treeEl, elements);
    });
  }

  private drawGroup(group: Group): HTMLElement {
    const { key } = group;
    const onFold = (isFolded: boolean): void => {
      (this.filterFolds ?? this.folds).set(key, isFolded);
      void this.guard.app.workspace.requestSaveLayout();
      this.draw();
    };
    const heading = HEADINGS[key];
    const view = getOrAdd(
      this.views,
      key,
      () => new GroupView(key, heading, { onFold, redraw: () => this.draw() }),
    );
    const isFolded = (this.filterFolds ?? this.folds).get(key) ?? (!this.filterFolds && heading.startsFolded);
    const { action: id } = heading;
    const forAll = id && isAvailable(this.guard, id) ? vaultAction(this.guard, id) : null;
    view.show({ ...entriesOf(group, this.contents), action: forAll }, isFolded);
    view.markActive(this.activePath);
    return view.element;
  }
}
