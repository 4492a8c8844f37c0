import { oneLine, plural, shortSha, someOf } from '../../base/text';
import type { Boxes } from '../../document/notes/boxes';

export const VERDICTS = ['already-done', 'obsolete', 'fresh'] as const;
export type TriageWord = (typeof VERDICTS)[number];

export interface Decision {
  readonly verdict: TriageWord;
  readonly reason: string;
  /** For an item that is kept: the verdict that a person may well reach. Nothing is closed on it. */
  readonly suggested?: 'obsolete';
}

/** One entry of `done_when`, as the default branch has it. */
export type Condition = { readonly typed: string } & (
  { readonly state: 'present' | 'absent' } | { readonly state: 'unknown'; readonly cause: string }
);

/** One entry of `sources`. It is `doubtful` when it is absent, but may have moved or was never there. */
export interface SourceFate {
  readonly state: 'present' | 'deleted' | 'doubtful';
  readonly message: string;
}

export interface CommitName {
  readonly sha: string;
  readonly subject: string;
}

/** All that triage goes by for one open item. Code that is not in the default branch does not count. */
export interface TriageFacts {
  /** Why neither a rule nor a judge may close it. */
  readonly bar: string | null;
  /** The name of the default branch. */
  readonly branch: string;
  readonly doneWhen: readonly Condition[];
  /** The commit that added the last of `done_when`, once all of it is there. */
  readonly completedBy: string | null;
  readonly boxes: Boxes;
  /** Some box is ticked, whether or not it is one of the acceptance boxes. */
  readonly hasTick: boolean;
  /** The landed, unreverted code commits that name its id, best first. */
  readonly commits: readonly CommitName[];
  /** Work on it that HEAD has and the default branch does not. */
  readonly waiting: CommitName | null;
  readonly sources: readonly SourceFate[];
  /** The references in its text: what became of those that are gone, and how many are not. */
  readonly references: { readonly gone: readonly string[]; readonly others: number };
  /** Its status says that someone is working on it. */
  readonly isUnderWay: boolean;
  /** All of `done_when` was there before the item was, so that proves nothing. */
  readonly isGoalOlder: boolean;
  /** A commit that is so like the item that it probably is its work. */
  readonly likely: CommitName | null;
  /** What kept git from answering. */
  readonly obstacle: string | null;
}

const MOST_LISTED = 5;

function listed(conditions: readonly Condition[], state: Condition['state']): string {
  const entries = conditions.filter((one) => one.state === state).map(({ typed }) => oneLine(typed));
  return someOf(entries, MOST_LISTED);
}

function namesIt({ sha, subject }: CommitName): string {
  return `commit ${shortSha(sha)} names it ("${oneLine(subject, 100)}")`;
}

/** What was found, for and against closing, in words. */
export function describeFacts(facts: TriageFacts): string[] {
  const { branch, doneWhen, boxes, commits, waiting, sources, references, obstacle } = facts;
  const say = (lead: string, list: string): string[] => (list === '' ? [] : [`${lead} ${list}`]);
  return [
    ...say(`of done_when, ${branch} has`, listed(doneWhen, 'present')),
    ...say(`of done_when, ${branch} lacks`, listed(doneWhen, 'absent')),
    ...doneWhen.flatMap((one) => (one.state === 'unknown' ? one.cause : [])),
    ...(facts.isGoalOlder ? ['done_when held before the item was written, so it proves nothing'] : []),
    ...(facts.isUnderWay ? ['it is under way'] : []),
    ...(boxes.total > 0 ? [`${boxes.ticked} of ${plural(boxes.total, 'box', 'boxes')} ticked`] : []),
    ...(facts.hasTick && boxes.ticked === 0 ? ['another box is ticked'] : []),
    ...commits.slice(0, 3).map(namesIt),
    ...(waiting ? [`commit ${shortSha(waiting.sha)} is work on it that has not landed`] : []),
    ...sources.slice(0, MOST_LISTED).map(({ message }) => message),
    ...(references.gone.length > 0 ? [someOf(references.gone)] : []),
    ...(obstacle === null ? [] : [obstacle]),
  ];
}

function whyDone({
  branch,
  doneWhen,
  completedBy,
  isGoalOlder,
  boxes,
  commits: [commit],
  waiting,
}: TriageFacts): string | null {
  // An item that says when it is done is not done before then, whatever its boxes say.
  if (doneWhen.length > 0 && !isGoalOlder) {
    const isPartlyTicked = boxes.ticked > 0 && boxes.ticked < boxes.total;
    if (isPartlyTicked || !doneWhen.every(({ state }) => state === 'present')) return null;
    const since = completedBy ? `, since ${shortSha(completedBy)}` : '';
    return `all of done_when is in ${branch}${since}: ${listed(doneWhen, 'present')}`;
  }
  const isAllTicked = boxes.total > 0 && boxes.ticked === boxes.total;
  return commit && !waiting && isAllTicked ? `every acceptance box is ticked, and ${namesIt(commit)}` : null;
}

/** An item that has been worked on is still alive, or is done. Either way it is not obsolete. */
function hasWork({ isUnderWay, hasTick, commits, likely, waiting, doneWhen }: TriageFacts): boolean {
  const hasCommit = commits.length > 0 || likely !== null || waiting !== null;
  return isUnderWay || hasTick || hasCommit || doneWhen.some(({ state }) => state !== 'absent');
}

/** Closing a live item costs more than keeping a dead one, so every doubt gives `fresh`. */
export function decide(facts: TriageFacts): Decision {
  const { bar, sources, references } = facts;
  if (bar !== null) return { verdict: 'fresh', reason: bar };
  const done = whyDone(facts);
  if (done !== null) return { verdict: 'already-done', reason: done };

  const mayBeObsolete = !hasWork(facts);
  const areSourcesGone = sources.every(({ state }) => state === 'deleted');
  if (mayBeObsolete && sources.length > 0 && areSourcesGone)
    return {
      verdict: 'obsolete',
      reason: someOf(
        sources.map(({ message }) => message),
        MOST_LISTED,
      ),
    };
  const reason = describeFacts(facts).join('; ') || 'only idle: nothing shows that it is done or obsolete';
  // Its author chose the sources, but its text may name things only in passing. So this is left to a person.
  if (mayBeObsolete && sources.length === 0 && references.gone.length > 0 && references.others === 0)
    return {
      verdict: 'fresh',
      reason: `probably obsolete, as all that it names is gone: ${reason}`,
      suggested: 'obsolete',
    };
  return { verdict: 'fresh', reason };
}
