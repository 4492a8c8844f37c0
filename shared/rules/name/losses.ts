import { groupBy } from '../../base/collections';
import type { DeclarationChange } from '../../repo/code/declaration-history';
import { DeclarationReader } from '../../repo/code/declarations';
import { declaresOwnNames, isData } from '../../repo/code/file-kinds';
import type { LoggedChange } from '../../repo/git/change-log';
import { readContents } from '../../repo/git/revision';
import type { FirstMention } from '../../references/first-mentions';
import type { Past, RepoView } from '../../references/repo-view';

/** A module or a component is named after its file, whether or not the file declares that name. */
export const moduleNameOf = (path: string): string =>
  /^[^.]*/.exec(path.slice(path.lastIndexOf('/') + 1))?.[0] ?? '';

/** Gives the newest removal of a module of some name that a mention had not seen. */
export function moduleRemovalFinder({
  log,
  former,
}: Past): (name: string, mention: FirstMention) => LoggedChange | null {
  const byName = groupBy(log.paths, moduleNameOf);
  return (name, { seen }) =>
    (byName.get(name) ?? [])
      .filter((path) => former.has(path) && declaresOwnNames(path) && !isData(path))
      .flatMap((path) => log.removalsOf(path))
      .sort((a, b) => a.commit.index - b.commit.index)
      .find(({ commit }) => !seen.has(commit)) ?? null;
}

/** The version that a name's file had when the name was first mentioned. Null when there was no such file yet. */
export function versionAtMention(
  { log }: Past,
  { path }: Pick<DeclarationChange, 'path'>,
  mention: FirstMention,
): string | null {
  const known = mention.commit ? log.ancestorsOf(mention.commit) : mention.seen;
  return log.changesTo(path).find(({ commit }) => known.has(commit))?.after ?? null;
}

/** The names that each of some versions of source files declares. */
export async function readDeclaredNames(
  { repo }: RepoView,
  ids: Iterable<string>,
): Promise<Map<string, Set<string>>> {
  const [reader, declared] = [new DeclarationReader(), new Map<string, Set<string>>()];
  await readContents(repo, new Set(ids), (id, bytes) => {
    declared.set(id, new Set(reader.read('', bytes).map(({ name }) => name)));
  });
  return declared;
}
