import { oneLine, plural, printable, shortSha } from '../../shared/base/text';
import type { Status } from '../../shared/context/status';
import { allFindings, countByState, isUrgent } from '../../shared/freshness/finding';
import type { Finding, Report, State, Warning } from '../../shared/freshness/finding';
import { causeLine, countImpacts, foldedTo, STATE_TITLES, summaryLine } from '../../shared/freshness/wording';
import { colourOf, paragraphs, table } from './style';
import type { Style, View } from './style';

interface Listing {
  readonly style: Style;
  readonly showAll: boolean;
  /** Their remedies are given once, and not again with each note. */
  readonly warnings: readonly Warning[];
}

export function findingLines(finding: Finding, { style, warnings }: Omit<Listing, 'showAll'>): string[] {
  const { id, path, title, impact, fix } = finding;
  const name = [id === path ? '' : oneLine(id, 60), oneLine(title, 80)].filter(Boolean).join('  ');
  return [
    `  ${style.bold(name)}`,
    `    ${style.dim(oneLine(path, 400))}`,
    `    ${impact === null ? '' : `${impact}: `}${causeLine(finding, 3)}`,
    ...(fix === null || warnings.some(({ hint }) => hint === fix)
      ? []
      : [`    ${style.dim('fix:')} ${printable(fix)}`]),
  ];
}

function section(
  state: State,
  title: string,
  findings: readonly Finding[],
  cap: number,
  listing: Listing,
): string[] {
  if (findings.length === 0) return [];
  const { style, showAll } = listing;
  const shown = findings.slice(0, showAll ? undefined : foldedTo(findings.length, cap));
  const more = findings.length - shown.length;
  return [
    style.bold(colourOf(state, style)(`${title} (${findings.length})`)),
    ...shown.flatMap((finding) => findingLines(finding, listing)),
    ...(more > 0 ? [style.dim(`  and ${more} more: obsx creation freshness-audit --all`)] : []),
  ];
}

function staleSections(stale: readonly Finding[], listing: Listing): string[][] {
  const quiet = stale.filter(({ impact }) => !isUrgent(impact));
  const unchanged = quiet.filter(({ impact }) => impact === 'none').length;
  return [
    section(
      'stale',
      'Stale: what they name has changed or gone',
      stale.filter(({ impact }) => isUrgent(impact)),
      12,
      listing,
    ),
    [
      ...section('stale', `Stale, lower impact: ${countImpacts(quiet)}`, quiet, 0, listing),
      ...(unchanged > 1 ? [`  For the ${unchanged} with impact none: obsx creation verify --unchanged`] : []),
    ],
  ];
}

function heading(
  summary: string,
  { repos, warnings }: Pick<Report, 'repos' | 'warnings'>,
  style: Style,
): string[] {
  const heads = repos.map(
    ({ name, head, branch }) =>
      `${name}${head ? ` at ${shortSha(head)}` : ''}${branch ? ` (${branch})` : ''}`,
  );
  return [
    style.bold(summary),
    ...(heads.length > 0 ? [style.dim(oneLine(`Repos: ${heads.join(', ')}`, 400))] : []),
    ...warnings.map(
      ({ message, hint }) => `${style.yellow('warning:')} ${oneLine(`${message}. ${hint}`, 600)}`,
    ),
  ];
}

export function auditText(
  report: Report & { failed_on?: readonly string[]; not_labelled?: readonly string[] },
  { style, input }: View,
): string {
  const listing = { style, showAll: input.all === true, warnings: report.warnings };
  const listed = (state: State, cap: number): string[] =>
    section(state, STATE_TITLES[state], report[state], cap, listing);
  const untidy = allFindings(report).flatMap(({ path, reasons }) =>
    reasons
      .filter(({ code }) => code === 'yaml_warning')
      .slice(0, 1)
      .map(({ message }) => `  ${oneLine(`${path}: ${message}`, 400)}`),
  );
  return paragraphs(
    heading(summaryLine(countByState(report), report.stale), report, style),
    [
      ...listed('unproven', 3),
      ...(report.unproven.length > 1 ? ['  For all at once: obsx creation find-evidence'] : []),
    ],
    listed('conflicting', 10),
    ...staleSections(report.stale, listing),
    listed('invalid', 20),
    listed('unknown', 6),
    untidy.length > 0
      ? [
          style.dim(
            `${plural(untidy.length, 'note has', 'notes have')} invalid YAML in a key that no verdict depends on; quoting the value mends it.`,
          ),
          ...(listing.showAll ? untidy : []),
        ]
      : [],
    (report.not_labelled ?? []).map((cause) => `${style.yellow('warning:')} ${oneLine(cause, 400)}`),
    report.failed_on?.length ? [style.red(`Failed on: ${report.failed_on.join(', ')}`)] : [],
  );
}

const PACK_STATES = {
  fresh: 'is fresh',
  stale: 'is stale; save it again with obsx creation context-pack --allow-write',
  missing: 'is missing; save it with obsx creation context-pack --allow-write',
  built_in_only: 'is built_in_only: the vault has no notes to build it from',
};

export function packStateLine({ path, state }: Pick<Status['context_pack'], 'path' | 'state'>): string {
  return `The context pack ${oneLine(path)} ${PACK_STATES[state]}`;
}

export function statusText(status: Status, { style }: View): string {
  const { counts, sessions, recent_events: events, event_errors: errors } = status;
  const others = counts.unproven + counts.conflicting + counts.invalid + counts.unknown;
  const indented = (rows: string[][]): string[] =>
    table(rows.map((row) => row.map((cell) => oneLine(cell, 80)))).map((row) => `  ${row}`);
  return paragraphs(
    [
      ...heading(summaryLine(counts, status.stale_warnings), status, style),
      ...(others > 0
        ? [
            `${plural(others, 'note is', 'notes are')} unproven, conflicting, invalid or unknown: obsx creation freshness-audit`,
          ]
        : []),
    ],
    ...staleSections(status.stale_warnings, { style, showAll: false, warnings: status.warnings }),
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
