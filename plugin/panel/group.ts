import type { Finding } from '../../shared/rules/finding';
import { drawIcon, drawIconButton, formatCount } from '../ui/elements';
import type { Action } from '../ui/elements';
import type { Group } from './groups';
import { Row } from './row';
import type { RowActions } from './row';

const FIRST_ROWS = 15;
const MORE_ROWS = 50;

/** Puts elements in order, leaving alone those that are in place: moving one would drop its focus. */
export function arrange(parent: HTMLElement, wanted: readonly HTMLElement[]): void {
  const kept = new Set<Element>(wanted);
  for (const child of [...parent.children]) if (!kept.has(child)) child.remove();
  wanted.forEach((element, index) => {
    if (parent.children[index] !== element) parent.insertBefore(element, parent.children[index] ?? null);
  });
}

export interface GroupHost {
  readonly actions: RowActions;
  readonly onFold: (isFolded: boolean) => void;
  readonly redraw: () => void;
}

/** A heading and its rows. It draws none while folded, and otherwise a page at a time. */
export class GroupView {
  readonly element: HTMLElement;
  private readonly headerEl: HTMLElement;
  private readonly countEl: HTMLElement;
  private readonly rowsEl: HTMLElement;
  private readonly moreEl = createDiv({
    cls: 'fg-item fg-show-more',
    attr: { role: 'treeitem', tabindex: -1 },
  });
  private rows = new Map<string, Row>();
  private limit = FIRST_ROWS;

  constructor(
    group: Group,
    bulkAction: Action | undefined,
    private readonly host: GroupHost,
  ) {
    this.element = createDiv({
      cls: 'fg-group',
      attr: { role: 'none', 'data-state': group.state, 'data-group': group.key },
    });
    this.headerEl = this.element.createDiv({
      cls: 'fg-item fg-group-header',
      attr: { role: 'treeitem', tabindex: -1, 'aria-level': 1 },
    });
    drawIcon(this.headerEl, group.icon);
    this.headerEl.createSpan({ cls: 'fg-group-title', text: group.title });
    if (bulkAction) drawIconButton(this.headerEl, bulkAction).tabIndex = -1;
    this.countEl = this.headerEl.createSpan('fg-group-count');
    drawIcon(this.headerEl, 'chevron-down').addClass('fg-fold');
    this.rowsEl = this.element.createDiv({ cls: 'fg-rows', attr: { role: 'group' } });
    this.headerEl.addEventListener('click', () => host.onFold(this.headerEl.ariaExpanded === 'true'));
    this.moreEl.addEventListener('click', () => {
      const firstNew = this.limit;
      this.limit += MORE_ROWS;
      host.redraw();
      [...this.rows.values()][firstNew]?.element.focus();
    });
  }

  show(findings: readonly Finding[], isFolded: boolean, activePath: string | undefined): void {
    this.headerEl.ariaExpanded = String(!isFolded);
    this.countEl.setText(formatCount(findings.length));
    if (isFolded) this.limit = FIRST_ROWS;
    const shown = isFolded ? [] : findings.slice(0, this.limit);
    this.rows = new Map(shown.map((finding) => [finding.path, this.rowFor(finding, activePath)]));
    const elements = [...this.rows.values()].map(({ element }) => element);
    const left = isFolded ? 0 : findings.length - shown.length;
    this.moreEl.setText(
      left > MORE_ROWS ? `Show ${MORE_ROWS} more of ${formatCount(left)}` : `Show ${left} more`,
    );
    arrange(this.rowsEl, left > 0 ? [...elements, this.moreEl] : elements);
  }

  private rowFor(finding: Finding, activePath: string | undefined): Row {
    const row = this.rows.get(finding.path) ?? new Row(finding.path, this.host.actions);
    row.show(finding, finding.path === activePath);
    return row;
  }
}
