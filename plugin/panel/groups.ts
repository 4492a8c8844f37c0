import { isUrgent } from '../../shared/backlog/state/finding';
import type { Finding, Impact, State } from '../../shared/backlog/state/finding';
import type { VaultActionId } from '../actions/vault-actions';
import type { Overview } from '../engine/overview';
import { GROUPS } from '../engine/urgency';
import type { GroupKey } from '../engine/urgency';
import { STATE_ICONS } from '../ui/elements';
import { headlineOf } from '../ui/wording';

/** How a group's heading looks. */
export interface Heading {
  readonly state: State;
  readonly title: string;
  readonly icon: string;
  readonly startsFolded: boolean;
  /** What can be done to all its notes at once. */
  readonly action?: VaultActionId;
}

export interface Group {
  readonly key: GroupKey;
  readonly findings: readonly Finding[];
}

function ofState(state: State, startsFolded = false): Heading {
  return { state, title: headlineOf({ state, impact: null }), icon: STATE_ICONS[state], startsFolded };
}

function ofImpact(impact: Impact): Heading {
  return { ...ofState('stale', !isUrgent(impact)), title: headlineOf({ state: 'stale', impact }) };
}

export const HEADINGS: Readonly<Record<GroupKey, Heading>> = {
  wrong: { ...ofState('stale'), title: 'Wrong lines', icon: 'spell-check-2', action: 'repair-all' },
  false: { ...ofState('stale'), title: 'False blocks', icon: 'circle-x' },
  gone: ofImpact('gone'),
  direct: ofImpact('direct'),
  unproven: { ...ofState('unproven'), action: 'find-evidence' },
  conflicting: ofState('conflicting'),
  invalid: ofState('invalid'),
  reopened: { ...ofState('stale'), title: 'Reopened blocks', icon: 'book-open-check' },
  unknown: ofState('unknown'),
  likely: { ...ofState('deprecated', true), title: 'Possibly wrong lines', icon: 'spell-check' },
  'old-unproven': { ...ofState('unproven', true), title: 'Done without evidence', action: 'find-evidence' },
  nearby: ofImpact('nearby'),
  unclear: ofImpact('unclear'),
  none: { ...ofImpact('none'), action: 'verify-unchanged' },
  acknowledged: {
    ...ofState('deprecated', true),
    title: 'Acknowledged',
    icon: 'bell-off',
    action: 'unacknowledge',
  },
  deprecated: ofState('deprecated', true),
  fresh: ofState('fresh', true),
};

/** The groups that are not empty. */
export function groupsOf({ groups }: Overview): Group[] {
  return GROUPS.map((key) => ({ key, findings: groups[key] })).filter(({ findings }) => findings.length > 0);
}
