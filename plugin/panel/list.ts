import { getOrAdd } from '../../shared/base/collections';
import type { Report } from '../../shared/rules/finding';
import type { Action } from '../ui/elements';
import { arrange, GroupView } from './group';
import { groupsOf } from './groups';
import type { Filter, Group } from './groups';
import type { RowActions } from './row';
import { TreeKeys } from './tree-keys';

export interface ListHost {
  readonly actions: RowActions;
  /** By group: what can be done to all its notes at once. */
  readonly bulkActions: Readonly<Record<string, Action>>;
  /** The groups that the user folded or unfolded. */
  readonly folds: Map<string, boolean>;
  readonly onFold: () => void;
}

/** The findings as a tree of groups and rows. */
export class FindingList {
  readonly keys: TreeKeys;
  private readonly treeEl: HTMLElement;
  private readonly noMatchEl: HTMLElement;
  private readonly views = new Map<string, GroupView>();
  private groups: readonly Group[] = [];
  /** A filter opens every group; folding one then holds for that filter alone. */
  private filterFolds: Map<string, boolean> | null = null;
  private activePath: string | undefined;

  constructor(
    parent: HTMLElement,
    private readonly host: ListHost,
  ) {
    this.treeEl = parent.createDiv({ attr: { role: 'tree' } });
    this.noMatchEl = parent.createDiv({ cls: 'fg-no-match', text: 'No note matches the filter.' });
    this.keys = new TreeKeys(this.treeEl);
  }

  show(report: Report | null, filter: Filter): void {
    const isFiltered = filter.state !== null || filter.query.trim() !== '';
    this.filterFolds = isFiltered ? (this.filterFolds ?? new Map<string, boolean>()) : null;
    this.groups = report ? groupsOf(report, filter) : [];
    this.noMatchEl.toggle(isFiltered && !!report?.checked && this.groups.length === 0);
    this.draw();
  }

  markActive(path: string | undefined): void {
    this.activePath = path;
    this.draw();
  }

  private draw(): void {
    this.keys.around(() =>
      arrange(
        this.treeEl,
        this.groups.map((group) => this.drawGroup(group)),
      ),
    );
  }

  private drawGroup(group: Group): HTMLElement {
    const { actions, bulkActions, folds } = this.host;
    const onFold = (isFolded: boolean): void => {
      (this.filterFolds ?? folds).set(group.key, isFolded);
      this.host.onFold();
      this.draw();
    };
    const view = getOrAdd(
      this.views,
      group.key,
      () => new GroupView(group, bulkActions[group.key], { actions, onFold, redraw: () => this.draw() }),
    );
    const isFolded = (this.filterFolds ?? folds).get(group.key) ?? (!this.filterFolds && group.startsFolded);
    view.show(group.findings, isFolded, this.activePath);
    return view.element;
  }
}
