import fs from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { lock } from 'proper-lockfile';
import { GuardError, messageOf } from '../../shared/base/errors';
import { retryWhileBusy } from './busy';

/** The lock is an empty folder, which git does not see. If a killed writer leaves it, it is taken over once it is stale. */
const LOCK_NAME = '.obsx.lock';
const STALE_MS = 5000;
const PATIENCE_MS = 120_000;

// The lock library would end the process on this signal; left alone, a write past a file size limit is an error.
process.on('SIGXFSZ', () => undefined);

/**
 * The library removes the locks that it holds when a signal ends the process, but forgets one as soon as it starts to
 * release it. So the folder must go in that same step.
 */
function rmdir(path: string, done: (error?: unknown) => void): void {
  try {
    fs.rmdirSync(path);
  } catch (error) {
    return done(error);
  }
  done();
}

async function acquire(root: string): Promise<() => Promise<void>> {
  // A lock that was lost does no harm: each file is compared with the plan just before it is replaced.
  const options = {
    lockfilePath: join(root, LOCK_NAME),
    fs: { ...fs, rmdir },
    stale: STALE_MS,
    update: 1000,
    onCompromised: () => undefined,
  };
  for (const deadline = Date.now() + PATIENCE_MS; ; await sleep(10 + Math.random() * 40)) {
    try {
      // Windows denies access to the lock for a moment while its last holder removes it.
      return await (process.platform === 'win32'
        ? retryWhileBusy(() => lock(root, options))
        : lock(root, options));
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== 'ELOCKED') {
        throw new GuardError(
          'WriteFailed',
          `the vault cannot be written to: ${messageOf(error)}`,
          'Check its permissions and the free disk space.',
        );
      }
      if (Date.now() > deadline)
        throw new GuardError(
          'WriteFailed',
          'another obsx is still writing to this vault',
          'Try again when it has finished.',
        );
    }
  }
}

export async function withLock<T>(root: string, work: () => Promise<T>): Promise<T> {
  const release = await acquire(root);
  try {
    return await work();
  } finally {
    await release().catch(() => undefined);
  }
}
