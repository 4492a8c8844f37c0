import type { Obstacle } from '../../repo/git/obstacle';
import { DAY } from '../../document/notes/dates';
import { cannotRead } from '../../document/notes/fields';
import { isPinnedThroughout, lineOfField } from '../../document/notes/note';
import type { Note } from '../../document/notes/note';
import { COMMIT_FORMS, parseCommit, parsePullRequest, PR_FORMS } from '../../document/notes/identifiers';
import type { Facts } from './facts';
import type { Reason } from './finding';
import { rulesFor } from './staleness';
import type { Policy } from './staleness';
import { lacksItsRepo } from '../../repo/git/obstacle';

const MAX_CLOCK_SKEW = 2 * DAY;
const MAX_BAD_ENTRIES = 10;

export function isInFuture({ fields }: Note, now: number): boolean {
  return (fields.time?.earliest ?? 0) > now + MAX_CLOCK_SKEW;
}

/** The values that a verdict on this note depends on, and that cannot be used. */
export function badFields(note: Note, { kind, drift }: Facts, policy: Policy): Reason[] {
  const { time, head, content } = rulesFor(note, kind, policy.strict);
  const { timeKey, commit, pr } = note.fields;
  const isAboutTime = (field: string): boolean =>
    field === timeKey || field === 'valid_until' || field === 'review_cycle_days';
  const reasons: Reason[] = note.problems.filter(
    ({ code, field }) => code === 'bad_field' && (time || !isAboutTime(field)),
  );
  const add = (field: string, message: string): void => {
    reasons.push({ code: 'bad_field', message, field, line: lineOfField(note, field) });
  };
  if (time && timeKey !== null && isInFuture(note, policy.now)) {
    add(timeKey, `${timeKey} is more than two days in the future; give the time at which the note was true`);
  }
  if (note.stage === 'open' && (content || head) && commit !== null && !parseCommit(commit)) {
    add('source_commit', cannotRead('source_commit', commit, COMMIT_FORMS));
  }
  if (note.stage === 'open' && pr !== null && !parsePullRequest(pr))
    add('source_pr', cannotRead('source_pr', pr, PR_FORMS));
  for (const { fault } of content && drift ? drift.badEntries.slice(0, MAX_BAD_ENTRIES) : [])
    add('sources', fault);
  return reasons;
}

const EMPTY_NOTE: Obstacle = {
  code: 'empty_note',
  message: 'the note is empty, so nothing shows what it said',
  hint: 'Restore its text, write it, or delete it.',
};

/** What kept git from making a check that the staleness rules need. */
export function obstaclesOf(
  note: Note,
  { kind, placement, time, drift }: Facts,
  strict: boolean,
): Obstacle[] {
  const applies = rulesFor(note, kind, strict);
  const isCommitNeeded = (applies.content || applies.head) && note.fields.commit !== null;
  const pinsStandIn = !strict && isPinnedThroughout(note) && placement.obstacle?.code === 'shallow_clone';
  return [
    /[\p{L}\p{N}]/u.test(note.text) ? null : EMPTY_NOTE,
    applies.time ? time.obstacle : null,
    (isCommitNeeded && !pinsStandIn) || (applies.content && lacksItsRepo(placement.obstacle))
      ? placement.obstacle
      : null,
    applies.content || isCommitNeeded ? drift?.obstacle : null,
  ].filter((obstacle) => !!obstacle);
}
