import { GuardError, messageOf } from '../base/errors';
import type { Change, Vault } from './vault';

export interface Planned {
  readonly plan?: readonly Change[];
}

async function outdated(vault: Vault, plan: readonly Change[]): Promise<string[]> {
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
  // Text that is replaced whole, as a corrupt pack is, carries none of its bad bytes over.
  if (bytes && after.includes('\uFFFD') && !bytes.equals(Buffer.from(before ?? ''))) {
    throw new GuardError(
      'NoteNotEditable',
      `${path} is not UTF-8, so an edit would damage it`,
      'Save it as UTF-8.',
    );
  }
}

/**
 * The one way to write. Planning happens outside the lock, so a run with nothing to write takes none.
 * When another writer got in between, the decision is made again while the lock is held.
 */
export async function applyPlan<T extends Planned>(
  vault: Vault,
  first: T,
  planAgain: () => Promise<T>,
): Promise<T> {
  if (!first.plan?.length) return first;
  return vault.exclusive(async () => {
    const current = (await outdated(vault, first.plan ?? [])).length === 0 ? first : await planAgain();
    await vault.write(current.plan ?? []);
    return current;
  });
}
