import type { LoggedChange } from '../repo/git/change-log';
import { isStored, readContents } from '../repo/git/revision';
import type { RepoView } from './repo-view';

/** The named entries of a file, such as its scripts or its headings, each with what identifies it under any name. */
export type Entries = readonly (readonly [name: string, body: string])[];

/** Reads one kind of entries from versions of files, which are given as pairs of an id and a path. */
export async function readEntries(
  { repo, surroundings }: RepoView,
  kind: string,
  versions: Iterable<readonly [id: string, path: string]>,
  read: (text: string, path: string) => Entries,
): Promise<Map<string, ReadonlyMap<string, string>>> {
  const table = surroundings.cache.table<Entries>(kind, repo.checkout.commonDir);
  const paths = new Map(versions);
  const found = new Map<string, ReadonlyMap<string, string>>();
  for (const id of paths.keys()) if (table.has(id)) found.set(id, new Map(table.get(id)));
  await readContents(
    repo,
    [...paths.keys()].filter((id) => !found.has(id)),
    (id, bytes) => {
      const entries = read(bytes.toString(), paths.get(id) ?? '');
      found.set(id, new Map(isStored(id) ? table.set(id, entries) : entries));
    },
  );
  return found;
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
    const renamed = [...after].filter(
      ([other, text]) => text !== '' && text === body && !before[0]?.has(other),
    );
    const next = renamed.length === 1 ? (renamed[0]?.[0] ?? null) : null;
    const [later] = next === null ? [] : removalsOfEntry(next, changes.slice(0, index), entries);
    return { change, successor: later ? later.successor : next };
  });
}
