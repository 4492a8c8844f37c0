import { contentKey } from '../base/cache';
import type { Cache } from '../base/cache';
import { getOrAdd, groupBy, unique } from '../base/collections';
import type { Repo } from '../git/repo';
import { isStored, readContents } from '../git/revision';
import type { Revision } from '../git/revision';
import { DeclarationReader } from './declarations';
import type { Declaration } from './declarations';
import { declaresOwnNames, isCode } from './file-kinds';
import { wordSearch } from './word-search';

/** No more files than this are listed for one name. */
export const MAX_FILES_FOR_NAME = 40;

type File = readonly [path: string, id: string];

async function search(
  repo: Repo,
  files: readonly File[],
  names: readonly string[],
): Promise<{ found: Map<string, string[]>; isComplete: boolean }> {
  const found = new Map(names.map((name): [string, string[]] => [name, []]));
  const byId = groupBy(names.length > 0 ? files : [], ([, id]) => id);
  const wordsIn = wordSearch(names);
  const unread = await readContents(repo, byId.keys(), (id, bytes) => {
    const path = byId.get(id)?.[0]?.[0] ?? '';
    for (const name of wordsIn(path, bytes)) {
      const paths = found.get(name) ?? [];
      if (paths.length < MAX_FILES_FOR_NAME) paths.push(path);
    }
  });
  return { found, isComplete: unread.size === 0 };
}

/** For each name, the code files that use it outside a comment. The list is empty for a name that is absent. */
export async function findNames(
  repo: Repo,
  { files }: Revision,
  names: readonly string[],
  cache: Cache,
): Promise<Map<string, string[]>> {
  // A project's scripts may live beside its notes, so the vault's folder is searched too.
  const code = [...files].filter(([path]) => isCode(path));
  const stored = code.filter(([, id]) => isStored(id));
  const table = cache.table<string[]>('names', repo.checkout.commonDir);
  const codeKey = contentKey(stored.join()).slice(0, 20);
  const keyOf = (name: string): string => `${codeKey} ${name}`;
  const [inGit, onDisk] = await Promise.all([
    search(
      repo,
      stored,
      names.filter((name) => !table.has(keyOf(name))),
    ),
    search(
      repo,
      code.filter(([, id]) => !isStored(id)),
      names,
    ),
  ]);
  if (inGit.isComplete) for (const [name, paths] of inGit.found) table.set(keyOf(name), paths);
  return new Map(
    names.map((name) => [
      name,
      [...(onDisk.found.get(name) ?? []), ...(inGit.found.get(name) ?? table.get(keyOf(name)) ?? [])],
    ]),
  );
}

export interface PlacedDeclaration extends Declaration {
  readonly path: string;
}

/** The signatures and values of some names, in the files that are listed for each. */
export async function findDeclarations(
  repo: Repo,
  { files }: Revision,
  pathsByName: ReadonlyMap<string, readonly string[]>,
  cache: Cache,
): Promise<Map<string, PlacedDeclaration[]>> {
  const table = cache.table<Declaration[]>('declared', repo.checkout.commonDir);
  const paths = unique([...pathsByName.values()].flat()).filter(declaresOwnNames);
  const pathById = new Map(paths.map((path) => [files.get(path) ?? '', path]));
  const [reader, read] = [new DeclarationReader(), new Map<string, Declaration[]>()];
  await readContents(
    repo,
    [...pathById.keys()].filter((id) => !table.has(id)),
    (id, bytes) => {
      const declarations = unique(reader.read(pathById.get(id) ?? '', bytes)).filter(
        ({ text }) => text !== '',
      );
      read.set(id, isStored(id) ? table.set(id, declarations) : declarations);
    },
  );
  const found = new Map<string, PlacedDeclaration[]>();
  for (const [id, path] of pathById) {
    for (const declaration of read.get(id) ?? table.get(id) ?? [])
      if (pathsByName.has(declaration.name))
        getOrAdd(found, declaration.name, () => []).push({ path, ...declaration });
  }
  return found;
}
