import { randomUUID } from 'node:crypto';
import { accessSync, constants, readFileSync, renameSync } from 'node:fs';
import { mkdir, open, readdir, rm } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { GuardError, messageOf } from '../../shared/base/errors';
import { realPath, statOf } from '../../shared/base/paths';
import { plural } from '../../shared/base/text';
import { assertUnchanged } from '../../shared/vault/plan';
import { TIME_STEP_MS } from '../../shared/vault/vault';
import type { Change } from '../../shared/vault/vault';
import { mayBeBusy, retryWhileBusy } from './busy';

function bytesOf(file: string): Buffer | null {
  return statOf(file) ? readFileSync(file) : null;
}

/** A rename would replace a read-only file without complaint. */
function assertWritable(file: string): void {
  const stat = statOf(file);
  if (stat && (stat.mode & 0o222) === 0) throw new Error('the file is read-only');
  if (stat) accessSync(file, constants.W_OK);
}

const DRAFT_NAME = /^\.obsx-[0-9a-f-]{36}\.tmp$/;

/** Creates the folder, or clears what a killed writer left in it. */
async function prepare(folder: string): Promise<void> {
  await mkdir(folder, { recursive: true });
  for (const name of await readdir(folder))
    if (DRAFT_NAME.test(name)) await rm(join(folder, name), { force: true });
}

/**
 * Writes the new text beside the file that it will replace, with that file's mode and owner. The usual packages for
 * this call `write` once and ignore a short count, so on a disk that fills up they replace a note with its first half.
 */
async function writeDraft(draft: string, file: string, { after, keepsTime }: Change): Promise<void> {
  const stat = statOf(file);
  const handle = await open(draft, 'wx', stat?.mode);
  try {
    await handle.writeFile(after);
    if (stat && keepsTime) await handle.utimes(stat.atime, new Date(stat.mtimeMs + TIME_STEP_MS));
    if (stat) await handle.chown(stat.uid, stat.gid).catch(() => undefined);
    if (stat) await handle.chmod(stat.mode).catch(() => undefined);
    await handle.sync();
  } finally {
    await handle.close();
  }
}

/** Every file is checked and drafted before the first is replaced, so a full disk changes nothing. */
async function replaceFiles(root: string, changes: readonly Change[], stop: AbortSignal): Promise<void> {
  const steps = changes.map((change) => {
    const file = realPath(join(root, change.path));
    return { change, file, draft: join(dirname(file), `.obsx-${randomUUID()}.tmp`) };
  });
  const prepared = new Set<string>();
  let written = 0;
  let current = '';
  try {
    for (const { change, file } of steps) {
      current = change.path;
      assertUnchanged(change, await retryWhileBusy(() => bytesOf(file)));
      assertWritable(file);
    }
    for (const { change, file, draft } of steps) {
      current = change.path;
      if (!prepared.has(dirname(file))) await prepare(dirname(file));
      prepared.add(dirname(file));
      await writeDraft(draft, file, change);
      stop.throwIfAborted();
    }
    for (const { change, file, draft } of steps) {
      current = change.path;
      // The program that holds the file may be saving it, so each attempt compares it again.
      await retryWhileBusy(() => {
        assertUnchanged(change, bytesOf(file));
        renameSync(draft, file);
      });
      written++;
    }
  } catch (error) {
    await Promise.allSettled(steps.slice(written).map(({ draft }) => rm(draft)));
    const progress =
      written === 0
        ? 'Nothing was changed.'
        : `${plural(written, 'file was', 'files were')} written before it, each whole.`;
    if (error instanceof GuardError)
      throw new GuardError(error.type, error.message, `${progress} ${error.hint}`);
    const remedy = mayBeBusy(error)
      ? 'Close any program that has the file open, or check its permissions'
      : 'Check its permissions and the free disk space';
    const hint = `${progress} ${remedy}, then run the command again.`;
    throw new GuardError('WriteFailed', `${current} could not be written: ${messageOf(error)}`, hint);
  }
}

const STOP_SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;

/** A signal that would end the process, such as Ctrl-C, takes effect once the drafts have been removed. */
export async function writeChanges(root: string, changes: readonly Change[]): Promise<void> {
  const stop = new AbortController();
  let received: NodeJS.Signals | undefined;
  const hold = (signal: NodeJS.Signals): void => {
    received = signal;
    stop.abort(new GuardError('WriteFailed', 'the write was interrupted', 'Run the command again.'));
  };
  for (const signal of STOP_SIGNALS) process.on(signal, hold);
  try {
    await replaceFiles(root, changes, stop.signal);
  } finally {
    for (const signal of STOP_SIGNALS) process.off(signal, hold);
    if (received) process.kill(process.pid, received);
  }
}
