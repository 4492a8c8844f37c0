import type { Finding } from '../../shared/rules/finding';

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

/** `isNewClaim` says that the note was set to done while the plugin was running, whatever its dates say. */
export function groupOf(finding: Finding, maxAgeDays: number, isNewClaim: boolean): GroupKey {
  const { state, impact, broken, reasons, age_days: age } = finding;
  if (state === 'stale') return broken.length > 0 ? 'wrong' : (impact ?? 'unclear');
  if (state !== 'unproven') return state;
  const isRefuted = reasons.some(({ code }) => code === 'evidence_refuted');
  return isRefuted || isNewClaim || (age !== null && age <= maxAgeDays) ? 'unproven' : 'old-unproven';
}
