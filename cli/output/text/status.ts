import { oneLine, plural } from '../../../shared/base/text';
import type { Status } from '../../../shared/backlog/views/status';
import { summaryLine } from '../../../shared/backlog/state/wording';
import { acknowledgedLines, heading, staleSections } from './findings';
import { paragraphs, table } from './style';
import type { View } from './style';

const PACK_STATES = {
  fresh: 'is fresh',
  stale: 'is stale; save it again with obsx context-pack --allow-write',
  missing: 'is missing; save it with obsx context-pack --allow-write',
  built_in_only: 'is built_in_only: the vault has no notes to build it from',
};

export function packStateLine({ path, state }: Pick<Status['context_pack'], 'path' | 'state'>): string {
  return `The context pack ${oneLine(path)} ${PACK_STATES[state]}`;
}

export function statusText(status: Status, { style }: View): string {
  const { counts, sessions, recent_events: events } = status;
  const errors = [...status.session_errors, ...status.event_errors];
  const others = (['unproven', 'conflicting', 'invalid', 'unknown'] as const).reduce(
    (sum, state) => sum + counts[state] - (status.acknowledged[state] ?? 0),
    0,
  );
  const acknowledged = Object.values(status.acknowledged).reduce((sum, count) => sum + count, 0);
  const indented = (rows: string[][]): string[] =>
    table(rows.map((row) => row.map((cell) => oneLine(cell, 80)))).map((row) => `  ${row}`);
  return paragraphs(
    [
      ...heading(summaryLine(counts, status.stale_warnings), status, style),
      ...acknowledgedLines(acknowledged, style),
      ...(others > 0
        ? [`${plural(others, 'note is', 'notes are')} unproven, conflicting, invalid or unknown: obsx audit`]
        : []),
    ],
    ...staleSections(status.stale_warnings, {
      style,
      showAll: false,
      warnings: status.warnings,
      repos: status.repos,
    }),
    [
      style.bold(sessions.length > 0 ? `Open sessions (${sessions.length})` : 'No session is open'),
      ...indented(
        sessions.map((one) => [
          one.id,
          one.started_at,
          one.repos.join(', '),
          one.branch ?? '',
          one.backlog_item ?? '',
        ]),
      ),
    ],
    [
      ...(events.length > 0 ? [style.bold(`Recent events (${events.length} of ${status.event_count})`)] : []),
      ...indented(
        events.map(({ ts, event_type: type, session_id: session }) => [
          ts.replace(/\.\d+Z$/, 'Z'),
          type,
          session ?? '',
        ]),
      ),
      ...errors
        .slice(0, 5)
        .map(
          ({ path, line, message }) =>
            `${style.yellow('warning:')} ${oneLine(`${path}${line ? `:${line}` : ''}: ${message}`)}`,
        ),
    ],
    [packStateLine(status.context_pack)],
  );
}
