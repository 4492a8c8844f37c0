import type { Pace } from '../../shared/base/pace';
import { ProgressLine, READING_HISTORY } from '../../shared/base/progress';
import { isCacheOff } from '../../shared/base/cache-switch';
import type { Io } from '../io';

const QUIET_MS = 1000;
const TICK_MS = 200;
/** git stops once its pipe is full, which takes little longer than this. */
const TURN_MS = 10;
/** A log is told of a run only once it has taken this long, and has had more to read than a full cache leaves. */
const QUIET_IN_LOG_MS = 2000;
const MUCH_TO_READ: Readonly<Record<string, number>> = { 'Finding references': 100, [READING_HISTORY]: 5e6 };

/** Shows progress on stderr once a run is long, and lets git's output in and timers run, such as the one that keeps the lock. */
export function progress({ stderr, env }: Io): { pace: Pace; done: () => void } {
  const [line, start] = [new ProgressLine(), Date.now()];
  let next = start + QUIET_MS;
  let hasSpoken = false;
  let nextTurn = start + TURN_MS;
  const show = (now: number, stage: string, done: number, total: number): void => {
    next = now + TICK_MS;
    if (stderr.isTTY) {
      line.report(stage, done, total);
      stderr.write(`\r\x1b[K${line.text} (${Math.round((now - start) / 1000)} s)`);
      hasSpoken = true;
    } else if (!hasSpoken && now - start >= QUIET_IN_LOG_MS && done >= (MUCH_TO_READ[stage] ?? Infinity)) {
      stderr.write(
        isCacheOff(env)
          ? 'obsx is reading the documents and their history. OBSX_NO_CACHE makes every run do that.\n'
          : 'obsx is filling its cache. Later runs are much quicker.\n',
      );
      hasSpoken = true;
    }
  };
  const pace: Pace = (stage, done, total) => {
    const now = Date.now();
    if (now >= next) show(now, stage, done, total);
    if (now < nextTurn) return undefined;
    nextTurn = now + TURN_MS;
    return new Promise((resolve) => setImmediate(resolve));
  };
  return { pace, done: () => void (hasSpoken && stderr.isTTY && stderr.write('\r\x1b[K')) };
}
