import { plural } from '../../base/text';
import type { Assessment } from '../../audit/assessment';
import { compareFindings } from '../../audit/report';
import { isUrgent } from '../../rules/finding';
import type { Finding, State } from '../../rules/finding';
import { causeLine, countImpacts } from '../../rules/wording';
import { fixedGroup } from './budget';
import type { Group } from './budget';
import type { PackInputs } from './pack-inputs';
import { factLine, inert } from './pack-lines';

export const WARNINGS_HEADING = '## Stale context warnings';

export function newestFirst(a: Assessment, b: Assessment): number {
  return (b.facts.time.at ?? 0) - (a.facts.time.at ?? 0);
}

/** A list as short as this is shown whole. */
export const FEW = 12;

/** The label already gives the date, so age is told only when it is the one cause. */
function briefCause(finding: Finding): string {
  if (finding.state === 'unproven' && finding.reasons[0]?.code === 'no_evidence')
    return 'done with no repo evidence';
  const others = finding.reasons.filter(({ code }) => code !== 'too_old');
  return causeLine({ ...finding, reasons: others }) || causeLine(finding);
}

/** One group for each kind of warning that there is. `scale` is the budget against the default one. */
export function warningGroups({ assessments, report }: PackInputs, scale: number): Group[] {
  const inState = (state: State): Assessment[] =>
    assessments.filter(({ finding }) => finding.state === state);
  const group = (
    notes: readonly Assessment[],
    cap: number,
    lead: (count: string) => string,
    noun = 'note',
  ): Group[] => {
    const line = (index: number): string => {
      const assessment = notes[index];
      return assessment ? factLine(assessment, `: ${inert(briefCause(assessment.finding), 220)}`) : '';
    };
    const cut = (count: number): string =>
      `- ${count} more not shown: \`obsx creation freshness-audit --all\``;
    return notes.length === 0
      ? []
      : [
          {
            lead: ['', lead(plural(notes.length, noun))],
            count: notes.length,
            line,
            cap: notes.length <= FEW ? FEW : Math.ceil(cap * scale),
            cut,
          },
        ];
  };
  const stale = inState('stale').sort((a, b) => compareFindings(a.finding, b.finding));
  const quiet = stale.filter(({ finding }) => !isUrgent(finding.impact));
  const groups = [
    ...group(
      inState('unproven').sort(newestFirst),
      3,
      (count) =>
        `**${count}**, newest first. The notes say done, and git does not show it: the code decides.`,
      'unproven completion',
    ),
    ...group(
      inState('conflicting'),
      6,
      (count) => `**${count} in conflict.** Neither side can be relied on until a person settles it.`,
    ),
    ...group(
      stale.filter(({ finding }) => isUrgent(finding.impact)),
      10,
      (count) =>
        `**${count} about code that has changed or gone.** Their details are the likeliest to be wrong.`,
      'stale note',
    ),
    ...group(
      quiet,
      2,
      (count) =>
        `**${count} of lower impact** (${countImpacts(quiet.map(({ finding }) => finding))}). Worth a look at the code before use.`,
      'stale note',
    ),
    ...group(inState('invalid'), 4, (count) => `**${count} invalid**, and so not judged.`),
    ...group(inState('unknown'), 4, (count) => `**${count} unknown:** a check could not be made.`),
  ];
  const general = report.warnings
    .filter(({ code }) => code !== 'no_repo')
    .slice(0, 3)
    .map(({ message, hint }) => inert(`${message}. ${hint}`, 300));
  const lead = [...(groups.length > 0 ? [] : ['None.']), ...general].flatMap((line) => ['', line]);
  return [fixedGroup('', WARNINGS_HEADING, ...lead), ...groups];
}
