import { inShortForm } from '../../../shared/base/shell';
import { oneLine, plural, printable, shortSha } from '../../../shared/base/text';
import { isUrgent } from '../../../shared/backlog/state/finding';
import type { Finding, Report, State, Warning, RepoSummary } from '../../../shared/backlog/state/finding';
import { causeLine, countImpacts, foldedTo } from '../../../shared/backlog/state/wording';
import { NO_REPO } from '../../../shared/repo/git/obstacle';
import { colourOf } from './style';
import type { Style } from './style';

interface Listing {
  readonly style: Style;
  readonly showAll: boolean;
  /** Their remedies are given once, and not again with each note. */
  readonly warnings: readonly Warning[];
  /** Where there are several, each note is shown with its own. */
  readonly repos: readonly RepoSummary[];
}

/** ` (api)`, to follow a note's name where notes are about several repos. */
export function repoTag(name: string | null, areSeveral: boolean): string {
  return areSeveral && name !== null ? ` (${oneLine(name, 80)})` : '';
}

function findingLines(finding: Finding, { style, warnings, repos }: Omit<Listing, 'showAll'>): string[] {
  const { id, path, title, impact, fix } = finding;
  const name = [id === path ? '' : oneLine(id, 60), oneLine(title, 80)].filter(Boolean).join('  ');
  return [
    `  ${style.bold(name)}${finding.acknowledged ? style.dim('  (acknowledged)') : ''}`,
    `    ${style.dim(oneLine(path, 400) + repoTag(finding.source_repo, repos.length > 1))}`,
    `    ${impact === null ? '' : `${impact}: `}${causeLine(finding, 3)}`,
    ...(fix === null || warnings.some(({ hint }) => hint === fix)
      ? []
      : [`    ${style.dim('fix:')} ${printable(inShortForm(fix))}`]),
  ];
}

/** Acknowledged findings are listed only on request. Otherwise the heading counts them, in one line. */
export function toList(findings: readonly Finding[], { showAll }: Listing): readonly Finding[] {
  return showAll ? findings : findings.filter(({ acknowledged }) => !acknowledged);
}

export function acknowledgedLines(count: number, style: Style): string[] {
  const line = `${plural(count, 'warning is', 'warnings are')} acknowledged; obsx audit --all lists ${count === 1 ? 'it' : 'them'}`;
  return count === 0 ? [] : [style.dim(line)];
}

export function section(
  state: State,
  title: string,
  all: readonly Finding[],
  cap: number,
  listing: Listing,
): string[] {
  const { style, showAll } = listing;
  const findings = toList(all, listing);
  if (findings.length === 0) return [];
  const shown = findings.slice(0, showAll ? undefined : foldedTo(findings.length, cap));
  const more = findings.length - shown.length;
  return [
    style.bold(colourOf(state, style)(`${title} (${findings.length})`)),
    ...shown.flatMap((finding) => findingLines(finding, listing)),
    ...(more > 0
      ? [
          style.dim(
            shown.length > 0 ? `  and ${more} more: obsx audit --all` : '  obsx audit --all lists them',
          ),
        ]
      : []),
  ];
}

export function staleSections(stale: readonly Finding[], listing: Listing): string[][] {
  const listed = toList(stale, listing);
  const quiet = listed.filter(({ impact }) => !isUrgent(impact));
  // They make room for urgent notes. Without any, they are all that there is to show.
  const quietCap = quiet.length === listed.length ? 5 : 0;
  const unchanged = quiet.filter(({ impact, probably_done: done }) => impact === 'none' && !done).length;
  return [
    section(
      'stale',
      'Stale: what they name has changed or gone',
      stale.filter(({ impact }) => isUrgent(impact)),
      12,
      listing,
    ),
    [
      ...section('stale', `Stale, lower impact: ${countImpacts(quiet)}`, quiet, quietCap, listing),
      ...(unchanged > 1 ? [`  For the ${unchanged} with impact none: obsx verify --unchanged`] : []),
    ],
  ];
}

export function heading(
  summary: string,
  { repos, warnings }: Pick<Report, 'repos' | 'warnings'>,
  style: Style,
): string[] {
  const heads = repos.map(
    ({ name, head, branch }) =>
      `${name}${head ? ` at ${shortSha(head)}` : ''}${branch ? ` (${branch})` : ''}`,
  );
  const hasNoRepo = warnings.some(({ code }) => code === 'no_repo');
  return [
    style.bold(summary),
    ...(heads.length > 0 ? [style.dim(oneLine(`Repos: ${heads.join(', ')}`, 400))] : []),
    // Where no repo was found at all, it need not be said again for a note.
    ...warnings
      .filter(({ message }) => !hasNoRepo || message !== NO_REPO.message)
      .map(({ message, hint }) => `${style.yellow('warning:')} ${oneLine(`${message}. ${hint}`, 600)}`),
  ];
}
