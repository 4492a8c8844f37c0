import { failsOn } from '../../shared/backlog/state/acknowledged';
import { isUrgent } from '../../shared/backlog/state/finding';
import type { Finding } from '../../shared/backlog/state/finding';
import { isCertain, isStatement } from '../../shared/references/diagnostic';
import type { Diagnostic } from '../../shared/references/diagnostic';

/** A line of these notes is wrong, or they cannot be trusted at all. The status bar counts them. */
export const URGENT_GROUPS = [
  'wrong',
  'false',
  'gone',
  'direct',
  'unproven',
  'conflicting',
  'invalid',
] as const;
/** These only might be wrong, or have been so for long. */
export const DEBT_GROUPS = ['old-unproven', 'nearby', 'unclear', 'none'] as const;

/** The panel shows them in this order. */
export const GROUPS = [
  ...URGENT_GROUPS,
  'reopened',
  'unknown',
  'likely',
  ...DEBT_GROUPS,
  'acknowledged',
  'deprecated',
  'fresh',
] as const;
export type GroupKey = (typeof GROUPS)[number];

/** The groups that list lines and blocks, where the others list notes. */
export type Tier = Extract<GroupKey, 'wrong' | 'false' | 'reopened' | 'likely'>;

export function tierOf(diagnostic: Diagnostic): Tier {
  if (isStatement(diagnostic)) return diagnostic.status === 'refuted' ? 'false' : 'reopened';
  return isCertain(diagnostic) ? 'wrong' : 'likely';
}

/** The diagnostics that have not been acknowledged: all of them, or those of one tier. */
export function newlyBroken({ broken }: Finding, tier?: Tier): Diagnostic[] {
  return broken.filter((one) => !one.acknowledged && (tier === undefined || tierOf(one) === tier));
}

/** A note whose urgent causes are acknowledged does not become urgent again by growing old. */
function staleGroupOf(finding: Finding): GroupKey {
  const impact = finding.impact ?? 'unclear';
  const worstOf = (...tiers: Tier[]): Tier | undefined =>
    tiers.find((tier) => newlyBroken(finding, tier).length > 0);
  const urgent = worstOf('wrong', 'false') ?? (isUrgent(impact) && failsOn(finding, impact) ? impact : null);
  return urgent ?? worstOf('reopened', 'likely') ?? (isUrgent(impact) ? 'unclear' : impact);
}

function mainGroupOf(finding: Finding, maxAgeDays: number, isNewClaim: boolean): GroupKey {
  const { state, reasons, age_days: age } = finding;
  if (finding.acknowledged) return 'acknowledged';
  if (state === 'stale') return staleGroupOf(finding);
  if (state !== 'unproven') return state;
  const isRefuted = reasons.some(({ code }) => code === 'evidence_refuted');
  return isRefuted || isNewClaim || (age !== null && age <= maxAgeDays) ? 'unproven' : 'old-unproven';
}

/**
 * A note is in the group of its worst cause, and its doubted lines and blocks are listed whatever else is wrong with
 * it. `isNewClaim` says that it was set to done while the plugin was running, whatever its dates say.
 */
export function groupsFor(finding: Finding, maxAgeDays: number, isNewClaim: boolean): Set<GroupKey> {
  const doubted = newlyBroken(finding).filter((one) => !isCertain(one));
  return new Set([mainGroupOf(finding, maxAgeDays, isNewClaim), ...doubted.map(tierOf)]);
}
