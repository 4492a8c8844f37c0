import { GuardError, messageOf } from '../base/errors';
import type { Change, Vault } from './vault';

export interface Planned {
  readonly plan?: readonly Change[];
}

/** The files of a plan that no longer hold the text that the plan was made from. */
async function readOutdatedPaths(vault: Vault, plan: readonly Change[]): Promise<string[]> {
  const paths: string[] = [];
  for (const { path, before } of plan) {
    const text = await vault.read(path).catch((error: unknown) => {
      throw new GuardError(
        'WriteFailed',
        `${path} could not be replaced: ${messageOf(error)}`,
        'Remove it, and run the command again.',
      );
    });
    if (text !== before) paths.push(path);
  }
  return paths;
}

export function writeConflict(path: string): GuardError {
  return new GuardError(
    'WriteConflict',
    `${path} changed after it was read, so it was not overwritten`,
    'Run the command again.',
  );
}

/** Throws unless the stored bytes, or their absence, are what the change was made from. */
export function assertUnchanged({ path, before, after }: Change, bytes: Buffer | null): void {
  if ((bytes?.toString() ?? null) !== before) throw writeConflict(path);
  // Bytes that are not UTF-8 were read as U+FFFD. Writing that back would lose them, unless all the text is replaced.
  if (bytes && after.includes('\uFFFD') && !bytes.equals(Buffer.from(before ?? ''))) {
    throw new GuardError(
      'NoteNotEditable',
      `${path} is not UTF-8, so an edit would damage it`,
      'Save it as UTF-8.',
    );
  }
}

/**
 * Every write goes through this function. Planning happens outside the lock, so a run with nothing to write takes none.
 * When another writer got in between, the decision is made again while the lock is held.
 */
export async function applyPlan<T extends Planned>(
  vault: Vault,
  first: T,
  planAgain: () => Promise<T>,
): Promise<T> {
  if (!first.plan?.length) return first;
  return vault.exclusive(async () => {
    const current =
      (await readOutdatedPaths(vault, first.plan ?? [])).length === 0 ? first : await planAgain();
    await vault.write(current.plan ?? []);
    return current;
  });
}
