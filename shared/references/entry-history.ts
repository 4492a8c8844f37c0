import type { PathTest } from '../base/globs';
import type { Tree } from '../repo/git/contents';
import { getOrAdd, groupBy } from '../base/collections';
import type { LoggedChange } from '../repo/git/change-log';
import { isStored, readContents } from '../repo/git/revision';
import type { RepoView } from './repo-view';

/** The named entries of a file, such as its scripts or its headings, each with what identifies it under any name. */
export type Entries = readonly (readonly [name: string, body: string])[];

type Versions = Iterable<readonly [id: string, path: string]>;

/**
 * Reads one kind of fact from versions of files, which are given as pairs of an id and a path. The answers are cached
 * by id. A version that this clone lacks gets none.
 */
export async function readFacts<Fact>(
  { repo, surroundings }: RepoView,
  kind: string,
  versions: Versions,
  read: (text: string, path: string) => Fact,
): Promise<Map<string, Fact>> {
  const table = surroundings.cache.table<Fact>(kind, repo.checkout.commonDir);
  const paths = new Map(versions);
  const found = new Map<string, Fact>();
  for (const id of paths.keys()) if (table.has(id)) found.set(id, table.get(id) as Fact);
  await readContents(
    repo,
    [...paths.keys()].filter((id) => !found.has(id)),
    (id, bytes) => {
      const fact = read(bytes.toString(), paths.get(id) ?? '');
      found.set(id, isStored(id) ? table.set(id, fact) : fact);
    },
  );
  return found;
}

/** The same for entries, which can then be looked up by name. */
export async function readEntries(
  view: RepoView,
  kind: string,
  versions: Versions,
  read: (text: string, path: string) => Entries,
): Promise<Map<string, ReadonlyMap<string, string>>> {
  const facts = await readFacts(view, kind, versions, read);
  return new Map([...facts].map(([id, entries]) => [id, new Map(entries)]));
}

/** The versions of those files of a tree whose paths pass a test. */
export function versionsWhere(files: Tree, test: PathTest): [id: string, path: string][] {
  const versions: [id: string, path: string][] = [];
  files.forEach((id, path) => test(path) && versions.push([id, path]));
  return versions;
}

export function versionsIn(changes: readonly LoggedChange[]): [id: string, path: string][] {
  return changes.flatMap(({ path, before, after }) =>
    [...before, ...(after === null ? [] : [after])].map((id): [string, string] => [id, path]),
  );
}

/** What became of an entry in a file's history. */
export interface EntryRemoval {
  readonly change: LoggedChange;
  /** The name that the same entry has had since, through any number of renames. */
  readonly successor: string | null;
}

type Version = ReadonlyMap<string, string>;

/** Kept for each pair of versions, since one commit may rename thousands of entries. */
const additions = new WeakMap<Version, Map<Version, Map<string, string[]>>>();

/** The names that a change added, by their bodies. */
function addedByBody(before: Version, after: Version): Map<string, string[]> {
  const byEarlier = getOrAdd(additions, after, () => new Map<Version, Map<string, string[]>>());
  return getOrAdd(byEarlier, before, () =>
    groupBy(after.keys(), (name) => (before.has(name) ? null : (after.get(name) ?? null))),
  );
}

/** The changes that removed an entry, of some that are newest first. */
export function removalsOfEntry(
  name: string,
  changes: readonly LoggedChange[],
  entries: ReadonlyMap<string, ReadonlyMap<string, string>>,
): EntryRemoval[] {
  return changes.flatMap((change, index) => {
    const before = change.before.map((id) => entries.get(id));
    const after = change.after === null ? new Map<string, string>() : entries.get(change.after);
    if (!after || after.has(name) || before.length === 0 || !before.every((one) => one?.has(name))) return [];
    const body = before[0]?.get(name);
    const [renamed = null, rival] = (body && before[0] && addedByBody(before[0], after).get(body)) || [];
    const next = rival === undefined ? renamed : null;
    const [later] = next === null ? [] : removalsOfEntry(next, changes.slice(0, index), entries);
    return { change, successor: later ? later.successor : next };
  });
}
