import { unique } from '../../base/collections';
import type { DeclarationChange } from '../../repo/code/declaration-history';
import { declaresOwnNames, isData } from '../../repo/code/file-kinds';
import type { LoggedChange } from '../../repo/git/change-log';
import { readFacts } from '../../references/entry-history';
import type { FirstMention } from '../../references/first-mentions';
import type { Past, RepoView } from '../../references/repo-view';
import { lastRemoval, lookBack } from '../../references/timing';

/** The removal of a module of some name that came after a mention, or shortly before it. */
export function findModuleRemoval(
  { log, former }: Past,
  name: string,
  mention: FirstMention,
): LoggedChange | undefined {
  return lastRemoval(
    former
      .modulesNamed(name)
      .filter((path) => declaresOwnNames(path) && !isData(path))
      .flatMap((path) => log.removalsOf(path))
      .filter(({ commit }) => !lookBack(log, mention).has(commit))
      .sort((a, b) => a.commit.index - b.commit.index),
    mention,
  );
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
  view: RepoView,
  ids: readonly string[],
): Promise<Map<string, string[]>> {
  const versions = ids.map((id) => [id, ''] as const);
  return readFacts(view, 'declared-names', versions, (text) =>
    unique(view.declarationReader.read('', Buffer.from(text)).map(({ name }) => name)),
  );
}
