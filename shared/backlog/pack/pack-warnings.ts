import { compareFindings } from '../audit/report';
import { groupBy, unique } from '../../base/collections';
import { compareText, plural } from '../../base/text';
import { isAgentFile } from '../../document/genre/paths';
import { isUrgent } from '../state/finding';
import type { Finding } from '../state/finding';
import type { Assessment } from '../audit/assessment';
import { causeLine } from '../state/wording';
import { uncheckedLines, whatIsWrong } from '../hooks/wording';
import { fixedGroup, listGroup } from './budget';
import type { Group } from './budget';
import type { PackInputs } from './pack-inputs';
import { factLine, inert, isYoungerThan, LEFT_BEHIND_DAYS, isOnlyOld } from './pack-lines';
import type { Diagnostic } from '../../references/diagnostic';
import { isCertain } from '../../references/diagnostic';

export const WARNINGS_HEADING = '## Stale context warnings';

/** Up to this many notes of one kind are named. More than that are a debt, which is counted in one line. */
const MAX_NAMED = 3;
/** A warning about a note that is this young is news, and is named even where others of its kind are a debt. */
const RECENT_DAYS = 7;

/** The kinds of warning, worst first, each with its name for one note and for several. */
const KINDS = {
  unproven: ['unproven completion', 'unproven completions'],
  conflicting: ['note in conflict', 'notes in conflict'],
  urgent: ['stale note whose code has changed or gone', 'stale notes whose code has changed or gone'],
  stale: ['stale note of lower impact', 'stale notes of lower impact'],
  old: [
    'note that is only old, with its code unchanged',
    'notes that are only old, with their code unchanged',
  ],
  invalid: ['unreadable note', 'unreadable notes'],
  unknown: ['note that could not be checked', 'notes that could not be checked'],
} as const;
type Kind = keyof typeof KINDS;

function kindOf(finding: Finding): Kind | null {
  const { state, impact } = finding;
  if (isOnlyOld(finding)) return 'old';
  if (state === 'fresh' || state === 'deprecated') return null;
  return state === 'stale' && isUrgent(impact) ? 'urgent' : state;
}

/** The label already gives the date, so age is told only when it is the one cause. */
function briefCause(finding: Finding): string {
  if (finding.state === 'unproven' && finding.reasons[0]?.code === 'no_evidence')
    return 'done with no repo evidence';
  const others = finding.reasons.filter(({ code }) => code !== 'too_old');
  return inert(causeLine({ ...finding, reasons: others }) || causeLine(finding), 260);
}

/** The broken lines of agents' instructions. A file near the root is read in every conversation, so it comes first. */
export function brokenInstructions({ documents, assessments }: PackInputs): Diagnostic[] {
  const depthOf = ({ path }: Diagnostic): number => path.split('/').length;
  return [...documents.broken, ...assessments.flatMap(({ finding }) => finding.broken)]
    .filter(({ path, acknowledged }) => isAgentFile(path) && !acknowledged)
    .sort(
      (a, b) =>
        Number(isCertain(b)) - Number(isCertain(a)) || depthOf(a) - depthOf(b) || compareText(a.path, b.path),
    );
}

function brokenGroup(broken: readonly Diagnostic[], where: string, cap: number): Group[] {
  const line = (one: Diagnostic): string =>
    `- ${inert(one.path, 200)}:${one.line}: ${inert(whatIsWrong(one), 300)}`;
  return listGroup(
    ['', `**${plural(broken.length, 'broken reference')} in ${where}:**`],
    broken,
    cap,
    line,
    'obsx check',
  );
}

/** The warnings of one kind that get a line of their own. Beside a chosen item, what has long lain still is left out. */
function notesToName(
  kind: Kind,
  all: readonly Assessment[],
  limit: number,
  hasChosen: boolean,
): readonly Assessment[] {
  const isOld = ({ finding }: Assessment): boolean => (finding.age_days ?? 0) > LEFT_BEHIND_DAYS;
  const notes =
    all.length <= limit
      ? all.filter((one) => !hasChosen || !isOld(one))
      : all.filter((one) => kind !== 'stale' && kind !== 'old' && isYoungerThan(RECENT_DAYS, one));
  return notes.length <= limit ? notes : [];
}

function chosenGroups({ finding }: Assessment, cap: number): Group[] {
  if (finding.state === 'fresh' || (finding.broken.length > 0 && isAgentFile(finding.path))) return [];
  if (finding.broken.length > 0) return brokenGroup(finding.broken, 'the chosen item', cap);
  const state = isOnlyOld(finding) ? 'only old, and its code is unchanged' : finding.state;
  return [fixedGroup('', `**The chosen item is ${state}:** ${briefCause(finding)}`)];
}

function acknowledgedDebt({ assessments, documents }: PackInputs): string[] {
  const notes = assessments.filter(({ finding }) => finding.acknowledged).length;
  const count = notes + unique(documents.acknowledged.map(({ path }) => path)).length;
  return count > 0
    ? [plural(count, 'file with acknowledged warnings', 'files with acknowledged warnings')]
    : [];
}

/** What could not be checked, and what else is wrong with the audit as a whole. */
function obstacleLines({ report, documents }: PackInputs): string[] {
  // A repo may have documents and no backlog, and a vault needs no repo.
  const warnings = report.warnings.filter(
    ({ code }) => code !== 'no_repo' && (code !== 'no_notes' || documents.files.length === 0),
  );
  return [
    ...uncheckedLines(documents.unchecked),
    ...warnings.slice(0, 3).map(({ message, hint }) => `${message}. ${hint}`),
  ].map((line) => inert(line, 400));
}

export interface Warnings {
  readonly groups: Group[];
  /** The notes that have a line here, and so get none further down. */
  readonly named: ReadonlySet<Assessment>;
}

interface Focus {
  readonly chosen: Assessment | null;
  /** The chosen item's own notes. Their warnings are always named, before those of any other note. */
  readonly related: readonly Assessment[];
  /** It grows with a budget that is larger than the default one. */
  readonly scale: number;
  readonly probablyDone: ReadonlyMap<Assessment, string>;
}

/** The first section of the pack. */
export function warningGroups(inputs: PackInputs, { chosen, related, scale, probablyDone }: Focus): Warnings {
  const limit = Math.ceil(MAX_NAMED * scale);
  const instructions = brokenInstructions(inputs);
  const inDocuments = inputs.documents.broken.filter(({ path }) => !isAgentFile(path));
  const isToldAbove = ({ note, finding }: Assessment): boolean =>
    note.path === chosen?.note.path || (isAgentFile(note.path) && finding.broken.length > 0);
  const own = related.filter((one) => !isToldAbove(one) && kindOf(one.finding) !== null);
  const byKind = groupBy(
    inputs.assessments.filter((one) => !isToldAbove(one) && !own.includes(one) && !one.finding.acknowledged),
    ({ finding }) => kindOf(finding),
  );

  const named: Assessment[] = [];
  const counts: string[] = [];
  const debts: string[] = [];
  for (const [kind, [one, many]] of Object.entries(KINDS) as [Kind, readonly [string, string]][]) {
    const notes = (byKind.get(kind) ?? []).toSorted((a, b) => compareFindings(a.finding, b.finding));
    const shown = notesToName(kind, notes, limit, chosen !== null);
    named.push(...shown);
    if (shown.length > 0) counts.push(plural(shown.length, one, many));
    if (notes.length > shown.length) debts.push(plural(notes.length - shown.length, one, many));
  }
  // In a repo without notes, the documents are all that there is to tell of.
  const hasNotes = inputs.report.checked > 0;
  const isDebt = hasNotes && inDocuments.length > (chosen ? 0 : 2 * limit);
  const fileCount = unique(inDocuments.map(({ path }) => path)).length;
  if (isDebt)
    debts.push(`${plural(inDocuments.length, 'broken reference')} in ${plural(fileCount, 'other document')}`);
  debts.push(...acknowledgedDebt(inputs));

  const warningLine = (one: Assessment): string => {
    const done = probablyDone.has(one) ? `. It is probably done: ${probablyDone.get(one)}` : '';
    return factLine(one, ` is ${one.finding.state}: ${briefCause(one.finding)}${done}`);
  };
  const groups = [
    ...brokenGroup(instructions, "agents' instructions", Math.ceil(8 * scale)),
    ...(chosen ? chosenGroups(chosen, Math.ceil(12 * scale)) : []),
    ...listGroup(['', "**The chosen item's own notes:**"], own, Infinity, warningLine, 'obsx audit --all'),
    ...listGroup(['', `**${counts.join('; ')}:**`], named, Infinity, warningLine, 'obsx audit --all'),
    ...brokenGroup(isDebt ? [] : inDocuments, 'other documents', 2 * limit),
    ...(debts.length > 0
      ? [fixedGroup('', `Old debt, which \`obsx audit\` and \`obsx check\` list: ${debts.join('; ')}.`)]
      : []),
  ];
  const obstacles = obstacleLines(inputs);
  const isClear = groups.length === 0 && inputs.documents.unchecked.length === 0;
  return {
    groups: [
      fixedGroup('', WARNINGS_HEADING, ...(isClear ? ['', 'None.'] : [])),
      ...groups,
      fixedGroup(...obstacles.flatMap((line) => ['', line])),
    ],
    named: new Set([...own, ...named]),
  };
}
