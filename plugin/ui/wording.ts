import type { Finding, Report, State, Warning } from '../../shared/rules/finding';
import { IMPACT_TITLES, STATE_TITLES } from '../../shared/rules/wording';

/** The core's remedies for these name flags of the command line. */
const REMEDIES: Readonly<Partial<Record<Warning['code'], string>>> = {
  git_unavailable: 'The age rules and the gate still work. Install git, or give its path in the settings.',
  no_repo: 'The age rules and the gate still work. Add the folder of your repo in the settings.',
  repo_unavailable: 'Give the folder of the repo in the settings.',
  empty_include: 'Correct the notes to audit in the settings.',
};

export function remedyForWarning({ code, hint }: Warning): string {
  return REMEDIES[code] ?? hint;
}

/** None where a command clears the warning: a button does that here. */
export function remedyOf({ fix, reasons }: Finding): string[] {
  if (fix === null || fix.startsWith('obsx ')) return [];
  return [
    fix.includes('--repo') && reasons.some(({ code }) => code === 'repo_unavailable')
      ? (REMEDIES.repo_unavailable ?? fix)
      : fix,
  ];
}

export function headlineOf({ state, impact }: Pick<Finding, 'state' | 'impact'>): string {
  return impact ? `${STATE_TITLES[state]}: ${IMPACT_TITLES[impact]}` : STATE_TITLES[state];
}

const ONE_NOTE: Readonly<Partial<Record<State, string>>> = {
  unproven: 'Unproven completion',
  conflicting: 'Conflict',
};

export function noteHeadline(finding: Finding): string {
  return ONE_NOTE[finding.state] ?? headlineOf(finding);
}

export function warningCount({ checked, fresh, deprecated }: Report): number {
  return checked - fresh.length - deprecated.length;
}
