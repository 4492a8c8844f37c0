import type { Guard } from '../engine/guard';
import { SettingsForm } from '../settings/form';
import { Dialog } from './dialog';

/** The settings tab's rows, for the panel's buttons: Obsidian has no public way to open the tab itself. */
export class SettingsDialog extends Dialog {
  private readonly form = new SettingsForm(this.guard);

  constructor(guard: Guard) {
    super(guard, 'Freshness Guard settings');
  }

  override onClose(): void {
    super.onClose();
    void this.form.reportUnsaved();
  }

  protected draw(): void {
    this.modalEl.addClass('fg-wide');
    this.form.draw(this.bodyEl);
    this.addButton('Done', () => this.closeIfSaved()).setCta();
  }

  private async closeIfSaved(): Promise<void> {
    const unsaved = await this.form.whatIsUnsaved();
    if (unsaved.length === 0) this.finish();
    else this.showProblem(['Not everything was saved.', ...unsaved].join('\n'));
  }
}
