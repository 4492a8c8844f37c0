import type { Pace } from '../../shared/base/pace';
import type { Io } from '../io';

const QUIET_MS = 1000;
const TICK_MS = 200;

/** Shows progress on stderr once a run is long, and lets timers run, such as the one that keeps the lock. */
export function progress(io: Io): { pace: Pace; done: () => void } {
  let next = Date.now() + QUIET_MS;
  let shown = '';
  let calls = 0;
  const pace: Pace = (stage, done, total) => {
    // In a short list, each step may be long: a judge takes seconds over an item.
    if ((++calls % 16 !== 0 && (total === 0 || total > 1000)) || Date.now() < next) return undefined;
    next = Date.now() + TICK_MS;
    const { stderr } = io;
    if (stderr.isTTY) stderr.write(`\r\x1b[K${stage}${total > 0 ? `: ${done} of ${total}` : ''}`);
    // In a log, only work that is long by its size gets a line, and each stage only one.
    else if (stage !== shown && total >= 20_000) stderr.write(`${stage} (${total})\n`);
    shown = stage;
    return new Promise((resolve) => setImmediate(resolve));
  };
  return { pace, done: () => void (shown && io.stderr.isTTY && io.stderr.write('\r\x1b[K')) };
}
