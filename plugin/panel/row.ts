import { Keymap } from 'obsidian';
import { oneLine, plural } from '../../shared/base/text';
import type { Finding } from '../../shared/rules/finding';
import { causeLine } from '../../shared/rules/wording';
import type { NoteActions } from '../actions/note-actions';
import { drawIconButton, drawText } from '../ui/elements';
import { isRepeatClick } from '../ui/presses';

export type RowActions = Pick<NoteActions, 'open' | 'offeredFor'>;

function detailsOf({ source_repo, status, age_days }: Finding): string {
  const age = age_days === null ? null : age_days < 1 ? 'today' : plural(age_days, 'day');
  return [source_repo, status, age].filter(Boolean).join(' · ');
}

export class Row {
  readonly element = createDiv({
    cls: 'fg-item fg-row',
    attr: { role: 'treeitem', tabindex: -1, 'aria-level': 2 },
  });
  private drawn = '';

  constructor(
    path: string,
    private readonly actions: RowActions,
  ) {
    this.element.dataset.path = path;
    const open = (event: MouseEvent): void => {
      if (!isRepeatClick(event)) void actions.open(path, Keymap.isModEvent(event));
    };
    this.element.addEventListener('click', open);
    this.element.addEventListener('auxclick', (event) => event.button === 1 && open(event));
  }

  show(finding: Finding, isActive: boolean): void {
    this.element.toggleClass('is-active', isActive);
    const content = JSON.stringify(finding);
    if (content === this.drawn) return;
    this.drawn = content;
    this.element.empty();
    this.element.createDiv({ cls: 'fg-row-title', text: oneLine(finding.title) });
    drawText(this.element.createDiv('fg-row-cause'), causeLine(finding));
    const foot = this.element.createDiv('fg-row-foot');
    foot.createSpan({ cls: 'fg-row-meta', text: detailsOf(finding) });
    const buttons = foot.createDiv('fg-row-actions');
    for (const action of this.actions.offeredFor(finding)) {
      drawIconButton(buttons, action).tabIndex = this.element.tabIndex;
    }
  }
}
