import { groupBy, unique } from '../../base/collections';
import { oneLine, plural } from '../../base/text';
import { IMPACTS, isUrgent, STATES } from './finding';
import type { Finding, Impact, State } from './finding';

export const STATE_TITLES: Readonly<Record<State, string>> = {
  unproven: 'Unproven completions',
  conflicting: 'Conflicts',
  stale: 'Stale',
  invalid: 'Unreadable',
  unknown: 'Could not be checked',
  deprecated: 'Deprecated',
  fresh: 'Fresh',
};

export const IMPACT_TITLES: Readonly<Record<Impact, string>> = {
  gone: 'what it names is gone',
  direct: 'what it names has changed',
  nearby: 'its files changed elsewhere',
  unclear: 'impact unclear',
  none: 'what it names is unchanged',
};

/** Why a note is not fresh, the most telling cause first. */
export function causesOf({ reasons, touched, impact }: Finding): string[] {
  const telling = touched.filter((touch) => isUrgent(touch.impact) || !isUrgent(impact)).slice(0, 3);
  const told = reasons.filter(({ code }) => code !== 'yaml_warning');
  return unique([...telling, ...told].map(({ message }) => message));
}

/** The causes on one line. */
export function causeLine(finding: Finding, most = 2): string {
  const causes = causesOf(finding);
  const more = causes.length > most ? ` (+${causes.length - most} more)` : '';
  return (
    causes
      .slice(0, most)
      .map((cause) => oneLine(cause, 240))
      .join('; ') + more
  );
}

/** `42 notes: 3 unproven, 5 stale (2 urgent), 34 fresh`. */
export function summaryLine(counts: Readonly<Record<State, number>>, stale: readonly Finding[]): string {
  const checked = STATES.reduce((sum, state) => sum + counts[state], 0);
  if (checked === 0) return 'No notes were checked';
  const urgent = stale.filter(({ impact }) => isUrgent(impact)).length;
  const parts = STATES.filter((state) => counts[state] > 0).map(
    (state) => `${counts[state]} ${state}${state === 'stale' && urgent > 0 ? ` (${urgent} urgent)` : ''}`,
  );
  return `${plural(checked, 'note')}: ${parts.join(', ')}`;
}

/** `3 nearby, 12 unclear`. */
export function countImpacts(findings: readonly Finding[]): string {
  const byImpact = groupBy(findings, ({ impact }) => impact);
  return IMPACTS.flatMap((impact) =>
    byImpact.has(impact) ? `${byImpact.get(impact)?.length} ${impact}` : [],
  ).join(', ');
}

/** How many of a list to show. Folding away one or a few would save nothing. */
export function foldedTo(count: number, cap: number): number {
  return count <= cap + 4 ? count : cap;
}
