import type { Host } from '../../shared/engine/workspace';
import { GitFailure } from '../../shared/repo/git/failure';
import type { Io } from '../io';

/** The hosts end a hook after 30 seconds, and throw away what it had to say. This leaves time to say it. */
const DEFAULT_LIMIT_MS = 20_000;
/** How much longer the work that needs no git may go on. */
const GRACE_MS = 6000;

/** The part of a workspace's host that keeps a hook within its time. */
export type Deadline = Required<Pick<Host, 'signal' | 'pace'>>;

/**
 * When the time is up, git is stopped, and every question that is left fails as it would if git hung. So what was
 * found is kept, and the rest is reported as unchecked.
 */
export function startDeadline(env: Io['env']): Deadline {
  const limit = Number(env.OBSX_HOOK_TIMEOUT_MS) || DEFAULT_LIMIT_MS;
  const outOfTime = new GitFailure(
    'git_timed_out',
    `the hook ran out of time after ${limit / 1000} s`,
    'obsx check has no such limit, and fills the cache that makes the hooks quick.',
  );
  const controller = new AbortController();
  const end = Date.now() + limit;
  setTimeout(() => controller.abort(outOfTime), limit).unref();
  // A timer cannot fire during a long computation, so the clock is also read as the work goes on.
  const pace = (): undefined => {
    const overdue = Date.now() - end;
    if (overdue > 0) controller.abort(outOfTime);
    if (overdue > GRACE_MS) throw outOfTime;
    return undefined;
  };
  return { signal: controller.signal, pace };
}
