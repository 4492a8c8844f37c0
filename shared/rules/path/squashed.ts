import { posix } from 'node:path';
import { getOrAdd, groupBy, unique } from '../../base/collections';
import { findUntracked } from '../../references/not-ours';
import { readNoteVersions } from '../../references/note-versions';
import type { Outcomes } from '../../references/outcome';
import type { RepoView } from '../../references/repo-view';
import type { LoggedCommit } from '../../repo/git/change-log';
import type { OpenPath } from './present';
import { isWholeFilePath } from './tokens';

/** The files that one commit added, by their names and by their folders and extensions. */
interface Additions {
  readonly byName: ReadonlyMap<string, string[]>;
  readonly byPlace: ReadonlyMap<string, string[]>;
}

const placeOf = (path: string): string => `${posix.dirname(path)}/*${posix.extname(path)}`;

function additionsOf({ changes }: LoggedCommit): Additions {
  const paths = changes.flatMap(({ path, before }) => (before.length === 0 ? path : []));
  return { byName: groupBy(paths, (path) => posix.basename(path)), byPlace: groupBy(paths, placeOf) };
}

/** The one new file that has the path's name or else stands in its folder, and that the note does not name itself. */
function standInFor({ citation, end, readings }: OpenPath, { byName, byPlace }: Additions): string | null {
  const near =
    byName.get(posix.basename(end)) ?? readings.flatMap(({ path }) => byPlace.get(placeOf(path)) ?? []);
  const isNamed = (path: string): boolean =>
    citation.subject.note.text.includes(path.split('/').slice(-2).join('/'));
  const [only, rival] = near;
  return only !== undefined && rival === undefined && !isNamed(only) ? only : null;
}

/**
 * A file that was made, cited and renamed on one branch leaves no trace of its old path once the branch is squashed.
 * What is left is a commit that brings a line about a path, and a new file close to that path. This reports those
 * of some paths that never existed.
 */
export async function reportSquashed(
  neverThere: readonly OpenPath[],
  view: RepoView,
  outcomes: Outcomes,
): Promise<void> {
  const [{ files }, { log, renames, mentions }] = await Promise.all([view.present(), view.past()]);
  // A path whose first folder the repo lacks is that of some other project.
  const startsInRepo = ({ end, readings }: OpenPath): boolean =>
    end.includes('/') && readings.some(({ base }) => files.has(posix.join(base, end.split('/')[0] ?? '')));
  const whole = neverThere.filter((one) => {
    const { isPlanned, target } = one.citation.reference;
    return !one.leadsToAnother && !isPlanned && isWholeFilePath(target) && startsInRepo(one);
  });
  const noteOf = ({ citation }: OpenPath): string => view.pathOf(citation.subject) ?? '';
  const versions = await readNoteVersions(log, renames, unique(whole.map(noteOf)));
  const additions = new Map<LoggedCommit, Additions>();
  const standIn = (one: OpenPath, commit: LoggedCommit | null): string | null =>
    commit && log.firstParent(commit)
      ? standInFor(
          one,
          getOrAdd(additions, commit, () => additionsOf(commit)),
        )
      : null;
  // To find when a line was written takes the note's old texts, so that is done only where a file could stand in.
  const suspects = whole.filter(
    (one) =>
      files.endingIn(posix.basename(one.end)).length === 1 ||
      versions.get(noteOf(one))?.some(({ commit }) => standIn(one, commit)),
  );
  await mentions.load(suspects.map(({ citation }) => citation));
  const untracked = await findUntracked(
    view.repo,
    suspects.map(({ end }) => end),
  );
  for (const one of suspects) {
    const { citation, end } = one;
    const path = standIn(one, mentions.of(citation.subject, citation.reference).commit);
    if (path === null || path === noteOf(one) || untracked.has(end)) continue;
    outcomes.set(citation, {
      status: 'missing',
      code: 'cited_path_gone',
      target: end,
      message: `no commit has ${end}; the one that wrote this line added ${path}`,
      signals: ['never-held'],
      ...(files.has(path) && { guess: path }),
    });
  }
}
