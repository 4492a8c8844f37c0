import { join, relative } from 'node:path';
import { groupBy } from '../../base/collections';
import { GuardError } from '../../base/errors';
import { tidyPath } from '../../base/globs';
import { pathWithin, realPath } from '../../base/paths';
import { filesFor, REVIEWS_FOLDER } from '../../review/store';
import type { Store } from '../../review/store';
import type { StoredVerdict } from '../../review/verdict';
import type { Change, Vault } from '../../vault/vault';

export interface NewVerdict {
  readonly store: Store;
  readonly verdict: StoredVerdict;
}

/** The path in a plan of one of a store's files. A store that a symlink leads out of its repo is not written to. */
export function planPathOf(vault: Vault, { root }: Store, path: string): string {
  if (pathWithin(realPath(root), realPath(join(root, path))) === null)
    throw new GuardError(
      'WriteFailed',
      `${REVIEWS_FOLDER} leads outside ${root}, so nothing was written`,
      'Replace the symlink by a folder.',
    );
  return tidyPath(relative(vault.root, join(root, path)));
}

/** The changes that add some verdicts to their stores. */
export function additionsOf(vault: Vault, verdicts: readonly NewVerdict[]): Change[] {
  return [...groupBy(verdicts, ({ store }) => store)].flatMap(([store, group]) =>
    filesFor(group.map(({ verdict }) => verdict)).flatMap(({ path, text }) => {
      const before = store.files.find(({ name }) => path.endsWith(`/${name}`))?.text ?? null;
      return before === text ? [] : { path: planPathOf(vault, store, path), before, after: text };
    }),
  );
}
