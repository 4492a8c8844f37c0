import type { ButtonComponent } from 'obsidian';
import type { Workspace } from '../../shared/engine/workspace';
import { oneLine, plural } from '../../shared/base/text';
import type { Written } from '../../shared/commands/operation';
import { changedMeanwhile } from '../engine/as-shown';
import type { Guard } from '../engine/guard';
import { nextTask } from '../engine/next-task';
import { drawDiff } from '../ui/diff';
import { drawPaged, drawText } from '../ui/elements';
import { notify } from '../ui/notices';
import { withoutCommands } from '../ui/remedies';
import { titleWithId } from '../ui/wording';
import { Dialog, drawChoice } from './dialog';

const PAGE = 20;

/** A note, and why it would be written or left alone. */
export interface Item {
  readonly path: string;
  readonly detail: string;
}

export interface Proposal {
  readonly intro: string;
  readonly items: readonly Item[];
  readonly changes: Written['changes'] | undefined;
  readonly leftAlone?: readonly Item[];
  /** What the gate, or anything else in the core, has to say about the write. */
  readonly warnings?: readonly string[];
}

/** A proposal with what each of its notes was judged on, by path: its reason and its text. */
interface Shown extends Proposal {
  readonly grounds: ReadonlyMap<string, string>;
}

export interface BulkWrite {
  readonly title: string;
  /** What the button says, for this many notes. */
  readonly button: (count: number) => string;
  /** The notes depend on each other, so none can be left out. */
  readonly isAllOrNone?: boolean;
  readonly propose: (workspace: Workspace) => Promise<Proposal>;
  /** Writes these notes, and says what was done. */
  readonly apply: (workspace: Workspace, paths: string[]) => Promise<{ done: string; warnings?: string[] }>;
}

/** Shows the diff of each note before a bulk write, and writes those that stay ticked. */
export class PreviewDialog extends Dialog {
  private items: readonly Item[] = [];
  private shown: Shown | null = null;
  private readonly unticked = new Set<string>();
  private applyButton?: ButtonComponent;
  private tickAll?: HTMLInputElement;

  constructor(
    guard: Guard,
    private readonly bulk: BulkWrite,
  ) {
    super(guard, bulk.title);
  }

  protected draw(): void {
    this.modalEl.addClass('fg-wide');
    this.addCancelButton();
    this.load(
      () => this.guard.use((workspace) => this.propose(workspace), this.bulk.title),
      (proposal) => this.drawProposal(proposal),
    );
  }

  private async propose(workspace: Workspace): Promise<Shown> {
    const proposal = await this.bulk.propose(workspace);
    const grounds = new Map<string, string>();
    for (const { path, detail } of proposal.items)
      grounds.set(path, `${detail}\n${(await workspace.notes.note(path))?.text}`);
    // Drawing the diffs is work enough for one task.
    await nextTask();
    return { ...proposal, grounds };
  }

  private drawProposal(shown: Shown): void {
    const { intro, items, changes = [], leftAlone = [], warnings = [] } = shown;
    this.shown = shown;
    this.items = items;
    this.bodyEl.empty();
    drawText(this.bodyEl.createDiv('fg-intro'), intro);
    const warningsEl = this.bodyEl.createDiv('fg-warnings');
    drawPaged(warningsEl, warnings, PAGE, 'warning', (warning) =>
      drawText(warningsEl.createDiv(), `Warning: ${withoutCommands(warning)}`),
    );
    if (leftAlone.length > 0) this.drawLeftAlone(leftAlone);
    if (items.length > 1 && !this.bulk.isAllOrNone) this.drawTickAll();
    const diffs = new Map(changes.map(({ path, diff }) => [path, diff]));
    const list = this.bodyEl.createDiv();
    drawPaged(list, items, PAGE, 'note', ({ path, detail }) => {
      const item = list.createDiv({ cls: 'fg-proposal', attr: { 'data-path': path } });
      const label = drawChoice(item, this.titleOf(path), detail);
      if (!this.bulk.isAllOrNone) this.drawTick(label, [path]).checked = !this.unticked.has(path);
      drawDiff(item, path, diffs.get(path) ?? '');
    });
    if (items.length > 0) this.applyButton ??= this.addMainButton('', () => this.apply());
    this.showTicks();
    this.focusBody();
  }

  private drawLeftAlone(items: readonly Item[]): void {
    const details = this.bodyEl.createEl('details', 'fg-left-alone');
    details.open = this.items.length === 0;
    details.createEl('summary', { text: `${plural(items.length, 'note')} left alone` });
    drawPaged(details, items, PAGE, 'note', ({ path, detail }) =>
      drawChoice(details, this.titleOf(path), detail),
    );
  }

  private drawTickAll(): void {
    const label = this.bodyEl.createEl('label', { cls: 'fg-choice fg-tick-all', text: 'Select all' });
    this.tickAll = this.drawTick(
      label,
      this.items.map(({ path }) => path),
    );
  }

  private drawTick(label: HTMLElement, paths: readonly string[]): HTMLInputElement {
    const tick = label.createEl('input', { type: 'checkbox', prepend: true });
    tick.addEventListener('change', () => {
      for (const path of paths) this.unticked[tick.checked ? 'delete' : 'add'](path);
      this.showTicks();
    });
    return tick;
  }

  private showTicks(): void {
    const count = this.chosen().length;
    for (const item of this.bodyEl.findAll('.fg-proposal')) {
      const tick = item.querySelector('input');
      if (tick) tick.checked = !this.unticked.has(item.dataset.path ?? '');
    }
    if (this.tickAll) this.tickAll.checked = count === this.items.length;
    this.applyButton?.setButtonText(this.bulk.button(count)).setDisabled(count === 0);
  }

  private chosen(): Item[] {
    return this.items.filter(({ path }) => !this.unticked.has(path));
  }

  private titleOf(path: string): string {
    const finding = this.guard.findingAt(path);
    return finding ? titleWithId(finding) : oneLine(path);
  }

  private isAsShown({ grounds, warnings = [] }: Shown, chosen: readonly Item[]): boolean {
    const hasGrown = !!this.bulk.isAllOrNone && grounds.size > chosen.length;
    const known = new Set(this.shown?.warnings);
    const isSame = ({ path }: Item): boolean => grounds.get(path) === this.shown?.grounds.get(path);
    return !hasGrown && chosen.every(isSame) && warnings.every((warning) => known.has(warning));
  }

  /** The dialog may have stood open for long, and the consent holds only for what it showed. */
  private async apply(): Promise<void> {
    const chosen = this.chosen();
    this.guard.project.apply({ kind: 'repos' });
    const result = await this.guard.change(this.bulk.title, async (workspace) => {
      const current = await this.propose(workspace);
      if (!this.isAsShown(current, chosen)) return { current };
      return this.bulk.apply(
        workspace,
        chosen.map(({ path }) => path),
      );
    });
    if ('current' in result) {
      this.drawProposal(result.current);
      throw changedMeanwhile();
    }
    this.finish();
    notify(result.done, result);
  }
}
