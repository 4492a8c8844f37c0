import { ButtonComponent, Modal } from 'obsidian';
import { oneLine } from '../../shared/base/text';
import type { Guard } from '../engine/guard';
import { describeFailure } from '../ui/notices';
import { drawText, onPress } from '../ui/elements';

/** A title over a line of detail. Its tick or radio button goes before them. */
export function drawChoice(parent: HTMLElement, title: string, detail: string): HTMLElement {
  const label = parent.createEl('label', 'fg-choice');
  const text = label.createDiv('fg-choice-text');
  text.createDiv({ cls: 'fg-choice-title', text: title });
  drawText(text.createDiv('fg-choice-detail'), oneLine(detail, 400));
  return label;
}

/** A modal with a scrolling body, a line for what went wrong, and buttons. It closes when the plugin unloads. */
export abstract class Dialog extends Modal {
  protected readonly bodyEl = this.contentEl.createDiv('fg-dialog-body');
  private readonly problemEl = this.contentEl.createDiv({ cls: 'fg-problem', attr: { role: 'alert' } });
  private readonly buttonsEl = this.contentEl.createDiv('modal-button-container');
  private readonly onUnload = (): void => this.close();

  constructor(
    protected readonly guard: Guard,
    title: string,
  ) {
    super(guard.app);
    this.setTitle(title);
    this.modalEl.addClass('fg-dialog');
  }

  protected abstract draw(): void;

  override onOpen(): void {
    this.guard.signal.addEventListener('abort', this.onUnload);
    this.draw();
  }

  override onClose(): void {
    this.guard.signal.removeEventListener('abort', this.onUnload);
  }

  protected showProblem(text: string): void {
    this.problemEl.empty();
    drawText(this.problemEl, text);
  }

  /** A failure stays in the dialog, beside what was typed. */
  protected async attempt(work: () => unknown): Promise<void> {
    this.showProblem('');
    try {
      await work();
    } catch (error) {
      this.showProblem(describeFailure(error));
    }
  }

  /** Opens at once, and draws when git has answered. */
  protected load<T>(ask: () => Promise<T>, draw: (answer: T) => void, parent = this.bodyEl): void {
    const waiting = parent.createDiv({ cls: 'fg-waiting', text: 'Asking git…' });
    void this.attempt(async () => draw(await ask().finally(() => waiting.remove())));
  }

  protected addButton(label: string, run: () => Promise<void> | void): ButtonComponent {
    const button = new ButtonComponent(this.buttonsEl).setButtonText(label);
    onPress(button.buttonEl, () => this.attempt(run));
    return button;
  }

  /** Enter presses it from a one-line field, and Ctrl or Cmd with Enter from any. */
  protected addMainButton(label: string, run: () => Promise<void> | void): ButtonComponent {
    const button = this.addButton(label, run).setCta();
    this.buttonsEl.prepend(button.buttonEl);
    this.bodyEl.addEventListener('keydown', (event) => {
      const isInField = (event.target as HTMLElement).matches('input:not([type=checkbox])');
      if (event.key !== 'Enter' || event.isComposing || !(isInField || event.ctrlKey || event.metaKey))
        return;
      event.preventDefault();
      button.buttonEl.click();
    });
    return button;
  }
}
