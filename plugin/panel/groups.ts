import { groupBy } from '../../shared/base/collections';
import { IMPACTS, isUrgent, STATES } from '../../shared/rules/finding';
import type { Finding, Impact, Report, State } from '../../shared/rules/finding';
import { STATE_ICONS } from '../ui/elements';
import { headlineOf } from '../ui/wording';

export interface Group {
  readonly key: string;
  readonly state: State;
  readonly title: string;
  readonly icon: string;
  readonly startsFolded: boolean;
  readonly findings: readonly Finding[];
}

export interface Filter {
  readonly query: string;
  readonly state: State | null;
}

function toGroup(state: State, impact: Impact | null, findings: readonly Finding[]): Group {
  return {
    key: impact ?? state,
    state,
    title: headlineOf({ state, impact }),
    icon: STATE_ICONS[state],
    startsFolded: impact ? !isUrgent(impact) : state === 'fresh' || state === 'deprecated',
    findings,
  };
}

function searchText({ title, id, path, status, source_repo, reasons, touched }: Finding): string {
  const messages = [...reasons, ...touched].map(({ message }) => message);
  return [title, id, path, status, source_repo, ...messages].join('\n').toLowerCase();
}

/** Worst first, without the empty ones. A finding must hold every word of the query. */
export function groupsOf(report: Report, { query, state: picked }: Filter): Group[] {
  const words = query.toLowerCase().match(/\S+/g);
  const matches = (finding: Finding): boolean => {
    const text = searchText(finding);
    return !!words?.every((word) => text.includes(word));
  };
  return (picked ? [picked] : STATES)
    .flatMap((state) => {
      const findings = words ? report[state].filter(matches) : report[state];
      if (state !== 'stale') return [toGroup(state, null, findings)];
      const byImpact = groupBy(findings, ({ impact }) => impact);
      return IMPACTS.map((impact) => toGroup(state, impact, byImpact.get(impact) ?? []));
    })
    .filter(({ findings }) => findings.length > 0);
}
