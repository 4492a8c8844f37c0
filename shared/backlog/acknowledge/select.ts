import { relative, resolve } from 'node:path';
import type { Workspace } from '../../engine/workspace';
import { isGlob, matcher, tidyPath } from '../../base/globs';
import type { PathTest } from '../../base/globs';
import { statOf } from '../../base/paths';
import { inScope } from '../../vault/listing';
import { checkedRepo, discover } from '../../engine/discover';

export interface Selection {
  /** Whether a path in the vault is one of those that were asked for. */
  readonly has: PathTest;
  /** What to hand to `check`, which reads everything when this is empty. */
  readonly paths: readonly string[];
}

/**
 * What the typed notes, files, folders and globs stand for. A glob may start in the current folder, at the repo's
 * root or at the vault's. `recorded` are the paths that may be typed although their files are gone.
 */
export async function select(
  workspace: Workspace,
  typed: readonly string[],
  recorded: ReadonlySet<string>,
): Promise<Selection> {
  const { host, vault } = workspace;
  const isIncluded = host.include?.length ? inScope(workspace.scope) : () => true;
  if (typed.length === 0) return { has: isIncluded, paths: [] };

  const repo = checkedRepo(workspace);
  const bases = [host.cwd ?? vault.root, repo?.root ?? vault.root, vault.root];
  const isAbsent = (one: string): boolean => !bases.some((base) => statOf(resolve(base, one)));
  const patterns = typed.filter((one) => (isGlob(one) || recorded.has(tidyPath(one))) && isAbsent(one));
  const paths = typed.filter((one) => !patterns.includes(one));
  const found = paths.length > 0 ? await discover(workspace, repo, paths) : [];
  const named = new Set(found.map(({ notePath }) => notePath.normalize('NFC')));
  const matches = matcher(patterns, { nocase: true });
  const isTyped = (path: string): boolean =>
    named.has(path.normalize('NFC')) ||
    bases.some((base) => matches(tidyPath(relative(base, resolve(vault.root, path)))));
  return { has: (path) => isIncluded(path) && isTyped(path), paths: patterns.length > 0 ? [] : paths };
}
