import { Notice } from 'obsidian';
import type { Undoable } from '../engine/guard';
import { drawButton, drawText } from './elements';
import type { Action } from './elements';
import { describeFailure, withoutCommands } from './remedies';

const LONG_MS = 12_000;
const MOST_WARNINGS = 3;

/** A notice of some lines, with a button if there is something to do about it. */
export function showNotice(lines: readonly string[], action?: Action | null): void {
  const message = createFragment();
  const box = message.createDiv('fg-notice');
  drawText(box.createDiv(), lines.join('\n'));
  const notice = new Notice(message, action || lines.length > 1 ? LONG_MS : undefined);
  if (!action) return;
  const run = (): Promise<void> | void => {
    notice.hide();
    return action.run();
  };
  drawButton(box, { ...action, run });
}

export function showFailure(error: unknown): void {
  showNotice(describeFailure(error).split('\n'));
}

/** For work that no dialog is waiting on. Work that the unload cut short is not a failure. */
export async function noticeFailure(signal: AbortSignal, work: () => Promise<void> | void): Promise<void> {
  try {
    await work();
  } catch (error) {
    if (!signal.aborted) showFailure(error);
  }
}

interface Outcome extends Partial<Undoable> {
  readonly details?: readonly string[];
  readonly warnings?: readonly string[];
}

/** Says what was done and what the core had to add, and offers to undo it. */
export function notify(done: string, { details = [], warnings = [], undo }: Outcome = {}): void {
  const shown = warnings.slice(0, MOST_WARNINGS).map((warning) => `Warning: ${withoutCommands(warning)}`);
  if (warnings.length > MOST_WARNINGS) shown.push(`And ${warnings.length - MOST_WARNINGS} more.`);
  const run = (): Promise<void> | undefined => undo?.().then(() => showNotice(['Undone.']), showFailure);
  showNotice([`${done}.`, ...details, ...shown], undo && { label: 'Undo', icon: 'undo-2', run });
}
