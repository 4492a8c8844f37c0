import { getOrAdd } from '../base/collections';
import type { ChangeLog, LoggedChange } from '../repo/git/change-log';
import { readContents } from '../repo/git/revision';
import { versionsIn } from './entry-history';
import { isManifest } from './manifests';
import { oncePerLog } from './repo-view';
import type { RepoView } from './repo-view';

/** A version, as opposed to digits in a name such as `test:3.12`. */
const VERSION = /(?<=["'^~=<>@ ]v?)\d+\.\d[\w.+-]*/g;

interface Findings {
  readonly head: string | null;
  readonly places: [sha: string, path: string][];
  readonly isComplete: boolean;
}

/** A change of which this clone lacks a version may have done anything, and so is kept. */
async function findTelling({ repo }: RepoView, log: ChangeLog, earlier?: Findings): Promise<Findings> {
  const earlierHead = log.find(earlier?.head ?? '');
  const known =
    earlier &&
    earlierHead?.sha &&
    log.ancestorsOf(log.uncommitted).has(earlierHead) &&
    log.ancestorsOf(earlierHead);
  const changes = known
    ? log.ownCommits.flatMap((commit) =>
        commit.sha === null || known.has(commit) ? [] : commit.changesWhere(isManifest),
      )
    : log.paths
        .filter(isManifest)
        .flatMap((path) => log.changesTo(path).filter(({ commit }) => commit.sha !== null));
  const [numbers, numberOf] = [new Map<string, number>(), new Map<string | null, number>()];
  const ids = versionsIn(changes).map(([id]) => id);
  const unread = await readContents(repo, ids, (id, bytes) => {
    const rest = bytes.toString('latin1').replace(VERSION, '');
    numberOf.set(
      id,
      getOrAdd(numbers, rest, () => numbers.size),
    );
  });
  const onlyRaisesVersions = ({ before, after }: LoggedChange): boolean =>
    numberOf.has(after) &&
    before.length > 0 &&
    before.every((id) => numberOf.get(id) === numberOf.get(after));
  const places = changes
    .filter((change) => !onlyRaisesVersions(change))
    .map(({ commit, path }): [string, string] => [commit.sha ?? '', path]);
  return {
    head: log.head?.sha ?? null,
    places: known ? [...places, ...earlier.places] : places,
    isComplete: unread.size === 0,
  };
}

/**
 * The committed changes to manifests that did more than raise a version, which is all that most of them do. They are
 * newest first. After a commit, only that one is read.
 */
export const readManifestChanges = oncePerLog(async (view): Promise<readonly LoggedChange[]> => {
  const { log } = await view.past();
  const { places } = await view.repo.remember<Findings>(
    'manifest-changes',
    [log.head?.sha ?? ''],
    (earlier) => findTelling(view, log, earlier),
    ({ isComplete }) => isComplete,
  );
  return places
    .flatMap(([sha, path]) => log.changeIn(sha, path) ?? [])
    .sort((a, b) => a.commit.index - b.commit.index);
});
