import { oneLine, plural } from '../../../shared/base/text';
import type { Since } from '../../../shared/engine/since/start';
import { allFindings } from '../../../shared/backlog/state/finding';
import type { Report, State } from '../../../shared/backlog/state/finding';
import { STATE_TITLES } from '../../../shared/backlog/state/wording';
import { acknowledgedLines, heading, section, staleSections, toList } from './findings';
import { auditSummary, sinceLines } from './since';
import { paragraphs } from './style';
import type { View } from './style';

export function auditText(
  report: Report & { since?: Since; failed_on?: readonly string[]; not_labelled?: readonly string[] },
  { style, input }: View,
): string {
  const listing = { style, showAll: input.all === true, warnings: report.warnings, repos: report.repos };
  const listed = (state: State, cap: number): string[] =>
    section(state, STATE_TITLES[state], report[state], cap, listing);
  const untidy = allFindings(report).flatMap(({ path, reasons }) =>
    reasons
      .filter(({ code }) => code === 'yaml_warning')
      .slice(0, 1)
      .map(({ message }) => `  ${oneLine(`${path}: ${message}`, 400)}`),
  );
  const untied = report.since ? [] : report.fresh.filter(({ tie }) => tie === 'none');
  const foldedCount = allFindings(report).length - toList(allFindings(report), listing).length;
  return paragraphs(
    [...heading(auditSummary(report), report, style), ...acknowledgedLines(foldedCount, style)],
    [
      ...listed('unproven', 3),
      ...(toList(report.unproven, listing).length > 1 ? ['  For all at once: obsx find-evidence'] : []),
    ],
    listed('conflicting', 10),
    ...staleSections(report.stale, listing),
    listed('invalid', 20),
    listed('unknown', 6),
    section('unknown', 'Done, with a commit that nothing ties to them', untied, 0, listing),
    untidy.length > 0
      ? [
          style.dim(
            `${plural(untidy.length, 'note has', 'notes have')} invalid YAML in a key that no verdict depends on; quoting the value mends it.`,
          ),
          ...(listing.showAll ? untidy : []),
        ]
      : [],
    (report.not_labelled ?? []).map((cause) => `${style.yellow('warning:')} ${oneLine(cause, 400)}`),
    sinceLines(report.since),
    report.failed_on?.length ? [style.red(`Failed on: ${report.failed_on.join(', ')}`)] : [],
  );
}
