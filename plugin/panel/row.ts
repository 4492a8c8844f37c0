import { Keymap, setTooltip } from 'obsidian';
import type { PaneType } from 'obsidian';
import { drawButton, drawIcon, drawIconButton, drawText } from '../ui/elements';
import type { Action } from '../ui/elements';
import { isRepeatClick } from '../ui/presses';

/** What a row shows: a note, a commit that broke lines, or one note of such a commit. */
export interface RowContent {
  /** The same row has the same key after an audit. */
  readonly key: string;
  readonly level: 2 | 3;
  /** The note that it opens. */
  readonly path?: string;
  readonly id?: string | null;
  readonly title: string;
  readonly cause: string;
  readonly details: string;
  /** Follows the details where there is room for all of it. */
  readonly date?: string;
  /** Always shown, with its label. */
  readonly mainAction?: Action;
  /** Shown as icons, under the pointer or with the focus. */
  readonly actions: readonly Action[];
  /** Set for a row that has rows under it. */
  readonly isExpanded?: boolean;
  readonly onPress: (where: PaneType | boolean) => void;
}

export class Row {
  readonly element = createDiv({ cls: 'fg-item fg-row', attr: { role: 'treeitem', tabindex: -1 } });
  private content: RowContent | null = null;
  private drawn = '';

  constructor() {
    const press = (event: MouseEvent): void => {
      if (!isRepeatClick(event)) this.content?.onPress(Keymap.isModEvent(event));
    };
    this.element.addEventListener('click', press);
    this.element.addEventListener('auxclick', (event) => event.button === 1 && press(event));
  }

  markActive(path: string | undefined): void {
    this.element.toggleClass('is-active', path !== undefined && path === this.content?.path);
  }

  show(content: RowContent): void {
    const { element } = this;
    const { level, path, id, title, cause, details, date, mainAction, actions, isExpanded } = content;
    this.content = content;
    const drawn = JSON.stringify(content);
    if (drawn === this.drawn) return;
    this.drawn = drawn;
    element.setAttrs({ 'aria-level': level, 'aria-expanded': isExpanded ?? null, 'data-path': path ?? null });
    element.empty();
    const titleEl = element.createDiv('fg-row-title');
    if (id) titleEl.createSpan({ cls: 'fg-row-id', text: id });
    titleEl.createSpan({ cls: 'fg-row-name', text: title });
    // The title is cut off where it is too long for the panel.
    setTooltip(titleEl, title);
    drawText(element.createDiv('fg-row-cause'), cause);
    const foot = element.createDiv('fg-row-foot');
    if (isExpanded !== undefined) drawIcon(foot, 'chevron-down').addClass('fg-fold');
    const meta = foot.createDiv('fg-row-meta');
    meta.createSpan({ text: details });
    if (date) meta.createSpan({ text: ` · ${date}` });
    setTooltip(meta, meta.getText());
    const icons = foot.createDiv('fg-row-actions');
    for (const action of actions) drawIconButton(icons, action);
    if (mainAction) drawButton(foot, mainAction);
    for (const button of element.findAll('button')) button.tabIndex = element.tabIndex;
  }
}
