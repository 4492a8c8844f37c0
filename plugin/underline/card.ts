import { Component, debounce } from 'obsidian';
import { drawButton } from '../ui/elements';
import type { Action } from '../ui/elements';
import { CAUSE_ID, drawCardContent } from './card-content';
import { tierOf } from '../engine/urgency';
import { isRepairable } from '../../shared/references/diagnostic';
import type { Diagnostic } from '../../shared/references/diagnostic';

const HOVER_MS = 300;
const GAP_PX = 6;

/** A broken reference as it stands on the screen. */
export interface Underlined {
  readonly reference: Diagnostic;
  readonly actions: readonly Action[];
  /** The editor or the section that holds it. The card opens in its window. */
  readonly containerEl: HTMLElement;
  readonly rect: () => Pick<DOMRect, 'left' | 'top' | 'bottom'> | null;
  /** Gives the focus back to the note. */
  readonly refocus: () => void;
}

/** The card beside an underline: what is wrong, the commit that did it, and what can be done. One is open at most. */
export class ReferenceCard extends Component {
  /** Owns the element and the listeners of the open card. */
  private opened: Component | null = null;
  private anchorEl: Element | null = null;
  /** Whether it was opened by keyboard. The pointer then leaves it alone. */
  private hasFocus = false;
  private readonly afterHover = debounce((work: () => void) => work(), HOVER_MS, true);

  override onunload(): void {
    this.afterHover.cancel();
  }

  /** Opens the card once the pointer rests on an underline. `find` is asked then, as the note may have changed. */
  hover(anchorEl: Element, find: () => Underlined | null): void {
    if (this.hasFocus) return;
    anchorEl.addEventListener('mouseleave', () => this.leave(), { once: true });
    this.afterHover(() => {
      const underlined = anchorEl === this.anchorEl || !anchorEl.isConnected ? null : find();
      if (!underlined) return;
      this.open(underlined);
      this.anchorEl = anchorEl;
    });
  }

  /** Opens the card with the focus on its first button. Escape gives the focus back. */
  focus(underlined: Underlined): void {
    this.open(underlined).find('button').focus();
    this.hasFocus = true;
  }

  close(): void {
    const { opened } = this;
    [this.opened, this.anchorEl, this.hasFocus] = [null, null, false];
    this.afterHover.cancel();
    if (opened) this.removeChild(opened);
  }

  private leave(): void {
    if (!this.hasFocus) this.afterHover(() => this.close());
  }

  private open(underlined: Underlined): HTMLElement {
    this.close();
    const cardEl = this.draw(underlined);
    const opened = (this.opened = this.addChild(new Component()));
    const { doc } = cardEl;
    const closeIfOutside = ({ target }: Event): void =>
      void (cardEl.contains(target as Node) || this.close());
    opened.register(() => cardEl.remove());
    for (const type of ['pointerdown', 'keydown', 'wheel', 'focusin'] as const)
      opened.registerDomEvent(doc, type, closeIfOutside, { capture: true, passive: true });
    cardEl.addEventListener('mouseenter', () => this.afterHover.cancel());
    cardEl.addEventListener('mouseleave', () => this.leave());
    cardEl.addEventListener('keydown', (event) => this.onKey(event, cardEl, underlined));
    this.place(cardEl, underlined);
    return cardEl;
  }

  private draw({ reference, actions, containerEl, refocus }: Underlined): HTMLElement {
    const cardEl = containerEl.doc.body.createDiv({
      cls: ['fg-card', `is-${tierOf(reference)}`],
      attr: { role: 'dialog', 'aria-labelledby': CAUSE_ID },
    });
    drawCardContent(cardEl, reference);
    const buttonsEl = cardEl.createDiv('fg-card-actions');
    for (const action of actions) {
      const run = (): Promise<void> | void => {
        this.close();
        refocus();
        return action.run();
      };
      drawButton(buttonsEl, { ...action, run });
    }
    if (isRepairable(reference)) buttonsEl.find('button').addClass('mod-cta');
    return cardEl;
  }

  /** Below the words, or above them where there is no room. */
  private place(cardEl: HTMLElement, { rect }: Underlined): void {
    const { left = 0, top = 0, bottom = 0 } = rect() ?? {};
    const { innerWidth, innerHeight } = cardEl.win;
    const { offsetWidth: width, offsetHeight: height } = cardEl;
    const fitsBelow = bottom + GAP_PX + height <= innerHeight;
    cardEl.setCssProps({
      '--fg-left': `${Math.max(GAP_PX, Math.min(left, innerWidth - width - GAP_PX))}px`,
      '--fg-top': `${fitsBelow ? bottom + GAP_PX : Math.max(GAP_PX, top - GAP_PX - height)}px`,
    });
  }

  private onKey(event: KeyboardEvent, cardEl: HTMLElement, { refocus }: Underlined): void {
    const buttons = cardEl.findAll('button');
    const step = { ArrowRight: 1, ArrowLeft: -1, Tab: event.shiftKey ? -1 : 1 }[event.key];
    if (step === undefined && event.key !== 'Escape') return;
    event.preventDefault();
    if (step !== undefined)
      return buttons.at((buttons.indexOf(event.target as HTMLElement) + step) % buttons.length)?.focus();
    this.close();
    refocus();
  }
}
