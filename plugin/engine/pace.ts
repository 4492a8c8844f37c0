import type { Pace } from '../../shared/base/pace';
import { nextTask } from './next-task';

const SLICE_MS = 8;
/** Each report of progress has the window drawn again, which takes time from the work. */
const PROGRESS_MS = 200;

/** Hands the thread back to typing and drawing after each slice of work, and ends the work on unload. */
export function yieldingPace(signal: AbortSignal, onProgress?: (text: string) => void): Pace {
  let sliceStart = performance.now();
  let reportedAt = -Infinity;
  return (stage, done, total) => {
    const now = performance.now();
    if (now - sliceStart < SLICE_MS) return undefined;
    if (now - reportedAt >= PROGRESS_MS) {
      reportedAt = now;
      onProgress?.(total > 1 ? `${stage}: ${done} of ${total}` : stage);
    }
    return nextTask().then(() => {
      signal.throwIfAborted();
      sliceStart = performance.now();
    });
  };
}
