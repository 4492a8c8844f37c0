import { setTimeout as sleep } from 'node:timers/promises';

const PATIENCE_MS = 3000;

/** Windows gives one of these for a file that another program, such as a virus scanner or a sync client, has open. */
export function mayBeBusy(error: unknown): boolean {
  return ['EPERM', 'EBUSY', 'EACCES'].includes((error as NodeJS.ErrnoException).code ?? '');
}

/** Repeats a step for a few seconds while its file seems to be in use, since that seldom lasts. */
export async function retryWhileBusy<T>(step: () => T | Promise<T>): Promise<T> {
  for (let waited = 0, pause = 10; ; waited += pause, pause = Math.min(pause * 2, 200)) {
    try {
      return await step();
    } catch (error) {
      if (!mayBeBusy(error) || waited >= PATIENCE_MS) throw error;
    }
    await sleep(pause);
  }
}
