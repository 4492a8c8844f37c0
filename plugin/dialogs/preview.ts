import type { ButtonComponent } from 'obsidian';
import { oneLine, plural } from '../../shared/base/text';
import type { Written } from '../../shared/operations/operation';
import type { Guard } from '../engine/guard';
import { drawDiff } from '../ui/diff';
import { drawText } from '../ui/elements';
import { Dialog } from './dialog';

const PAGE = 25;

export interface Proposal {
  readonly intro: string;
  /** The notes that would be written, each with the reason. */
  readonly items: readonly { readonly path: string; readonly detail: string }[];
  readonly changes: Written['changes'] | undefined;
}

export interface BulkWrite {
  readonly title: string;
  /** What the button does to each note, such as "Close". */
  readonly verb: string;
  /** The notes depend on each other, so none can be left out. */
  readonly isAllOrNone?: boolean;
  readonly propose: () => Promise<Proposal>;
  readonly apply: (paths: string[]) => Promise<void>;
}

/** Shows the diff of each note before a bulk write, and writes those that stay ticked. */
export class PreviewDialog extends Dialog {
  private readonly chosen = new Set<string>();
  private applyButton?: ButtonComponent;

  constructor(
    guard: Guard,
    private readonly bulk: BulkWrite,
  ) {
    super(guard, bulk.title);
  }

  protected draw(): void {
    this.modalEl.addClass('fg-wide');
    this.load(this.bulk.propose, (proposal) => this.drawProposal(proposal));
  }

  private drawProposal({ intro, items, changes = [] }: Proposal): void {
    drawText(this.bodyEl.createDiv('fg-intro'), intro);
    for (const { path } of items) this.chosen.add(path);
    this.drawItems(items, new Map(changes.map(({ path, diff }) => [path, diff])));
    if (items.length > 0) this.applyButton = this.addButton('', () => this.apply()).setCta();
    this.addButton(items.length > 0 ? 'Cancel' : 'Close', () => this.close()).buttonEl.focus();
    this.countChosen();
  }

  private drawItems(items: Proposal['items'], diffs: ReadonlyMap<string, string>): void {
    for (const { path, detail } of items.slice(0, PAGE)) {
      const item = this.bodyEl.createDiv({ cls: 'fg-proposal', attr: { 'data-path': path } });
      const label = item.createEl('label', 'fg-choice');
      if (!this.bulk.isAllOrNone) this.drawTick(label, path);
      const text = label.createDiv('fg-choice-text');
      text.createDiv({ cls: 'fg-choice-title', text: oneLine(this.guard.findingAt(path)?.title ?? path) });
      drawText(text.createDiv('fg-choice-detail'), oneLine(detail, 400));
      drawDiff(item, path, diffs.get(path) ?? '');
    }
    const rest = items.slice(PAGE);
    if (rest.length === 0) return;
    const more = this.bodyEl.createEl('button', {
      cls: 'fg-more',
      text: `Show more (${plural(rest.length, 'note')} left)`,
    });
    more.addEventListener('click', () => {
      more.remove();
      this.drawItems(rest, diffs);
    });
  }

  private drawTick(label: HTMLElement, path: string): void {
    const tick = label.createEl('input', { type: 'checkbox' });
    tick.checked = true;
    tick.addEventListener('change', () => {
      if (tick.checked) this.chosen.add(path);
      else this.chosen.delete(path);
      this.countChosen();
    });
  }

  private countChosen(): void {
    const { size } = this.chosen;
    this.applyButton?.setButtonText(`${this.bulk.verb} ${plural(size, 'note')}`).setDisabled(size === 0);
  }

  private async apply(): Promise<void> {
    await this.bulk.apply([...this.chosen]);
    this.close();
  }
}
