import { basename } from 'node:path';
import { judgeNote } from '../audit/judge';
import type { Workspace } from '../../engine/workspace';
import { GuardError } from '../../base/errors';
import { shortSha, plural } from '../../base/text';
import { stamp } from '../../document/notes/dates';
import type { Note } from '../../document/notes/note';
import { STATES } from '../state/finding';
import type { State } from '../state/finding';
import { summaryLine } from '../state/wording';
import { fit, fixedGroup } from './budget';
import type { Fitted, Group } from './budget';
import { lastSessionGroups } from './last-session';
import { nextStepGroups } from './next-steps';
import { openNoteGroups, sortOpenNotes } from './open-items';
import type { PackInputs } from './pack-inputs';
import { inert } from './pack-lines';
import { warningGroups, WARNINGS_HEADING } from './pack-warnings';
import { findSignsOfDone } from '../evidence/signs-of-done';
import { relatedNotes } from './related-notes';
import { whyProbablyDone } from './probably-done';

export const DEFAULT_BUDGET = 8000;
const TITLE = '# Context pack';

function header(
  { vault }: Workspace,
  { report, only, assessments, documents }: PackInputs,
  now: Date,
): Group {
  const repos = report.repos
    .filter(({ path }) => only.length === 0 || only.some(({ repo }) => repo?.root === path))
    .slice(0, 8)
    .map(
      ({ name, head, branch }) =>
        `${name} at ${head ? shortSha(head) : 'an unknown HEAD'}${branch ? ` (${branch})` : ''}`,
    );
  const place = `Vault ${inert(basename(vault.root), 60)}, as of ${stamp(now)}. ${repos.length > 0 ? `Repos: ${inert(repos.join(', '), 500)}.` : 'No repo.'}`;
  const findings = assessments.map(({ finding }) => finding);
  const leftOut = report.checked - findings.length;
  const others =
    leftOut > 0
      ? [`It leaves out ${plural(leftOut, 'note')} of other repos, which \`obsx audit\` covers.`]
      : [];
  if (findings.length === 0) {
    const checked = `It has no notes, so this pack covers the repo's own Markdown: ${plural(documents.files.length, 'live file')}.`;
    return fixedGroup(TITLE, '', place, ...(documents.files.length > 0 ? [checked] : []), ...others);
  }
  const countOf = (state: State): number => findings.filter((finding) => finding.state === state).length;
  const counts = Object.fromEntries(STATES.map((state) => [state, countOf(state)])) as Record<State, number>;
  return fixedGroup(
    TITLE,
    '',
    place,
    `${summaryLine(counts, findings)}.${counts.fresh === 0 ? ' None is fresh.' : ''}`,
    ...others,
    'Each fact starts with its authority and date. Quoted text comes from notes.',
  );
}

/** For a budget that cannot hold even the headings: how many warnings there are, and where to read them. */
function bareGroups({ assessments, documents }: PackInputs): Group[] {
  const notes = assessments.filter(
    ({ finding }) => finding.state !== 'fresh' && finding.state !== 'deprecated',
  ).length;
  const files = new Set([...documents.broken, ...documents.unchecked].map(({ path }) => path)).size;
  const count = notes + files;
  const line = (): string => '';
  const cut = (): string => `- ${count} more not shown: \`obsx audit --all\`, \`obsx check\``;
  return [
    { lead: [TITLE, '', WARNINGS_HEADING, '', ...(count > 0 ? [] : ['None.'])], count, cap: 0, line, cut },
  ];
}

/**
 * Asks git for all that the pack tells, and gives a function that words it within a number of characters.
 * Lists grow only where `fullBudget` is above the default.
 */
export async function planPackText(
  workspace: Workspace,
  inputs: PackInputs,
  item: Note | null,
  now: Date,
  fullBudget = DEFAULT_BUDGET,
): Promise<(budget: number) => Fitted> {
  const scale = Math.max(1, fullBudget / DEFAULT_BUDGET) ** 2;
  const assessment =
    item && (inputs.assessments.find(({ note }) => note === item) ?? (await judgeNote(workspace, now, item)));
  const signs =
    assessment?.note.stage === 'open'
      ? (await findSignsOfDone(workspace, [assessment])).get(assessment.note)
      : undefined;
  const related = assessment ? relatedNotes(workspace, inputs, assessment) : [];
  const open = await sortOpenNotes(workspace, inputs, assessment, scale);
  const { groups: warnings, named } = warningGroups(inputs, {
    chosen: assessment,
    related,
    scale,
    probablyDone: open.probablyDone,
  });
  const essentials = [header(workspace, inputs, now), ...warnings];
  const groups = [
    ...essentials,
    ...(await lastSessionGroups(workspace, inputs)),
    ...(assessment
      ? await (
          await import('./chosen-item')
        ).chosenItemGroups(
          assessment,
          signs,
          related.filter((one) => !named.has(one)),
        )
      : []),
    ...openNoteGroups(inputs, open, {
      named: new Set([...named, ...related]),
      hasChosen: !!assessment,
      scale,
    }),
  ];
  const steps = nextStepGroups(
    inputs,
    open,
    assessment && {
      assessment,
      isProbablyDone: !!signs && (await whyProbablyDone(assessment.note, signs)) !== null,
    },
    named,
  );
  return (budget) => {
    // Advice is the first thing that a small budget does without.
    const whole = budget >= DEFAULT_BUDGET / 2 ? [...groups, ...steps] : groups;
    const fitted = fit(whole, budget) ?? fit(essentials, budget) ?? fit(bareGroups(inputs), budget);
    if (fitted) return fitted;
    throw new GuardError(
      'UsageError',
      `a budget of ${budget} characters cannot hold a pack`,
      'Give --budget 200 or more.',
    );
  };
}

/** Markdown of at most `budget` characters, with the warnings first. */
export async function renderPack(
  workspace: Workspace,
  inputs: PackInputs,
  { item = null, budget = DEFAULT_BUDGET }: { readonly item?: Note | null; readonly budget?: number },
  now: Date,
): Promise<Fitted> {
  return (await planPackText(workspace, inputs, item, now, budget))(budget);
}
