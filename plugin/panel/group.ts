import { drawButton, drawIcon, drawIconButton, formatCount } from '../ui/elements';
import type { Action } from '../ui/elements';
import type { Heading } from './groups';
import { Row } from './row';
import type { RowContent } from './row';

/** So few that the headings of the next groups are on the first screen too. */
const FIRST_ROWS = 5;
const MORE_ROWS = 50;

/** Puts elements in order, leaving alone those that are in place: moving one would drop its focus. */
export function arrange(parent: HTMLElement, wanted: readonly HTMLElement[]): void {
  const kept = new Set<Element>(wanted);
  for (const child of [...parent.children]) if (!kept.has(child)) child.remove();
  wanted.forEach((element, index) => {
    if (parent.children[index] !== element) parent.insertBefore(element, parent.children[index] ?? null);
  });
}

/** The entries of a group. Only those on screen are worded, as a group may have thousands. */
export interface Entries {
  /** The number beside the heading. */
  readonly shownCount: number;
  readonly count: number;
  /** The rows of the first `limit` entries. */
  readonly rows: (limit: number) => RowContent[];
  /** What can be done to all of them at once. */
  readonly action: Action | null;
}

export interface GroupHost {
  readonly onFold: (isFolded: boolean) => void;
  readonly redraw: () => void;
}

/** A heading and its rows. It draws none while folded, and otherwise a page at a time. */
export class GroupView {
  readonly element: HTMLElement;
  private readonly headerEl: HTMLElement;
  private readonly actionEl: HTMLElement;
  private readonly countEl: HTMLElement;
  private readonly rowsEl: HTMLElement;
  private readonly moreEl = createDiv({
    cls: 'fg-item fg-show-more',
    attr: { role: 'treeitem', tabindex: -1 },
  });
  private rows = new Map<string, Row>();
  private limit = FIRST_ROWS;

  constructor(
    private readonly key: string,
    heading: Heading,
    host: GroupHost,
  ) {
    this.element = createDiv({
      cls: 'fg-group',
      attr: { role: 'none', 'data-state': heading.state, 'data-group': key },
    });
    this.headerEl = this.element.createDiv({
      cls: 'fg-item fg-group-header',
      attr: { role: 'treeitem', tabindex: -1, 'aria-level': 1 },
    });
    drawIcon(this.headerEl, heading.icon);
    this.headerEl.createSpan({ cls: 'fg-group-title', text: heading.title });
    this.actionEl = this.headerEl.createDiv('fg-group-action');
    this.countEl = this.headerEl.createSpan('fg-group-count');
    drawIcon(this.headerEl, 'chevron-down').addClass('fg-fold');
    this.rowsEl = this.element.createDiv({ cls: 'fg-rows', attr: { role: 'group' } });
    this.headerEl.addEventListener('click', () => host.onFold(this.headerEl.ariaExpanded === 'true'));
    this.moreEl.addEventListener('click', () => {
      const firstNew = this.rows.size;
      this.limit += MORE_ROWS;
      host.redraw();
      [...this.rows.values()][firstNew]?.element.focus();
    });
  }

  show(entries: Entries, isFolded: boolean): void {
    this.headerEl.ariaExpanded = String(!isFolded);
    this.countEl.setText(formatCount(entries.shownCount));
    this.showAction(entries.action);
    if (isFolded) this.limit = FIRST_ROWS;
    const before = this.rows;
    this.rows = new Map();
    for (const content of isFolded ? [] : entries.rows(this.limit)) {
      const row = before.get(content.key) ?? new Row();
      row.show(content);
      this.rows.set(content.key, row);
    }
    const elements = [...this.rows.values()].map(({ element }) => element);
    const left = isFolded ? 0 : entries.count - this.limit;
    this.moreEl.setText(
      left > MORE_ROWS ? `Show ${MORE_ROWS} more of ${formatCount(left)}` : `Show ${left} more`,
    );
    arrange(this.rowsEl, left > 0 ? [...elements, this.moreEl] : elements);
  }

  markActive(path: string | undefined): void {
    for (const row of this.rows.values()) row.markActive(path);
  }

  /** A group's action is always the same one, where it has any. That of the wrong lines shows its label. */
  private showAction(action: Action | null): void {
    const draw = this.key === 'wrong' ? drawButton : drawIconButton;
    if (!action) this.actionEl.empty();
    else if (!this.actionEl.hasChildNodes()) draw(this.actionEl, action).tabIndex = this.headerEl.tabIndex;
  }
}
