import { Notice } from 'obsidian';
import { asGuardError } from '../../shared/base/errors';
import { sentence } from './elements';

const LONG_MS = 12_000;
const MOST_WARNINGS = 3;

export function describeFailure(error: unknown): string {
  const { message, hint } = asGuardError(error);
  return `${sentence(message).replace(/\.$/, '')}.\n${hint}`;
}

/** For work that no dialog is waiting on. Work that the unload cut short is not a failure. */
export async function noticeFailure(signal: AbortSignal, work: () => Promise<void> | void): Promise<void> {
  try {
    await work();
  } catch (error) {
    if (!signal.aborted) new Notice(describeFailure(error), LONG_MS);
  }
}

/** Says what was done, and what the core had to add. */
export function notify(done: string, warnings: readonly string[] = []): void {
  const lines = [`${done}.`, ...warnings.slice(0, MOST_WARNINGS).map((warning) => `Warning: ${warning}`)];
  if (warnings.length > MOST_WARNINGS) lines.push(`And ${warnings.length - MOST_WARNINGS} more.`);
  new Notice(lines.join('\n'), warnings.length > 0 ? LONG_MS : undefined);
}
