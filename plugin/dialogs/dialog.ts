import { ButtonComponent, Modal } from 'obsidian';
import { oneLine } from '../../shared/base/text';
import type { Guard } from '../engine/guard';
import { drawText } from '../ui/elements';
import { isRepeatClick, onPress } from '../ui/presses';
import { describeFailure } from '../ui/remedies';

type Work = () => Promise<void> | void;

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
  private readonly progressEl = this.buttonsEl.createDiv({ cls: 'fg-progress', attr: { role: 'status' } });
  private readonly onUnload = (): void => this.finish();
  private mainButton: ButtonComponent | null = null;
  /** A write cannot be stopped half way, so while one runs the dialog offers no way out. */
  private isWriting = false;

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
    // The second half of the double-click that opened the dialog must not dismiss it.
    this.containerEl.addEventListener(
      'click',
      (event) => isRepeatClick(event) && event.stopPropagation(),
      true,
    );
    // Obsidian's keymap sees this key before the page does.
    this.scope.register(['Mod'], 'Enter', () => {
      this.mainButton?.buttonEl.click();
      return false;
    });
    this.bodyEl.addEventListener('keydown', (event) => {
      const isInField = (event.target as HTMLElement).matches('input:not([type=checkbox])');
      if (event.key !== 'Enter' || event.isComposing || !isInField || !this.mainButton) return;
      event.preventDefault();
      this.mainButton.buttonEl.click();
    });
    this.draw();
  }

  override onClose(): void {
    this.guard.signal.removeEventListener('abort', this.onUnload);
  }

  /** Obsidian calls this for Escape, the cross and a click outside. */
  override close(): void {
    if (!this.isWriting) super.close();
  }

  /** Closes the dialog whatever it is doing. */
  protected finish(): void {
    super.close();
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
    const stopListening = this.showProgressIn(waiting);
    const stopWaiting = (): void => {
      stopListening();
      waiting.remove();
    };
    void this.attempt(async () => draw(await ask().finally(stopWaiting)));
  }

  /** Returns the function that stops it. */
  private showProgressIn(element: HTMLElement): () => void {
    const { progress } = this.guard;
    return progress.changes.add(() => {
      if (progress.activity) element.setText(`${progress.activity.text}…`);
    });
  }

  /** Lets the arrow and page keys scroll a body that has no fields. */
  protected focusBody(): void {
    this.bodyEl.tabIndex = 0;
    this.bodyEl.focus();
  }

  protected addButton(label: string, run: Work): ButtonComponent {
    const button = new ButtonComponent(this.buttonsEl).setButtonText(label);
    onPress(button.buttonEl, () => this.attempt(run));
    return button;
  }

  protected addCancelButton(label = 'Cancel'): void {
    this.addButton(label, () => this.finish());
  }

  /** While `write` runs, the dialog shows its progress, and cannot be closed. */
  protected addWriteButton(label: string, write: Work): ButtonComponent {
    const button = this.addButton(label, async () => {
      const others = this.buttonsEl.findAll('button:enabled').filter((other) => other !== button.buttonEl);
      const setWriting = (isWriting: boolean): void => {
        this.isWriting = isWriting;
        this.modalEl.toggleClass('is-writing', isWriting);
        this.progressEl.setText(isWriting ? 'Checking…' : '');
        for (const other of others) other.toggleAttribute('disabled', isWriting);
      };
      const stopListening = this.showProgressIn(this.progressEl);
      setWriting(true);
      try {
        await write();
      } finally {
        stopListening();
        setWriting(false);
      }
    });
    return button;
  }

  /** Enter presses it from a one-line field, and Ctrl or Cmd with Enter from anywhere. */
  protected addMainButton(label: string, write: Work): ButtonComponent {
    this.mainButton = this.addWriteButton(label, write).setCta();
    this.progressEl.after(this.mainButton.buttonEl);
    return this.mainButton;
  }
}
