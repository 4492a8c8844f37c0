import { unique } from '../../base/collections';
import { readManifests, unreadableManifest } from '../../references/manifests';
import { projectNames } from '../../references/not-ours';
import { ABSENT, excused, HOLDS, uncheckedIn } from '../../references/outcome';
import type { Citation, Outcome, Outcomes } from '../../references/outcome';
import { oncePerState } from '../../references/repo-view';
import type { RepoView } from '../../references/repo-view';
import { findCause } from '../../references/timing';
import { findNames } from '../../repo/code/find-names';
import type { SignalId } from '../../signals/table';
import { manualTest } from '../link/manual';
import { readDependencyHistory } from './history';
import { readLockedPackages } from './locks';
import { packageKey } from './tokens';

const readPresentPackages = oncePerState(async (view): Promise<Set<string>> => {
  const names = [...(await readManifests(view)).values()].flatMap((one) =>
    [one?.name ?? [], one?.dependencies ?? [], one?.indirect ?? [], one?.programs ?? []].flat(),
  );
  return new Set(names.map(packageKey));
});

/** A package is broken when a manifest of the project had it, and none has it now. */
export async function checkDependencies(
  citations: readonly Citation[],
  view: RepoView,
  outcomes: Outcomes,
): Promise<void> {
  const { repo, surroundings } = view;
  const manifests = await readManifests(view);
  const present = await readPresentPackages(view);
  const absent = citations.filter((citation) => {
    if (present.has(citation.reference.target)) outcomes.set(citation, HOLDS);
    else if (citation.reference.isMoot) outcomes.set(citation, ABSENT);
    return !outcomes.has(citation);
  });
  if (absent.length === 0) return;

  const { removalsOf, incomplete } = await readDependencyHistory(view);
  const hasGaps = incomplete.length > 0 || (repo.isShallow && manifests.size > 0);
  const doubtful = absent.filter((citation) => {
    if (!hasGaps && removalsOf(citation.reference.target).length === 0) outcomes.set(citation, ABSENT);
    return !outcomes.has(citation);
  });
  if (doubtful.length === 0) return;

  const [{ log, mentions }, { revision }] = await Promise.all([view.past(), view.present()]);
  const texts = unique(doubtful.map(({ reference }) => reference.text));
  const [filesWith, locked, manualOf] = await Promise.all([
    findNames(repo, revision, texts, surroundings.cache),
    readLockedPackages(view),
    manualTest(view),
    mentions.load(doubtful),
  ]);
  const ownNames = projectNames(repo);
  const judge = ({ subject, reference }: Citation): Outcome => {
    const { text, target, isPlanned } = reference;
    const mention = mentions.of(subject, reference);
    const isInCode = !!filesWith.get(text)?.length;
    const found = findCause(log, mention, removalsOf(target));
    if (!found) {
      const isInDoubt = !mention.isKnown || incomplete.some((commit) => !mention.seen.has(commit));
      return isInDoubt && !isInCode && !isPlanned ? uncheckedIn(repo) : ABSENT;
    }
    const { removal, cause } = found;
    if (manifests.get(removal.path) === null) return unreadableManifest(removal.path);
    if (ownNames.has(target)) return excused('own-name');
    // Without a scope, a package's name is also a word, such as `request`, that the code may use for anything.
    if (isInCode && !text.includes('/')) return excused('still-in-code');
    const signals: SignalId[] = [...cause.signals, 'unproven-kind'];
    if (isInCode || locked.has(target)) signals.push('code-has-word');
    if (manualOf(subject)) signals.push('in-manual');
    return {
      ...cause,
      status: 'gone',
      code: 'cited_dependency_gone',
      message: `${text} is no longer a dependency; it was in ${removal.path}`,
      signals,
    };
  };
  for (const citation of doubtful) outcomes.set(citation, judge(citation));
}
