import { contentKey } from '../../base/cache';
import type { Cache } from '../../base/cache';
import { getOrAdd, unique } from '../../base/collections';
import type { Tree } from '../git/contents';
import type { Repo } from '../git/repo';
import { isStored, readContents } from '../git/revision';
import type { Revision } from '../git/revision';
import { DeclarationReader } from './declarations';
import type { Declaration } from './declarations';
import { declaresOwnNames, isCode } from './file-kinds';
import { wordSearch } from './word-search';

/** No more files than this are listed for one name. */
export const MAX_FILES_FOR_NAME = 40;

/** Once more stored files than this are new, a search starts afresh from the present commit. */
const MAX_NEWER_FILES = 40;

/** One version of one code file: its id, a NUL and its path. */
type File = string;

const idOf = (file: File): string => file.slice(0, file.indexOf('\0'));
const pathOf = (file: File): string => file.slice(file.indexOf('\0') + 1);
const isInGit = (file: File): boolean => isStored(idOf(file));

const codeFiles = new WeakMap<Tree, readonly File[]>();

const codeFilesOf = (tree: Tree): readonly File[] => getOrAdd(codeFiles, tree, () => listCodeFiles(tree));

/** Those that are only on disk come first. Of several files with the same content, only the first counts. */
function listCodeFiles(tree: Tree): File[] {
  const byId = new Map<string, File>();
  // A project's scripts may live beside its notes, so the vault's folder is searched too.
  for (const [path, id] of tree) if (!byId.has(id) && isCode(path)) byId.set(id, `${id}\0${path}`);
  const files = [...byId.values()];
  return [...files.filter((file) => !isInGit(file)), ...files.filter(isInGit)];
}

/** For each name, the indexes of the files that use it. */
async function search(
  repo: Repo,
  files: readonly File[],
  names: readonly string[],
): Promise<{ found: Map<string, number[]>; isComplete: boolean }> {
  const found = new Map(names.map((name): [string, number[]] => [name, []]));
  if (names.length === 0 || files.length === 0) return { found, isComplete: true };
  const indexOf = new Map(files.map((file, index) => [idOf(file), index]));
  const wordsIn = wordSearch(names);
  const unread = await readContents(repo, indexOf.keys(), (id, bytes) => {
    const index = indexOf.get(id) ?? 0;
    for (const name of wordsIn(pathOf(files[index] ?? ''), bytes)) found.get(name)?.push(index);
  });
  return { found, isComplete: unread.size === 0 };
}

/**
 * Searches the code files of a commit. The cache may answer for an earlier commit, as long as it has all the names
 * and few files have changed since. So the result says which files were searched.
 */
async function searchCommitted(
  repo: Repo,
  { committed }: Revision,
  present: readonly File[],
  names: readonly string[],
  cache: Cache,
): Promise<{ files: readonly File[]; usesOf: (name: string) => readonly number[] }> {
  const table = cache.table<number[]>('names', repo.checkout.commonDir);
  const latest = cache.table<{ key: string; files: readonly File[] }>('searched', repo.root);
  let searched = latest.get('latest');
  const earlier = new Set(searched?.files);
  const newerCount = present.filter((file) => isInGit(file) && !earlier.has(file)).length;
  const lacks = (name: string): boolean => !table.has(`${searched?.key} ${name}`);
  if (!searched || newerCount > MAX_NEWER_FILES || names.some(lacks)) {
    const files = codeFilesOf(committed);
    const key = contentKey(files.join('\n')).slice(0, 20);
    if (key !== searched?.key) searched = latest.set('latest', { key, files });
  }
  const { key, files } = searched;
  const { found, isComplete } = await search(repo, files, names.filter(lacks));
  if (isComplete) for (const [name, indexes] of found) table.set(`${key} ${name}`, indexes);
  return { files, usesOf: (name) => found.get(name) ?? table.get(`${key} ${name}`) ?? [] };
}

/** For each name, the code files that use it outside a comment. The list is empty for a name that is absent. */
export async function findNames(
  repo: Repo,
  revision: Revision,
  names: readonly string[],
  cache: Cache,
): Promise<Map<string, string[]>> {
  if (names.length === 0) return new Map();
  const present = codeFilesOf(revision.files);
  const known = await searchCommitted(repo, revision, present, names, cache);
  const isKnown = new Set(known.files);
  const newer = present.filter((file) => !isKnown.has(file));
  const { found } = await search(repo, newer, names);

  const placeOf = new Map(present.map((file, place) => [file, place]));
  const placesOf = (files: readonly File[]): number[] => files.map((file) => placeOf.get(file) ?? -1);
  const [knownPlaces, newerPlaces, paths] = [placesOf(known.files), placesOf(newer), present.map(pathOf)];
  const pathsWith = (name: string): string[] =>
    [
      ...known.usesOf(name).map((index) => knownPlaces[index] ?? -1),
      ...(found.get(name) ?? []).map((index) => newerPlaces[index] ?? -1),
    ]
      .filter((place) => place !== -1)
      .sort((a, b) => a - b)
      .slice(0, MAX_FILES_FOR_NAME)
      .map((place) => paths[place] ?? '');
  return new Map(names.map((name) => [name, pathsWith(name)]));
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
