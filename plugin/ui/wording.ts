import { oneLine } from '../../shared/base/text';
import type { BrokenReference } from '../../shared/references/reference';
import type { Finding, Report, State } from '../../shared/rules/finding';
import { IMPACT_TITLES, STATE_TITLES } from '../../shared/rules/wording';

export const CHANGED_MEANWHILE =
  'The notes or the code changed meanwhile, so nothing was written. Look again.';

/** Null for a note that has no id of its own. */
export function idOf({ id, path }: Finding): string | null {
  return id === path ? null : oneLine(id, 40);
}

export function titleWithId(finding: Finding): string {
  const [id, title] = [idOf(finding), oneLine(finding.title)];
  return id === null || title.includes(id) ? title : `${id} ${title}`;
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

function asCode(text: string): string {
  return `\`${oneLine(text, 120).replaceAll('`', '')}\``;
}

/** What became of a reference, in the words that its note uses. */
export function shortChange({ text, status, successor, message }: BrokenReference): string {
  if (successor !== undefined) return `${asCode(text)} → ${asCode(successor)}`;
  return status === 'gone' ? `${asCode(text)} is gone` : oneLine(message);
}
