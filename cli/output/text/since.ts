import { oneLine, plural, shortSha, someOf } from '../../../shared/base/text';
import type { Since } from '../../../shared/engine/since/start';
import { countByState, STATES } from '../../../shared/backlog/state/finding';
import type { Report } from '../../../shared/backlog/state/finding';
import { summaryLine } from '../../../shared/backlog/state/wording';
import type { AuditSince } from '../../../shared/backlog/audit/since';

/** Says what `--since` compared with, and what it left out. */
export function sinceLines(since: (Since & Partial<AuditSince>) | undefined): string[] {
  if (!since) return [];
  const { ref, repo, commit, older, unchecked = 0, closed_with_work: closed = [] } = since;
  const items = closed.map(({ id, source_commit: sha }) => `${oneLine(id, 80)} (${shortSha(sha)})`);
  const start = commit === null ? 'before the first commit' : `at ${shortSha(commit)}`;
  const leftOut =
    older === 0
      ? 'There is no older warning.'
      : `Left out ${plural(older, 'older warning')}; run without --since to see ${older === 1 ? 'it' : 'them'}.`;
  return [
    `Compared with ${oneLine(ref, 80)} (${oneLine(repo, 80)} ${start}). ${leftOut}`,
    ...(items.length > 0
      ? [`Closed together with the work: ${someOf(items, 10)}. obsx find-evidence records that.`]
      : []),
    ...(unchecked > 0 ? [`Git could not fully check ${plural(unchecked, 'note')}, so more may be new.`] : []),
  ];
}

/** The first line of an audit. Under `--since` it counts only the notes that have a new warning. */
export function auditSummary(report: Report & { readonly since?: Since }): string {
  const counts = countByState(report);
  if (!report.since || report.checked === 0) return summaryLine(counts, report.stale);
  const parts = STATES.filter(
    (state) => state !== 'fresh' && state !== 'deprecated' && counts[state] > 0,
  ).map((state) => `${counts[state]} newly ${state}`);
  return `${plural(report.checked, 'note')}: ${parts.join(', ') || 'no new warning'}`;
}
