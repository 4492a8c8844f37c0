import { basename } from 'node:path';
import { judgeNote } from '../audit/judge';
import type { Workspace } from '../../engine/workspace';
import { GuardError } from '../../base/errors';
import { shortSha } from '../../base/text';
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
import { findSignsOfDone } from './probably-done';

export const DEFAULT_BUDGET = 8000;
const TITLE = '# Context pack';

function header({ vault }: Workspace, { report, only, assessments }: PackInputs, now: Date): Group {
  const repos = report.repos
    .filter(({ path }) => only.length === 0 || only.some(({ repo }) => repo?.root === path))
    .slice(0, 8)
    .map(
      ({ name, head, branch }) =>
        `${name} at ${head ? shortSha(head) : 'an unknown HEAD'}${branch ? ` (${branch})` : ''}`,
    );
  const place = `Vault ${inert(basename(vault.root), 60)}, as of ${stamp(now)}. ${repos.length > 0 ? `Repos: ${inert(repos.join(', '), 500)}.` : 'No repo.'}`;
  const findings = assessments.map(({ finding }) => finding);
  if (findings.length === 0) return fixedGroup(TITLE, '', place);
  const countOf = (state: State): number => findings.filter((finding) => finding.state === state).length;
  const counts = Object.fromEntries(STATES.map((state) => [state, countOf(state)])) as Record<State, number>;
  return fixedGroup(
    TITLE,
    '',
    place,
    `${summaryLine(counts, findings)}.${counts.fresh === 0 ? ' None is fresh.' : ''}`,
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
    item?.stage === 'open' ? (await findSignsOfDone(workspace, inputs, [item])).get(item) : undefined;
  const open = await sortOpenNotes(workspace, inputs, assessment, scale);
  const { groups: warnings, named } = warningGroups(inputs, assessment, scale, open.probablyDone);
  const essentials = [header(workspace, inputs, now), ...warnings];
  const groups = [
    ...essentials,
    ...(await lastSessionGroups(workspace, inputs)),
    ...(assessment ? await (await import('./chosen-item')).chosenItemGroups(assessment, signs) : []),
    ...openNoteGroups(inputs, open, { named, hasChosen: !!assessment, scale }),
  ];
  const steps = nextStepGroups(
    inputs,
    open,
    assessment && { assessment, isProbablyDone: !!signs?.reason },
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
