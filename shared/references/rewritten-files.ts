import { posix } from 'node:path';
import { getOrAdd, groupBy } from '../base/collections';
import type { LoggedChange, LoggedCommit } from '../repo/git/change-log';
import type { FileVersion } from '../repo/git/own-content';
import { dialectsOf } from '../repo/git/rename-pairs';
import type { Rename, Renames } from '../repo/git/renames';
import type { RepoView } from './repo-view';

/** A file that a commit removed, and one that it added. */
interface Pair {
  readonly removal: LoggedChange;
  readonly addition: LoggedChange;
}

/** In a commit that edits more files than this, no mention is looked for. */
const MAX_EDITS = 100;
/** Among more new files of one folder, or of one name, none is taken for a removed one. */
const MAX_CANDIDATES = 5;
/** So many of a folder's files are looked at, to see whether they went the same way. */
const MAX_COMPANIONS = 20;

const folderOf = ({ path }: LoggedChange): string => posix.dirname(path);
const placeOf = (change: LoggedChange): string => `${folderOf(change)}/*${dialectsOf(change.path)[0]}`;
const nameOf = ({ path }: LoggedChange): string => posix.basename(path);
const staysInFolder = ({ removal, addition }: Pair): boolean => folderOf(removal) === folderOf(addition);

const versionsOf = ({ removal, addition }: Pair): [FileVersion, FileVersion] => [
  [removal.path, removal.before[0] ?? ''],
  [addition.path, addition.after ?? ''],
];

/** Pairs each removal with the files that its commit added in the same folder and language, or under the same name. */
function pairsOf(removals: readonly LoggedChange[]): Pair[] {
  const known = new Map<LoggedCommit, Map<string, LoggedChange[]>>();
  return removals.flatMap((removal) => {
    const added = getOrAdd(known, removal.commit, () => {
      const all = removal.commit.changes.filter(({ before }) => before.length === 0);
      return new Map([...groupBy(all, placeOf), ...groupBy(all, nameOf)]);
    });
    return [placeOf(removal), nameOf(removal)]
      .map((key) => added.get(key) ?? [])
      .flatMap((some) => (some.length <= MAX_CANDIDATES ? some : []))
      .map((addition) => ({ removal, addition }));
  });
}

/** Whether the commit put the new name into a line of another file that had the old one. */
async function isMentionedInstead(pair: Pair, { contents }: Renames): Promise<boolean> {
  const edits = pair.removal.commit.changes.filter(
    ({ before, after }) => before.length > 0 && after !== null,
  );
  return edits.length <= MAX_EDITS && (await contents.hasSwappedMention(versionsOf(pair), edits));
}

/** Whether another file surely went from the old folder to the new one. */
async function wentAlong({ removal, addition }: Pair, renames: Renames): Promise<boolean> {
  const others = removal.commit.changes.filter(
    (one) => one.after === null && one !== removal && folderOf(one) === folderOf(removal),
  );
  const moves = await renames.renamesOf(others.slice(0, MAX_COMPANIONS));
  return [...moves.values()].some(
    ({ to, isCertain }) => isCertain && posix.dirname(to) === folderOf(addition),
  );
}

/**
 * Finds the files that moved and had most of their lines edited at once, as when a word of the project changes. Such a
 * file keeps most of its words, and the rest of the commit follows it. Where a second file has those words too, it
 * may have been split or merged, and is a guess.
 */
export async function findRewrites(paths: readonly string[], view: RepoView): Promise<Map<string, Rename>> {
  const [{ log, renames }, { files }] = await Promise.all([view.past(), view.present()]);
  const pairs = pairsOf(paths.flatMap((path) => log.removalsOf(path)[0] ?? [])).filter(({ addition }) =>
    files.has(addition.path),
  );
  const origins = await renames.originsOf(pairs.map(({ addition }) => addition));
  const open = pairs.filter(({ addition }) => !origins.has(addition));
  const areAlike = await renames.contents.haveLikeWords(open.map(versionsOf));
  const alike = open.filter((_pair, index) => areAlike[index]);
  const rivals = groupBy(
    alike.flatMap(({ removal, addition }) => [removal, addition]),
    (change) => change,
  );
  const found = new Map<string, Rename>();
  for (const pair of alike) {
    const { removal, addition } = pair;
    if (!(await (staysInFolder(pair) ? isMentionedInstead : wentAlong)(pair, renames))) continue;
    const isCertain = [removal, addition].every((change) => rivals.get(change)?.length === 1);
    found.set(removal.path, { from: removal.path, to: addition.path, isCertain });
  }
  return found;
}
