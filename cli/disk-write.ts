import { accessSync, constants, readFileSync, renameSync } from 'node:fs';
import { mkdir, open, rm } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { GuardError, messageOf } from '../shared/base/errors';
import { realPath, statOf } from '../shared/base/paths';
import { sha256 } from '../shared/base/sha256';
import { plural } from '../shared/base/text';
import { writeConflict } from '../shared/vault/plan';
import type { Change } from '../shared/vault/vault';

function assertUnchanged(file: string, { path, before }: Change): void {
  const bytes = statOf(file) ? readFileSync(file) : null;
  if ((bytes?.toString() ?? null) !== before) throw writeConflict(path);
  if (bytes && !bytes.equals(Buffer.from(before ?? ''))) {
    throw new GuardError(
      'NoteNotEditable',
      `${path} is not UTF-8, so an edit would damage it`,
      'Save it as UTF-8.',
    );
  }
}

/** A rename would replace a read-only file without complaint. */
function assertWritable(file: string): void {
  const stat = statOf(file);
  if (stat && (stat.mode & 0o222) === 0) throw new Error('the file is read-only');
  if (stat) accessSync(file, constants.W_OK);
}

/**
 * Atomic, and keeps mode, owner and symlinks. The usual packages for this call `write` once and ignore
 * a short count, so on a disk that fills up they replace a note with its first half.
 */
export async function replaceFile(link: string, change: Change): Promise<void> {
  const file = realPath(link);
  const stat = statOf(file);
  // Always the same name, so that the next write clears what a killed one left.
  const temporary = join(dirname(file), `.obsx-${sha256(file).slice(0, 12)}.tmp`);
  await mkdir(dirname(file), { recursive: true });
  await rm(temporary, { force: true });
  try {
    const handle = await open(temporary, 'wx', stat?.mode);
    try {
      await handle.writeFile(change.after);
      if (stat) await handle.chown(stat.uid, stat.gid).catch(() => undefined);
      if (stat) await handle.chmod(stat.mode).catch(() => undefined);
      await handle.sync();
    } finally {
      await handle.close();
    }
    assertUnchanged(file, change);
    renameSync(temporary, file);
  } catch (error) {
    await rm(temporary, { force: true });
    throw error;
  }
}

/** Every file is checked before the first is written. */
export async function writeChanges(root: string, changes: readonly Change[]): Promise<void> {
  let written = 0;
  let current = '';
  try {
    for (const change of changes) {
      current = change.path;
      assertUnchanged(join(root, current), change);
      assertWritable(join(root, current));
    }
    for (const change of changes) {
      current = change.path;
      await replaceFile(join(root, current), change);
      written++;
    }
  } catch (error) {
    const progress =
      written === 0
        ? 'Nothing was changed.'
        : `${plural(written, 'file was', 'files were')} written before it, each whole.`;
    if (error instanceof GuardError)
      throw new GuardError(error.type, error.message, `${progress} ${error.hint}`);
    const hint = `${progress} Check its permissions and the free disk space, then run the command again.`;
    throw new GuardError('WriteFailed', `${current} could not be written: ${messageOf(error)}`, hint);
  }
}
