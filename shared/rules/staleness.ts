import { NONE } from '../base/collections';
import { plural, shortSha } from '../base/text';
import { DAY, stamp } from '../notes/dates';
import { isPinnedThroughout } from '../notes/note';
import type { Note } from '../notes/note';
import { parseCommit } from '../notes/identifiers';
import { goneMessage, sourceMessage } from '../references/touches';
import type { Facts } from '../audit/facts';
import type { Reason } from './finding';

export interface Policy {
  readonly now: number;
  readonly maxAgeDays: number;
  readonly strict: boolean;
  readonly requireVerifiedEvidence: boolean;
}

/** Which families of rules a note is held to. */
export interface Applies {
  readonly time: boolean;
  readonly head: boolean;
  readonly content: boolean;
}

export function rulesFor({ stage, fields }: Note, strict: boolean): Applies {
  const content = stage === 'open' && fields.policy === 'repo-commit';
  return {
    time: strict || (stage === 'open' && fields.policy !== 'manual'),
    head: strict || (content && fields.sources.length === 0),
    content,
  };
}

/** Null when `valid_until` alone decides. */
function ageLimit({ fields }: Note, { strict, maxAgeDays }: Policy): number | null {
  if (strict) return Math.min(maxAgeDays, fields.reviewCycleDays ?? Infinity);
  return fields.reviewCycleDays ?? (fields.validUntil ? null : maxAgeDays);
}

function tooOld(note: Note, { time }: Facts, policy: Policy): readonly Reason[] {
  const limit = ageLimit(note, policy);
  const days = (policy.now - (time.at ?? policy.now)) / DAY;
  // A date that cannot be read may be the one that replaces the limit.
  const isInDoubt =
    !policy.strict &&
    note.problems.some(({ field }) => field === 'valid_until' || field === 'review_cycle_days');
  if (limit === null || days <= limit || isInDoubt) return NONE;
  const age = Math.floor(days) > limit ? plural(Math.floor(days), 'day') : `over ${plural(limit, 'day')}`;
  return [
    { code: 'too_old', message: `not verified for ${age} (the limit is ${limit})`, max_age_days: limit },
  ];
}

function expired({ stage, fields }: Note, now: number): readonly Reason[] {
  const until = fields.validUntil?.at ?? Infinity;
  if (until >= now || stage !== 'open' || fields.policy === 'manual') return NONE;
  return [{ code: 'expired', message: `valid_until passed at ${stamp(until)}`, valid_until: stamp(until) }];
}

function headMoved({ placement: { repo, sha }, drift }: Facts): readonly Reason[] {
  if (!repo || sha === null || !drift?.moved) return NONE;
  const { behind, isInHead } = drift.moved;
  if (isInHead) {
    const message = `${repo.name} is ${plural(behind, 'commit')} past ${shortSha(sha)}`;
    return [{ code: 'head_moved', message, commits_behind: behind }];
  }
  const message = `${shortSha(sha)} is on another branch than HEAD of ${repo.name}, with other content`;
  return [{ code: 'head_moved', message, commits_behind: behind, other_branch: true }];
}

function commitNotFound(note: Note, { placement: { missingFrom } }: Facts): readonly Reason[] {
  if (missingFrom === null || note.stage !== 'open' || isPinnedThroughout(note)) return NONE;
  const commit = parseCommit(note.fields.commit ?? '') ?? '';
  return [
    {
      code: 'commit_not_found',
      message: `commit ${shortSha(commit)} was not found in ${missingFrom}`,
      commit,
    },
  ];
}

function movedTo(path: string | null): { moved_to?: string } {
  return path === null ? {} : { moved_to: path };
}

function contentReasons({ drift }: Facts): Reason[] {
  const reasons: Reason[] = [];
  for (const check of drift?.sources ?? NONE) {
    const { typed: source, path } = check.source;
    if (check.status === 'changed')
      reasons.push({ code: 'content_changed', message: sourceMessage(check), source, path });
    if (check.status !== 'deleted') continue;
    reasons.push({
      code: 'source_deleted',
      message: sourceMessage(check),
      source,
      path,
      ...movedTo(check.movedTo),
    });
  }
  for (const gone of drift?.gone ?? NONE) {
    reasons.push({
      code: 'cited_path_gone',
      message: goneMessage(gone),
      path: gone.path,
      ...movedTo(gone.movedTo),
    });
  }
  return reasons;
}

/** Every staleness rule that fires, but for `upstream_stale`, which depends on other notes. */
export function staleReasons(note: Note, facts: Facts, policy: Policy): Reason[] {
  const { time, head, content } = rulesFor(note, policy.strict);
  const isMarked = note.fields.authority === 'stale_needs_review';
  return (content ? contentReasons(facts) : []).concat(
    content || head ? commitNotFound(note, facts) : NONE,
    head ? headMoved(facts) : NONE,
    time ? expired(note, policy.now) : NONE,
    time ? tooOld(note, facts, policy) : NONE,
    isMarked ? [{ code: 'marked_stale', message: 'labelled stale_needs_review' }] : NONE,
  );
}
