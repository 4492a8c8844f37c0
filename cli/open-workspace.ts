import { Observations } from '../shared/base/disk';
import { GuardError } from '../shared/base/errors';
import { once } from '../shared/base/once';
import { realPath } from '../shared/base/paths';
import { shellQuote } from '../shared/base/shell';
import { Workspace } from '../shared/engine/workspace';
import type { Host } from '../shared/engine/workspace';
import { DiskVault } from './disk/vault';
import { findVault } from './disk/find-vault';
import type { Io } from './io';
import { diskCache } from '../shared/base/disk-cache';

/** Where to look: the flags `--vault`, `--repo` and `--include`. */
export interface Where {
  readonly vault?: string;
  readonly repo?: readonly string[];
  readonly include?: readonly string[];
  /** The workspace serves one command, which writes nothing. */
  readonly onlyReads?: boolean;
}

function isFoundAnyway(root: string, place: Pick<Io, 'cwd' | 'env'>): boolean {
  try {
    return findVault(undefined, place) === root;
  } catch (error) {
    if (error instanceof GuardError) return false;
    throw error;
  }
}

export function openWorkspace(
  root: string,
  where: Where,
  place: Pick<Io, 'cwd' | 'env'>,
  extras: Partial<Host> = {},
): Promise<Workspace> {
  const { vault, repo = [], include = [] } = where;
  if ([...repo, ...include].some((value) => value.trim() === '')) {
    throw new GuardError(
      'UsageError',
      '--repo and --include cannot be empty',
      'Give a value, or leave the flag out.',
    );
  }
  const { USER, USERNAME, OBSX_GIT_TIMEOUT_MS } = place.env;
  // Looking for the vault again takes a walk through the repo, and most runs suggest no command.
  const needed = once(() => [
    ...(isFoundAnyway(root, place) ? [] : ['--vault', vault ?? root]),
    ...repo.flatMap((one) => ['--repo', one]),
  ]);
  const cacheStore = diskCache(place.env, root);
  const observations =
    cacheStore && where.onlyReads ? Observations.begin({ root, cwd: place.cwd, repo, include }) : undefined;
  return Workspace.open({
    vault: new DiskVault(root, observations),
    cwd: realPath(place.cwd),
    user: USER ?? USERNAME ?? 'obsx',
    repos: repo,
    include,
    get commandFlags() {
      return needed().map(shellQuote).join(' ');
    },
    cacheStore,
    gitTimeoutMs: Number(OBSX_GIT_TIMEOUT_MS) || undefined,
    ...extras,
  });
}
