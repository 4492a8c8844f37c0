import { contentKey } from '../../base/cache';
import type { Cache } from '../../base/cache';
import { getOrAdd, groupBy, unique } from '../../base/collections';
import type { Tree } from '../git/contents';
import type { Repo } from '../git/repo';
import { isStored, readContents } from '../git/revision';
import type { Revision } from '../git/revision';
import { DeclarationReader, sourceIn } from './declarations';
import type { Declaration } from './declarations';
import { declaresOwnNames, isCode } from './file-kinds';
import { declarationsOf } from './name-differences';
import { wordSearch } from './word-search';

/** No more files than this are listed for one name. */
export const MAX_FILES_FOR_NAME = 40;

/** Once more stored files than this are new, a search starts afresh from the present commit. */
const MAX_NEWER_FILES = 40;

/** Code files, each as a path and the id of its content at the same index. */
interface Files {
  readonly ids: readonly string[];
  readonly paths: readonly string[];
}

/** With the index of each id. */
type CodeFiles = Files & { readonly indexOf: ReadonlyMap<string, number> };

const codeFiles = new WeakMap<Tree, CodeFiles>();

/** Those that are only on disk come first. Of several files with the same content, only the first counts. */
function codeFilesOf(tree: Tree): CodeFiles {
  return getOrAdd(codeFiles, tree, () => {
    const [indexOf, paths] = [new Map<string, number>(), [] as string[]];
    // A project's scripts may live beside its notes, so the vault's folder is searched too.
    for (const isInGit of [false, true]) {
      tree.forEach((id, path) => {
        if (isStored(id) === isInGit && !indexOf.has(id) && isCode(path))
          indexOf.set(id, paths.push(path) - 1);
      });
    }
    return { ids: [...indexOf.keys()], paths, indexOf };
  });
}

/** For each name, the indexes of the files that use it, among those that have one of some ids. */
async function search(
  repo: Repo,
  { paths, indexOf }: CodeFiles,
  ids: readonly string[],
  names: readonly string[],
): Promise<{ found: Map<string, number[]>; unread: ReadonlySet<string> }> {
  const found = new Map(names.map((name): [string, number[]] => [name, []]));
  if (ids.length === 0 || names.length === 0) return { found, unread: new Set() };
  const wordsIn = wordSearch(names);
  const unread = await readContents(repo, ids, (id, bytes) => {
    const index = indexOf.get(id) ?? 0;
    for (const name of wordsIn(paths[index] ?? '', bytes)) found.get(name)?.push(index);
  });
  return { found, unread };
}

/** The files of a commit that was searched, as they compare with the present ones. */
interface Comparison {
  /** Stands for those files. */
  readonly key: string;
  /** Where each of them stands among the present ones, or -1. */
  readonly places: readonly number[];
  /** The ids of the present ones that are new. */
  readonly newer: readonly string[];
  /** For each name that has been asked for, the places of those new ones that use it. */
  readonly inNewer: Map<string, number[]>;
}

const comparisons = new WeakMap<CodeFiles, Comparison>();

function compare({ key, ids, paths }: Files & { key: string }, present: CodeFiles): Comparison {
  const isKnown = new Uint8Array(present.ids.length);
  const places = ids.map((id, index) => {
    const place = present.indexOf.get(id) ?? -1;
    if (place === -1 || present.paths[place] !== paths[index]) return -1;
    isKnown[place] = 1;
    return place;
  });
  return { key, places, newer: present.ids.filter((_id, place) => !isKnown[place]), inNewer: new Map() };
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
  const table = cache.table<number[]>('names', repo.checkout.commonDir);
  const latest = cache.table<Files & { key: string }>('searched', repo.root);

  // The cache may answer for an earlier commit, as long as it has all the names and few files have changed since.
  let searched = getOrAdd(comparisons, present, () =>
    compare(latest.get('latest') ?? { key: '', ids: [], paths: [] }, present),
  );
  const lacks = (name: string): boolean => !table.has(`${searched.key} ${name}`);
  let inCommit = new Map<string, number[]>();
  if (searched.newer.filter(isStored).length > MAX_NEWER_FILES || names.some(lacks)) {
    const committed = codeFilesOf(revision.committed);
    const { ids, paths } = committed;
    const key = contentKey(ids.join(), paths.join('\n')).slice(0, 20);
    if (key !== searched.key) searched = compare(latest.set('latest', { key, ids, paths }), present);
    comparisons.set(present, searched);
    const { found, unread } = await search(repo, committed, ids, names.filter(lacks));
    for (const [name, indexes] of found) table.set(`${key} ${name}`, indexes);
    const unreadPlaces = [...unread].flatMap((id) => committed.indexOf.get(id) ?? []);
    if (unread.size > 0) table.set(key, unique([...(table.get(key) ?? []), ...unreadPlaces]));
    inCommit = found;
  }
  const { places, newer, inNewer } = searched;
  const unasked = names.filter((name) => !inNewer.has(name));
  for (const [name, found] of (await search(repo, present, newer, unasked)).found) inNewer.set(name, found);
  // The key alone stands for the files that a partial clone lacked. It may have fetched them since.
  const lacked = (table.get(searched.key) ?? []).flatMap((index) => present.ids[places[index] ?? -1] ?? []);
  const inLacked = (await search(repo, present, lacked, names)).found;
  const pathsWith = (name: string): string[] =>
    (inCommit.get(name) ?? table.get(`${searched.key} ${name}`) ?? [])
      .map((index) => places[index] ?? -1)
      .filter((place) => place !== -1)
      .concat(inNewer.get(name) ?? [], inLacked.get(name) ?? [])
      .sort((a, b) => a - b)
      .filter((place, index, all) => place !== all[index - 1])
      .slice(0, MAX_FILES_FOR_NAME)
      .map((place) => present.paths[place] ?? '');
  return new Map(names.map((name) => [name, pathsWith(name)]));
}

export interface PlacedDeclaration extends Declaration {
  readonly path: string;
}

/** The declarations that have been read, by file and name. Those of a file that is only on disk are in no cache. */
const declaredIn = new WeakMap<Tree, Map<string, Declaration[]>>();

/** The signatures and values of some names, in the files that are listed for each. */
export async function findDeclarations(
  repo: Repo,
  { files }: Revision,
  pathsByName: ReadonlyMap<string, readonly string[]>,
  cache: Cache,
): Promise<Map<string, PlacedDeclaration[]>> {
  const table = cache.table<Declaration[]>('declared', repo.checkout.commonDir);
  const places = [...pathsByName].flatMap(([name, paths]) =>
    paths.filter(declaresOwnNames).map((path) => ({ name, path, id: files.get(path) ?? '' })),
  );
  const keyOf = ({ id, name }: (typeof places)[number]): string => `${id} ${name}`;
  const read = getOrAdd(declaredIn, files, () => new Map<string, Declaration[]>());
  const isKnown = (key: string): boolean => read.has(key) || table.has(key);
  const unknown = groupBy(places, (place) => (isKnown(keyOf(place)) ? null : place.id));
  const reader = new DeclarationReader();
  await readContents(repo, unknown.keys(), (id, bytes) => {
    const asked = unknown.get(id) ?? [];
    const source = sourceIn(asked[0]?.path ?? '', bytes);
    const all = unique(declarationsOf(new Set(asked.map(({ name }) => name)), [source], reader));
    const byName = groupBy(all, ({ name, text }) => (text === '' ? null : name));
    for (const place of asked) {
      const own = byName.get(place.name) ?? [];
      read.set(keyOf(place), isStored(id) ? table.set(keyOf(place), own) : own);
    }
  });
  const found = places.flatMap((place) =>
    (read.get(keyOf(place)) ?? table.get(keyOf(place)) ?? []).map((one) => ({ path: place.path, ...one })),
  );
  return groupBy(found, ({ name }) => name);
}
