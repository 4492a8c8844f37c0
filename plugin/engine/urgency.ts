import { failsOn } from '../../shared/backlog/state/acknowledged';
import { isUrgent } from '../../shared/backlog/state/finding';
import type { Finding } from '../../shared/backlog/state/finding';
import type { Diagnostic } from '../../shared/references/diagnostic';

/** A line of these notes is wrong, or they cannot be trusted at all. The status bar counts them. */
export const URGENT_GROUPS = ['wrong', 'gone', 'direct', 'unproven', 'conflicting', 'invalid'] as const;
/** These only might be wrong, or have been so for long. */
export const DEBT_GROUPS = ['old-unproven', 'nearby', 'unclear', 'none'] as const;

/** Each note is in exactly one group. The panel shows them in this order. */
export const GROUPS = [
  ...URGENT_GROUPS,
  'unknown',
  ...DEBT_GROUPS,
  'acknowledged',
  'deprecated',
  'fresh',
] as const;
export type GroupKey = (typeof GROUPS)[number];

/** The broken references that have not been acknowledged. */
export function newlyBroken({ broken }: Finding): Diagnostic[] {
  return broken.filter(({ acknowledged }) => !acknowledged);
}

/** A note whose urgent causes are acknowledged does not become urgent again by growing old. */
function staleGroupOf(finding: Finding): GroupKey {
  const impact = finding.impact ?? 'unclear';
  if (newlyBroken(finding).length > 0) return 'wrong';
  return isUrgent(impact) && !failsOn(finding, impact) ? 'unclear' : impact;
}

/** `isNewClaim` says that the note was set to done while the plugin was running, whatever its dates say. */
export function groupOf(finding: Finding, maxAgeDays: number, isNewClaim: boolean): GroupKey {
  const { state, reasons, age_days: age } = finding;
  if (finding.acknowledged) return 'acknowledged';
  if (state === 'stale') return staleGroupOf(finding);
  if (state !== 'unproven') return state;
  const isRefuted = reasons.some(({ code }) => code === 'evidence_refuted');
  return isRefuted || isNewClaim || (age !== null && age <= maxAgeDays) ? 'unproven' : 'old-unproven';
}
