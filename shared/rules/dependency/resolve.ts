import { unique } from '../../base/collections';
import { readManifests, unreadableManifest } from '../../references/manifests';
import { projectNames } from '../../references/not-ours';
import { ABSENT, excused, HOLDS, uncheckedIn } from '../../references/outcome';
import type { Citation, Outcome, Outcomes } from '../../references/outcome';
import type { RepoView } from '../../references/repo-view';
import { findCause } from '../../references/timing';
import { findNames } from '../../repo/code/find-names';
import { readDependencyHistory } from './history';
import { packageKey } from './tokens';

/** A package is broken when a manifest of the project had it, and none has it now. */
export async function checkDependencies(
  citations: readonly Citation[],
  view: RepoView,
  outcomes: Outcomes,
): Promise<void> {
  const { repo, surroundings } = view;
  const manifests = await readManifests(view);
  const present = new Set(
    [...manifests.values()]
      .flatMap((one) => [one?.name ?? [], one?.dependencies ?? [], one?.indirect ?? [], one?.programs ?? []].flat())
      .map(packageKey),
  );
  const absent = citations.filter((citation) => {
    if (present.has(citation.reference.target)) outcomes.set(citation, HOLDS);
    else if (citation.reference.isMoot) outcomes.set(citation, ABSENT);
    return !outcomes.has(citation);
  });
  if (absent.length === 0) return;

  const { removals, incomplete } = await readDependencyHistory(view);
  const hasGaps = incomplete.length > 0 || (repo.isShallow && manifests.size > 0);
  const doubtful = absent.filter((citation) => {
    if (!hasGaps && !removals.has(citation.reference.target)) outcomes.set(citation, ABSENT);
    return !outcomes.has(citation);
  });
  if (doubtful.length === 0) return;

  const [{ log, mentions }, { revision }] = await Promise.all([view.past(), view.present()]);
  const [filesWith] = await Promise.all([
    findNames(repo, revision, unique(doubtful.map(({ reference }) => reference.text)), surroundings.cache),
    mentions.load(doubtful),
  ]);
  const ownNames = projectNames(repo);
  const judge = ({ subject, reference }: Citation): Outcome => {
    const { text, target, isPlanned } = reference;
    const mention = mentions.of(subject, reference);
    const isInCode = !!filesWith.get(text)?.length;
    const found = findCause(log, mention, removals.get(target) ?? []);
    if (!found) {
      const isInDoubt = !mention.isKnown || incomplete.some((commit) => !mention.seen.has(commit));
      return isInDoubt && !isInCode && !isPlanned ? uncheckedIn(repo) : ABSENT;
    }
    const { removal, cause } = found;
    if (manifests.get(removal.path) === null) return unreadableManifest(removal.path);
    if (ownNames.has(target)) return excused('own-name');
    return {
      ...cause,
      status: 'gone',
      code: 'cited_dependency_gone',
      message: `${text} is no longer a dependency; it was in ${removal.path}`,
      signals: [...cause.signals, 'unproven-kind', ...(isInCode ? (['code-has-word'] as const) : [])],
    };
  };
  for (const citation of doubtful) outcomes.set(citation, judge(citation));
}
