import { basename, dirname, join, resolve } from 'node:path';
import { readBytes } from '../../base/disk';
import { realPath, statOf, upwardFrom } from '../../base/paths';

/** A work tree and its git folders. They are found by reading files, which needs no git and starts no process. */
export interface Checkout {
  readonly root: string;
  readonly gitDir: string;
  /** The git folder that all the worktrees of a repo share. */
  readonly commonDir: string;
}

function readGitFile(folder: string, name: string): string {
  try {
    return readBytes(join(folder, name)).toString().trim();
  } catch {
    return '';
  }
}

/** The work tree whose root is this folder. */
export function checkoutAt(folder: string): Checkout | null {
  const stat = statOf(join(folder, '.git'));
  if (!stat) return null;
  const root = realPath(folder);
  const pointer = stat.isFile() ? readGitFile(root, '.git').replace(/^gitdir: */, '') : '.git';
  const gitDir = realPath(resolve(root, pointer));
  return { root, gitDir, commonDir: realPath(resolve(gitDir, readGitFile(gitDir, 'commondir'))) };
}

/** The nearest work tree that holds this path. */
export function checkoutAround(path: string): Checkout | null {
  for (const folder of upwardFrom(realPath(path))) {
    const checkout = checkoutAt(folder);
    if (checkout) return checkout;
  }
  return null;
}

export function isLinkedWorktree(checkout: Checkout): boolean {
  return checkout.gitDir !== checkout.commonDir;
}

/** A linked worktree goes by the name of the repo that it belongs to. */
export function folderName(checkout: Checkout): string {
  if (!isLinkedWorktree(checkout)) return basename(checkout.root);
  const name = basename(checkout.commonDir);
  return name.startsWith('.') ? basename(dirname(checkout.commonDir)) : name.replace(/\.git$/, '');
}

/** The commits at which a shallow clone's history is cut off; empty for a complete clone. */
export function shallowEdge(checkout: Checkout): Set<string> {
  return new Set(readGitFile(checkout.commonDir, 'shallow').match(/\w+/g));
}

export function isSparse({ gitDir }: Checkout): boolean {
  return readGitFile(gitDir, 'info/sparse-checkout') !== '';
}

/** The folders of the submodules, whether or not they are checked out. */
export function submodulesOf({ root }: Checkout): string[] {
  return readGitFile(root, '.gitmodules').match(/(?<=^\s*path\s*=\s*)\S.*/gm) ?? [];
}

/** The commit at which HEAD was before the current rebase. Null when no rebase is under way. */
export function rebaseStart({ gitDir }: Checkout): string | null {
  return (
    readGitFile(gitDir, 'rebase-merge/orig-head') || readGitFile(gitDir, 'rebase-apply/orig-head') || null
  );
}

/** A text that changes when HEAD moves or a fetch arrives. It is cheap enough to ask for again and again. */
export function headStamp({ gitDir, commonDir }: Checkout): string {
  const head = readGitFile(gitDir, 'HEAD');
  const written = [
    join(commonDir, 'packed-refs'),
    join(gitDir, 'FETCH_HEAD'),
    join(gitDir, 'reftable/tables.list'),
    join(commonDir, 'reftable/tables.list'),
  ].map((path) => statOf(path)?.mtimeMs);
  return [head, readGitFile(commonDir, head.replace(/^ref: /, '')), ...written].join(' ');
}
