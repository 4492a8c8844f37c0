import type { Obstacle } from '../../repo/git/obstacle';
import { DAY } from '../../document/notes/dates';
import type { Note } from '../../document/notes/note';
import { AUTHORITIES } from '../../document/notes/vocabulary';
import type { Authority } from '../../document/notes/vocabulary';
import { badFields, isInFuture, obstaclesOf } from './doubts';
import type { Facts } from './facts';
import type { Finding, Reason, State } from './finding';
import { fixFor } from './fixes';
import type { Fix } from './fixes';
import { impactOf, touchesOf } from './impact';
import { canComplete } from './completion';
import type { GatePolicy, Verdict } from './completion';
import { brokenIn, staleReasons, isReviewed } from './staleness';
import type { Policy } from './staleness';

/** What the other notes say about one. */
export interface Standing {
  readonly retirement: readonly Reason[];
  readonly conflicts: readonly Reason[];
  readonly upstream: readonly Reason[];
  readonly sessionEnded: boolean;
}

/** What the rules make of one note. */
export interface Assessed {
  readonly finding: Finding;
  /** The gate's answer, for a done note. */
  readonly verdict: Verdict | null;
  readonly obstacles: readonly Obstacle[];
}

const MAX_TOUCHES = 20;
const UNVERIFIED = 'agent_reported_unverified';

export function verdictOn({ fields }: Note, { proof }: Facts, policy: GatePolicy): Verdict {
  const { status, commit, pr, baselineCommit } = fields;
  return canComplete(
    { status, source_commit: commit, source_pr: pr, baseline_commit: baselineCommit },
    proof,
    policy,
  );
}

function evidenceReasons(verdict: Verdict | null): readonly Reason[] {
  if (!verdict) return [];
  if (verdict.evidence === 'verified')
    return verdict.tie === 'none' ? [{ code: 'evidence_untied', message: verdict.reason }] : [];
  if (verdict.evidence !== 'missing')
    return [{ code: `evidence_${verdict.evidence}`, message: verdict.reason }];
  return [{ code: 'no_evidence', message: `done without a source_commit or source_pr: ${verdict.reason}` }];
}

function freshAuthority(
  { fields }: Note,
  facts: Facts,
  verdict: Verdict | null,
  sessionEnded: boolean,
): Authority {
  if (verdict?.tie === 'none') return UNVERIFIED;
  if (verdict) return verdict.tie === 'attested' ? 'verified_current' : 'repo_grounded';
  const { authority, commit, pr, sources } = fields;
  const isUnfounded =
    facts.time.from === 'mtime' ||
    (authority === 'repo_grounded' && commit === null && pr === null && sources.length === 0) ||
    (authority === 'fresh_user_instruction' && sessionEnded);
  if (isReviewed(facts))
    return authority === 'fresh_user_instruction' && !isUnfounded ? authority : 'repo_grounded';
  return isUnfounded && AUTHORITIES.indexOf(authority) < AUTHORITIES.indexOf(UNVERIFIED)
    ? UNVERIFIED
    : authority;
}

const AUTHORITY_IN: Readonly<Record<Exclude<State, 'fresh'>, Authority>> = {
  invalid: 'stale_needs_review',
  deprecated: 'deprecated',
  conflicting: 'conflicting',
  unproven: UNVERIFIED,
  stale: 'stale_needs_review',
  unknown: UNVERIFIED,
};

type Judged = Pick<Assessed, 'verdict' | 'obstacles'> & {
  readonly state: State;
  readonly reasons: readonly Reason[];
};

function oneOfEach(obstacles: readonly Obstacle[]): readonly Obstacle[] {
  return obstacles.filter((one, index) => obstacles.findIndex(({ code }) => code === one.code) === index);
}

function judge(note: Note, facts: Facts, standing: Standing, policy: Policy): Judged {
  const settled = (state: State, reasons: readonly Reason[]): Judged => ({
    state,
    reasons,
    verdict: null,
    obstacles: [],
  });
  if (note.damage?.code === 'unreadable') return settled('invalid', [note.damage]);
  if (standing.retirement.length > 0) return settled('deprecated', standing.retirement);
  if (note.damage) return settled('conflicting', standing.conflicts);

  const verdict = note.stage === 'done' && facts.needsEvidence ? verdictOn(note, facts, policy) : null;
  const evidence = evidenceReasons(verdict);
  const stale = staleReasons(note, facts, policy).concat(standing.upstream);
  const unchecked: readonly Obstacle[] =
    verdict?.evidence === 'unconfirmed' && facts.proof.obstacle ? [facts.proof.obstacle] : [];
  const obstacles = oneOfEach(unchecked.concat(obstaclesOf(note, facts, policy.strict)));
  const doubts = obstacles
    .map(({ code, message }): Reason => ({ code, message }))
    .concat(badFields(note, facts, policy));

  let state: State = 'fresh';
  if (standing.conflicts.length > 0) state = 'conflicting';
  else if (verdict && !verdict.allowed) state = 'unproven';
  else if (stale.length > 0) state = 'stale';
  else if ((verdict && verdict.evidence !== 'verified') || doubts.length > 0) state = 'unknown';
  return { state, reasons: standing.conflicts.concat(evidence, stale, doubts), verdict, obstacles };
}

/** A whole review is a verification, as of its last verdict. One that is dated ahead renews nothing. */
function renewedByReview(facts: Facts, now: number): Facts {
  const at = facts.drift?.review?.verifiedAt ?? null;
  const isLater =
    at !== null && at <= now + DAY && (facts.time.from === 'mtime' || at > (facts.time.at ?? 0));
  return isLater ? { ...facts, time: { at, from: 'review' } } : facts;
}

/** Pure: the state of one note, by the first list that applies, with every reason that fires. */
export function assess(
  note: Note,
  given: Facts,
  standing: Standing,
  policy: Policy,
  spell: (fix: Fix) => string,
): Assessed {
  const facts = renewedByReview(given, policy.now);
  const { state, reasons, verdict, obstacles } = judge(note, facts, standing, policy);
  const { time, drift, placement } = facts;
  const at = note.damage?.code === 'unreadable' || isInFuture(note, policy.now) ? null : time.at;
  const warnings = note.problems.filter(({ code }) => code === 'yaml_warning');
  const broken = state === 'deprecated' ? [] : brokenIn(note, facts);
  const touches = state === 'stale' && drift ? touchesOf({ ...drift, broken }) : [];
  const remedy = fixFor(note, { state, reasons, broken, obstacles, foundIn: placement.foundIn });
  const finding: Finding = {
    id: note.id,
    path: note.path,
    title: note.title,
    kind: facts.kind,
    status: note.fields.status,
    source_repo: note.fields.repo ?? placement.repo?.name ?? null,
    state,
    tie: verdict?.tie ?? null,
    impact: state === 'stale' ? (drift ? impactOf(drift, touches) : 'unclear') : null,
    touched: touches.slice(0, MAX_TOUCHES),
    broken,
    authority_level:
      state === 'fresh' ? freshAuthority(note, facts, verdict, standing.sessionEnded) : AUTHORITY_IN[state],
    declared_authority_level: note.fields.authority,
    age_days: at === null ? null : Math.max(0, Math.floor((policy.now - at) / DAY)),
    age_from: at === null ? null : time.from,
    reasons: warnings.length > 0 ? [...reasons, ...warnings] : reasons,
    fix: remedy && spell(remedy),
    remedy,
  };
  return { finding, verdict, obstacles };
}
