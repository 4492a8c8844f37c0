import { plural, shortSha } from '../../base/text';
import { DAY, stamp } from '../../document/notes/dates';
import { parseCommit } from '../../document/notes/identifiers';
import { isPinnedThroughout } from '../../document/notes/note';
import type { Note } from '../../document/notes/note';
import type { SourceResult } from '../../references/drift';
import type { Facts } from './facts';
import type { Reason } from './finding';
import { changedNameMessage } from './impact';
import type { NoteKind } from '../../document/notes/vocabulary';
import type { Diagnostic } from '../../references/diagnostic';
import { isStatement } from '../../references/diagnostic';

export interface Policy {
  readonly now: number;
  readonly maxAgeDays: number;
  readonly strict: boolean;
  readonly requireVerifiedEvidence: boolean;
}

/** Which families of rules a note is held to. */
export interface Applies {
  /** The age limit. */
  readonly time: boolean;
  /** It is stale as soon as HEAD has other code than its `source_commit`. */
  readonly head: boolean;
  /** Its sources and its references. */
  readonly content: boolean;
}

/** A finding gives no more reasons than this for its broken references. `broken` still lists them all. */
const MAX_BROKEN_REASONS = 20;

export function rulesFor({ stage, fields }: Note, kind: NoteKind, strict: boolean): Applies {
  const content = stage === 'open' && fields.policy === 'repo-commit';
  // A document is often right for years, so it ages only when it asks to.
  const ages =
    kind === 'task' ||
    fields.timeKey === 'last_verified_at' ||
    fields.reviewCycleDays !== null ||
    fields.validUntil !== null ||
    fields.policy === 'ttl';
  return {
    time: strict || (stage === 'open' && fields.policy !== 'manual' && ages),
    head: strict || (content && fields.sources.length === 0),
    content,
  };
}

/** Whether every block of the note holds or makes no claim, by evidence that still stands. */
export function isReviewed({ drift }: Facts): boolean {
  return typeof drift?.review?.verifiedAt === 'number';
}

/** A whole review answers the label that its reader saw. After a later `verify`, a label is a new one. */
function answersLabel({ drift, time }: Facts): boolean {
  const { sawLabel = false, verifiedAt = null } = drift?.review ?? {};
  return sawLabel && (time.from !== 'last_verified_at' || time.at === verifiedAt);
}

/** Null when `valid_until` alone decides. */
function ageLimit({ fields }: Note, { strict, maxAgeDays }: Policy): number | null {
  if (strict) return Math.min(maxAgeDays, fields.reviewCycleDays ?? Infinity);
  return fields.reviewCycleDays ?? (fields.validUntil ? null : maxAgeDays);
}

function tooOld(note: Note, { time }: Facts, policy: Policy): Reason[] {
  const limit = ageLimit(note, policy);
  const days = (policy.now - (time.at ?? policy.now)) / DAY;
  // A date that cannot be read may be the one that replaces the limit.
  const isInDoubt =
    !policy.strict &&
    note.problems.some(({ field }) => field === 'valid_until' || field === 'review_cycle_days');
  if (limit === null || days <= limit || isInDoubt) return [];
  const age = Math.floor(days) > limit ? plural(Math.floor(days), 'day') : `over ${plural(limit, 'day')}`;
  return [
    { code: 'too_old', message: `not verified for ${age} (the limit is ${limit})`, max_age_days: limit },
  ];
}

function expired({ stage, fields }: Note, now: number): Reason[] {
  const until = fields.validUntil?.at ?? Infinity;
  if (until >= now || stage !== 'open' || fields.policy === 'manual') return [];
  return [{ code: 'expired', message: `valid_until passed at ${stamp(until)}`, valid_until: stamp(until) }];
}

function headMoved({ placement: { repo, sha }, drift }: Facts): Reason[] {
  if (!repo || sha === null || !drift?.baseline?.moved) return [];
  const { behind, isInHead } = drift.baseline.moved;
  if (isInHead) {
    const message = `${repo.name} is ${plural(behind, 'commit')} past ${shortSha(sha)}`;
    return [{ code: 'head_moved', message, commits_behind: behind }];
  }
  const message = `${shortSha(sha)} is on another branch than HEAD of ${repo.name}, with other content`;
  return [{ code: 'head_moved', message, commits_behind: behind, other_branch: true }];
}

function commitNotFound(note: Note, { placement: { missingFrom } }: Facts): Reason[] {
  if (missingFrom === null || note.stage !== 'open' || isPinnedThroughout(note)) return [];
  const commit = parseCommit(note.fields.commit ?? '') ?? '';
  return [
    {
      code: 'commit_not_found',
      message: `commit ${shortSha(commit)} was not found in ${missingFrom}`,
      commit,
    },
  ];
}

function sourceReasons({ status, message, typed: source, path, movedTo }: SourceResult): Reason[] {
  if (status === 'changed') return [{ code: 'content_changed', message, source, path }];
  return status === 'deleted'
    ? [{ code: 'source_deleted', message, source, path, ...(movedTo !== null && { moved_to: movedTo }) }]
    : [];
}

/** One reason for each thing that is gone, however many lines mention it. */
export function brokenReasons(broken: readonly Diagnostic[]): Reason[] {
  if (broken.length === 0) return [];
  const reasons = new Map<string, Reason>();
  for (const { code, message, target: path, moved_to: movedTo, text, kind } of broken) {
    const name = kind === 'name' || kind === 'value' ? { name: text } : {};
    reasons.set(message, {
      code,
      message,
      path,
      ...name,
      ...(movedTo !== undefined && { moved_to: movedTo }),
    });
  }
  return [...reasons.values()].slice(0, MAX_BROKEN_REASONS);
}

/** The references that make a note stale. A note that its policy exempts from these rules has only what readers found. */
export function brokenIn(note: Note, { kind, drift }: Facts): readonly Diagnostic[] {
  if (!drift || note.stage !== 'open') return [];
  return rulesFor(note, kind, false).content ? drift.broken : drift.broken.filter(isStatement);
}

/** A changed value that the note states is already a broken reference, and is not given twice. */
function changedNames({ drift }: Facts): Reason[] {
  const isReported = (name: string): boolean => !!drift?.broken.some(({ text }) => text === name);
  return (drift?.changedNames ?? [])
    .filter(({ name }) => !isReported(name))
    .map((changed) => ({
      code: 'cited_name_changed',
      message: changedNameMessage(changed),
      path: changed.path,
      name: changed.name,
      what: changed.what,
    }));
}

/** Every staleness rule that fires, but for `upstream_stale`, which depends on other notes. */
export function staleReasons(note: Note, facts: Facts, policy: Policy): Reason[] {
  const { time, head, content } = rulesFor(note, facts.kind, policy.strict);
  const broken = brokenIn(note, facts);
  // The evidence of a whole review stands in for the note's commit, as sources do.
  const needsCommit = policy.strict || !isReviewed(facts);
  const isMarked = note.fields.authority === 'stale_needs_review' && !answersLabel(facts);
  const marked: Reason[] = isMarked ? [{ code: 'marked_stale', message: 'labelled stale_needs_review' }] : [];
  return [
    ...(content ? (facts.drift?.sources ?? []).flatMap(sourceReasons) : []),
    ...brokenReasons(broken.filter(({ status }) => status !== 'changed')),
    ...((content || head) && needsCommit ? commitNotFound(note, facts) : []),
    ...(head && needsCommit ? headMoved(facts) : []),
    ...brokenReasons(broken.filter(({ status }) => status === 'changed')),
    ...(content ? changedNames(facts) : []),
    ...(time ? [...expired(note, policy.now), ...tooOld(note, facts, policy)] : []),
    ...marked,
  ];
}
