import type { Activity } from '../engine/progress';

/** Says what the guard is doing and how far it is. Its style keeps it out of sight until the work has taken a while. */
export class ActivityView {
  private readonly element: HTMLElement;
  private readonly titleEl: HTMLElement;
  private readonly stageEl: HTMLElement;
  private readonly barEl: HTMLProgressElement;

  constructor(parent: HTMLElement) {
    this.element = parent.createDiv('fg-activity-place').createDiv('fg-activity');
    this.titleEl = this.element.createDiv({ cls: 'fg-activity-title', attr: { role: 'status' } });
    this.stageEl = this.element.createDiv('fg-activity-stage');
    this.barEl = this.element.createEl('progress', { attr: { 'aria-label': 'Progress' } });
  }

  /** Above a list it floats, so that no row moves from under the pointer. */
  show(activity: Activity | undefined, isAboveList: boolean): void {
    this.element.toggle(!!activity);
    this.element.toggleClass('is-floating', isAboveList);
    if (!activity) return;
    const { title, text, share } = activity;
    if (this.titleEl.getText() !== `${title}…`) this.titleEl.setText(`${title}…`);
    this.stageEl.setText(text);
    this.barEl.setAttrs({ value: share });
  }
}
