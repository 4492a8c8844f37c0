import type { Guard } from '../engine/guard';
import { drawSettings } from '../settings/rows';
import { Dialog } from './dialog';

/** The settings tab's rows, for the panel's buttons: Obsidian has no public way to open the tab itself. */
export class SettingsDialog extends Dialog {
  constructor(guard: Guard) {
    super(guard, 'Freshness Guard settings');
  }

  protected draw(): void {
    this.modalEl.addClass('fg-wide');
    drawSettings(this.bodyEl, this.guard);
    this.addButton('Done', () => this.close()).setCta();
  }
}
