import { hostname } from 'node:os';
import { sha256 } from '../../base/sha256';
import type { Workspace } from '../../engine/workspace';

const CROCKFORD = '0123456789ABCDEFGHJKMNPQRSTVWXYZ';

/** An id for this copy of the vault. It differs for each device, each clone on it, and each branch. */
export function deviceOf({ vault, repos: { holder } }: Workspace): string {
  const branch = holder?.branch();
  const head = branch ? `ref: refs/heads/${branch}` : holder?.git.textAtOnce(['rev-parse', 'HEAD']).trim();
  return sha256([hostname(), vault.root, head ?? ''].join('\0')).slice(0, 12);
}

/**
 * Makes an id from a hash of the seed. It is not random, so that a dry run and the write after it make the same
 * plan. When `isTaken` says that an id is in use, the next one is tried.
 */
export function newId(
  workspace: Workspace,
  prefix: 'bkl' | 'ses' | 'chk' | 'evt',
  seed: readonly unknown[],
  isTaken: (id: string) => boolean = () => false,
): string {
  for (let attempt = 0; ; attempt++) {
    const digest = Buffer.from(sha256(JSON.stringify([deviceOf(workspace), seed, attempt])), 'hex');
    const id = `${prefix}_${[...digest.subarray(0, 21)].map((byte) => CROCKFORD[byte % 32]).join('')}`;
    if (!isTaken(id)) return id;
  }
}
