import { STATES } from '../../shared/backlog/state/finding';
import type { State } from '../../shared/backlog/state/finding';
import { drawIcon, formatCount, STATE_ICONS } from '../ui/elements';

interface Part {
  readonly state: State;
  readonly segment: HTMLElement;
  readonly chip: HTMLElement;
  readonly count: HTMLElement;
}

/** The vault by state: one bar, and a legend whose entries narrow the list to their state. */
export class Chart {
  private readonly parts: readonly Part[];

  constructor(parent: HTMLElement, onPick: (state: State) => void) {
    const bar = parent.createDiv({ cls: 'fg-bar', attr: { 'aria-hidden': 'true' } });
    const legend = parent.createDiv('fg-legend');
    this.parts = STATES.map((state) => {
      const attr = { 'data-state': state };
      const chip = legend.createEl('button', { cls: 'clickable-icon fg-chip', attr });
      drawIcon(chip, STATE_ICONS[state]);
      const count = chip.createSpan('fg-chip-count');
      chip.appendText(` ${state}`);
      chip.addEventListener('click', () => onPick(state));
      return { state, segment: bar.createDiv({ cls: 'fg-segment', attr }), chip, count };
    });
  }

  show(counts: Readonly<Record<State, number>>, picked: State | null): void {
    for (const { state, segment, chip, count } of this.parts) {
      segment.setCssProps({ '--fg-share': String(counts[state]) });
      segment.toggle(counts[state] > 0);
      segment.toggleClass('is-dimmed', picked !== null && picked !== state);
      count.setText(formatCount(counts[state]));
      chip.toggle(counts[state] > 0 || picked === state);
      chip.ariaPressed = String(picked === state);
    }
  }
}
