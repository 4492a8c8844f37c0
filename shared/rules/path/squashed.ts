import { posix } from 'node:path';
import { findUntracked } from '../../references/not-ours';
import type { Outcomes } from '../../references/outcome';
import type { RepoView } from '../../references/repo-view';
import type { OpenPath } from './present';
import { isWholeFilePath } from './tokens';

/**
 * A file that was made, cited and moved on one branch leaves no trace of its old path once the branch is squashed.
 * What is left is a commit that brings a line about a path, and the repo's only file of that name somewhere else.
 * This reports those of some paths that never existed.
 */
export async function reportSquashed(
  neverThere: readonly OpenPath[],
  view: RepoView,
  outcomes: Outcomes,
): Promise<void> {
  const [{ files }, { log, mentions }] = await Promise.all([view.present(), view.past()]);
  // A path whose first folder the repo lacks is that of some other project.
  const startsInRepo = ({ end, readings }: OpenPath): boolean =>
    end.includes('/') && readings.some(({ base }) => files.has(posix.join(base, end.split('/')[0] ?? '')));
  const suspects = neverThere.flatMap((one) => {
    const { subject, reference } = one.citation;
    if (one.leadsToAnother || reference.isPlanned || !isWholeFilePath(reference.target)) return [];
    const [path, rival] = files.endingIn(posix.basename(one.end));
    if (path === undefined || rival !== undefined || path === view.pathOf(subject)) return [];
    const isNamed = subject.note.text.includes(path.split('/').slice(-2).join('/'));
    return !isNamed && startsInRepo(one) ? { ...one, path } : [];
  });
  await mentions.load(suspects.map(({ citation }) => citation));
  const untracked = await findUntracked(
    view.repo,
    suspects.map(({ end }) => end),
  );
  for (const { citation, end, path } of suspects) {
    const { commit } = mentions.of(citation.subject, citation.reference);
    const cameWithLine = log.changesTo(path).some((one) => one.commit === commit && one.before.length === 0);
    if (!commit || !log.firstParent(commit) || !cameWithLine || untracked.has(end)) continue;
    outcomes.set(citation, {
      status: 'missing',
      code: 'cited_path_gone',
      target: end,
      message: `no commit has ${end}; the one that wrote this line added ${path}`,
      signals: ['never-held'],
      guess: path,
    });
  }
}
