import { oneLine, plural, shortSha, someOf } from '../../base/text';
import type { Assessment } from '../../audit/assessment';
import { subjectOf } from '../../git/messages';
import type { Obstacle } from '../../git/obstacle';
import type { Match } from '../../evidence/search';
import type { Suggestion } from '../../evidence/suggestions';
import type { Presence } from './at-head';
import type { Boxes } from '../../notes/boxes';
import type { DeletionCheck } from './deletions';

export const VERDICTS = ['already-done', 'obsolete', 'fresh'] as const;

export interface Decision {
  readonly verdict: (typeof VERDICTS)[number];
  readonly reason: string;
}

/** All that was gathered about one open item. */
export interface Dossier {
  readonly assessment: Assessment;
  /** Why neither a rule nor a judge may close it. */
  readonly bar: string | null;
  readonly doneWhen: readonly Presence[];
  readonly boxes: Boxes;
  /** Landed, unreverted code commits that name its id, best first. */
  readonly commits: readonly Match[];
  /** Work on it that HEAD has and the default branch does not. */
  readonly waiting: Match | null;
  readonly sources: readonly Presence[];
  /** Empty unless HEAD has none of its sources. */
  readonly fates: readonly DeletionCheck[];
  readonly suggestions: readonly Suggestion[];
  readonly obstacle: Obstacle | null;
}

function listed(presences: readonly Presence[], state: Presence['state']): string {
  return someOf(
    presences.filter((one) => one.state === state).map(({ typed }) => oneLine(typed)),
    5,
  );
}

function commitFact({ commit }: Match): string {
  return `commit ${shortSha(commit.sha)} names it ("${oneLine(subjectOf(commit.message), 100)}")`;
}

/** What was found, for and against closing, in words. */
export function factsOf({ doneWhen, boxes, commits, waiting, sources, fates, obstacle }: Dossier): string[] {
  const say = (lead: string, list: string): string[] => (list === '' ? [] : [`${lead} ${list}`]);
  return [
    ...say('of done_when, HEAD has', listed(doneWhen, 'present')),
    ...say('of done_when, HEAD lacks', listed(doneWhen, 'absent')),
    ...(boxes.total > 0 ? [`${boxes.ticked} of ${plural(boxes.total, 'box', 'boxes')} ticked`] : []),
    ...commits.slice(0, 3).map(commitFact),
    ...(waiting ? [`commit ${shortSha(waiting.commit.sha)} is work on it that has not landed`] : []),
    ...say('of its sources, HEAD has', listed(sources, 'present')),
    ...(fates.length > 0
      ? fates.map(({ message }) => message)
      : say('of its sources, HEAD lacks', listed(sources, 'absent'))),
    ...[...doneWhen, ...sources].flatMap((one) => (one.state === 'unknown' ? one.cause : [])),
    ...(obstacle ? [obstacle.message] : []),
  ];
}

/** Pure. Closing a live item costs more than keeping a dead one, so every doubt is `fresh`. */
export function decide(dossier: Dossier): Decision {
  const { bar, doneWhen, boxes, commits, waiting, fates } = dossier;
  if (bar !== null) return { verdict: 'fresh', reason: bar };
  const [commit] = commits;
  if (doneWhen.length > 0 && doneWhen.every(({ state }) => state === 'present'))
    return { verdict: 'already-done', reason: `all of done_when is at HEAD: ${listed(doneWhen, 'present')}` };
  // An item that says when it is done is not done before, whatever its boxes say.
  if (doneWhen.length === 0 && commit && !waiting && boxes.total > 0 && boxes.ticked === boxes.total)
    return { verdict: 'already-done', reason: `every acceptance box is ticked, and ${commitFact(commit)}` };
  const isUnderWay = doneWhen.some(({ state }) => state !== 'absent');
  if (!isUnderWay && fates.length > 0 && fates.every(({ isDeleted }) => isDeleted))
    return {
      verdict: 'obsolete',
      reason: someOf(
        fates.map(({ message }) => message),
        5,
      ),
    };
  return {
    verdict: 'fresh',
    reason: factsOf(dossier).join('; ') || 'only idle: nothing shows that it is done or obsolete',
  };
}
