import type { Pace } from '../../shared/base/pace';
import { nextTask } from './next-task';
import type { Progress } from './progress';

const SLICE_MS = 8;

/** Hands the thread back to typing and drawing after each slice of work, and ends the work on unload. */
export function yieldingPace(signal: AbortSignal, progress?: Progress): Pace {
  let sliceStart = performance.now();
  return (stage, done, total) => {
    progress?.report(stage, done, total);
    if (performance.now() - sliceStart < SLICE_MS) return undefined;
    return nextTask().then(() => {
      signal.throwIfAborted();
      sliceStart = performance.now();
    });
  };
}
