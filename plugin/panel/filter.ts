import { eachPaced } from '../../shared/base/pace';
import type { Pace } from '../../shared/base/pace';
import type { Finding, State } from '../../shared/backlog/state/finding';
import type { Group } from './groups';

export interface Filter {
  readonly query: string;
  readonly state: State | null;
}

export function isFiltering({ query, state }: Filter): boolean {
  return state !== null || query.trim() !== '';
}

function searchText(finding: Finding): string {
  const { title, id, path, kind, status, source_repo, reasons, touched, broken } = finding;
  const messages = [...reasons, ...touched, ...broken].map(({ message }) => message);
  const commits = broken.map(
    ({ removed_by, removed_in }) => `${removed_by ?? ''} ${removed_in?.subject ?? ''}`,
  );
  return [title, id, path, kind, status, source_repo, ...messages, ...commits].join('\n').toLowerCase();
}

/** A finding must hold every word of the query. Groups that end up empty are left out. */
export async function applyFilter(
  groups: readonly Group[],
  { query, state }: Filter,
  pace: Pace,
): Promise<Group[]> {
  const words = query.toLowerCase().match(/\S+/g);
  const matches = (finding: Finding): boolean => {
    if (state !== null && finding.state !== state) return false;
    const text = words ? searchText(finding) : '';
    return !words || words.every((word) => text.includes(word));
  };
  const narrowed: Group[] = [];
  for (const group of groups) {
    const findings: Finding[] = [];
    await eachPaced(group.findings, 'Filtering', pace, (one) => matches(one) && findings.push(one));
    if (findings.length > 0) narrowed.push({ key: group.key, findings });
  }
  return narrowed;
}
