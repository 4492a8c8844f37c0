import { basename } from 'node:path';
import { GuardError } from '../../base/errors';
import { compareText, plainText, shellQuote, shortSha } from '../../base/text';
import type { Assessment } from '../../audit/assessment';
import { compareFindings } from '../../audit/report';
import { isUrgent, STATES } from '../../rules/finding';
import type { State } from '../../rules/finding';
import { judgeNote } from '../../audit/judge';
import { causeLine, summaryLine } from '../../rules/wording';
import type { Workspace } from '../../audit/workspace';
import { stamp } from '../../notes/dates';
import { property } from '../../notes/note';
import type { Note } from '../../notes/note';
import { statusWord } from '../../notes/status-words';
import { AUTHORITIES } from '../../notes/vocabulary';
import { priorityRank } from '../backlog/items';
import { fit, fixedGroup, listGroup } from './budget';
import type { Fitted, Group } from './budget';
import { lastSessionGroups } from './last-session';
import { awaitsDecision, nextSteps } from './next-steps';
import type { PackInputs } from './pack-inputs';
import { factLine, inert } from './pack-lines';
import { FEW, newestFirst, warningGroups, WARNINGS_HEADING } from './pack-warnings';

export const DEFAULT_BUDGET = 8000;
const TITLE = '# Context pack';

function header({ vault }: Workspace, { report, only, assessments }: PackInputs, now: Date): Group {
  const shown = report.repos.filter(
    ({ path }) => only.length === 0 || only.some(({ repo }) => repo?.root === path),
  );
  const repos = shown
    .slice(0, 8)
    .map(
      ({ name, head, branch }) =>
        `${name} at ${head ? shortSha(head) : 'an unknown HEAD'}${branch ? ` (${branch})` : ''}`,
    );
  const findings = assessments.map(({ finding }) => finding);
  const counts = Object.fromEntries(
    STATES.map((state) => [state, findings.filter((finding) => finding.state === state).length]),
  ) as Record<State, number>;
  return fixedGroup(
    TITLE,
    '',
    `Vault ${inert(basename(vault.root), 60)}, as of ${stamp(now)}. ${repos.length > 0 ? `Repos: ${inert(repos.join(', '), 500)}.` : 'No repo.'}`,
    `${summaryLine(counts, findings)}.${counts.fresh === 0 && findings.length > 0 ? ' None is fresh.' : ''}`,
    'Each fact starts with its authority and date. Quoted text comes from notes.',
  );
}

function bodyLines({ text, bodyStart, title }: Note): string[] {
  const lines = plainText(text.slice(bodyStart, bodyStart + 20_000))
    .replace(/<!--.{0,200}?-->/g, '')
    .split('\n');
  return lines.map((line) => inert(line, 400)).filter((line) => line !== '' && line !== title);
}

/** An item is told by its status and next action; a fact, which has no status, by its first words. */
function itemLine(assessment: Assessment): string {
  const { note, finding } = assessment;
  const tags = [note.fields.status, property(note, 'priority')].flatMap((tag) => (tag ? inert(tag, 20) : []));
  if (isUrgent(finding.impact)) tags.push('its code has changed');
  const next = property(note, 'next_action');
  const gist = next
    ? `: next "${inert(next, 140)}"`
    : note.fields.status === null && bodyLines(note)[0]
      ? `: "${inert(bodyLines(note)[0] ?? '', 160)}"`
      : '';
  return factLine(assessment, `${tags.length > 0 ? ` (${tags.join(', ')})` : ''}${gist}`);
}

function chosenGroups(assessment: Assessment): Group[] {
  const { note, finding } = assessment;
  const warning =
    finding.state === 'fresh' ? [] : [`- It is ${finding.state}: ${inert(causeLine(finding, 3), 300)}`];
  const lead = ['', '## Chosen item', '', itemLine(assessment), ...warning];
  const body = listGroup(
    lead,
    bodyLines(note),
    25,
    (line) => `  > "${line}"`,
    `obsx creation backlog show ${shellQuote(inert(note.id, 200))}`,
  );
  return body.length > 0 ? body : [fixedGroup(...lead)];
}

const UNDER_WAY = ['in_progress', 'in_review', 'ready'];

/** By authority; among equals, what is under way and urgent comes first. */
function byWorth(a: Assessment, b: Assessment): number {
  const authority = ({ finding }: Assessment): number => AUTHORITIES.indexOf(finding.authority_level);
  const progress = ({ note }: Assessment): number => UNDER_WAY.indexOf(statusWord(note.fields.status)) >>> 0;
  return (
    authority(a) - authority(b) ||
    progress(a) - progress(b) ||
    priorityRank(a.note) - priorityRank(b.note) ||
    Number(isUrgent(a.finding.impact)) - Number(isUrgent(b.finding.impact)) ||
    newestFirst(a, b) ||
    compareText(a.note.id, b.note.id)
  );
}

function noteGroups({ assessments }: PackInputs, open: readonly Assessment[], scale: number): Group[] {
  const decisions = open.filter(awaitsDecision);
  const landed = assessments
    .filter(({ note, finding }) => note.stage === 'done' && finding.state === 'fresh')
    .sort(newestFirst);
  const trusted = open.filter(({ finding }) => finding.state === 'fresh').length;
  const section = (heading: string, notes: readonly Assessment[], cap: number): Group[] =>
    listGroup(
      ['', `## ${heading}`, ''],
      notes,
      Math.ceil(cap * scale),
      itemLine,
      'obsx creation backlog list',
    );
  return [
    ...section('Open items and facts', open, open.length <= FEW ? FEW : Math.max(5, trusted)),
    ...section('Pending decisions', decisions, 8),
    ...section('Landed', landed, 3),
  ];
}

/** For a budget too small for the leads of all the sections. */
function bareGroups({ assessments }: PackInputs): Group[] {
  const warned = assessments
    .filter(({ finding }) => finding.fix !== null)
    .sort(
      (a, b) =>
        STATES.indexOf(a.finding.state) - STATES.indexOf(b.finding.state) ||
        compareFindings(a.finding, b.finding),
    );
  const line = (assessment: Assessment): string => factLine(assessment, `: ${assessment.finding.state}`);
  return [
    fixedGroup(TITLE, '', WARNINGS_HEADING, '', ...(warned.length > 0 ? [] : ['None.'])),
    ...listGroup([], warned, Infinity, line, 'obsx creation freshness-audit --all'),
    ...listGroup(
      [''],
      assessments.filter(({ finding }) => finding.state === 'fresh'),
      0,
      line,
      'obsx creation backlog list',
    ),
  ];
}

/** Markdown of at most `budget` characters, with the warnings first. */
export async function renderPack(
  workspace: Workspace,
  inputs: PackInputs,
  { item, budget = DEFAULT_BUDGET }: { readonly item?: Note | null; readonly budget?: number },
  now: Date,
): Promise<Fitted> {
  const scale = Math.max(1, budget / DEFAULT_BUDGET) ** 2;
  const open = inputs.assessments
    .filter(({ note, finding }) => note.stage === 'open' && !note.damage && finding.state !== 'deprecated')
    .sort(byWorth);
  const chosen = item ? await judgeNote(workspace, now, item) : null;
  const groups = [
    header(workspace, inputs, now),
    ...warningGroups(inputs, scale),
    ...(await lastSessionGroups(workspace, inputs)),
    ...(chosen ? chosenGroups(chosen) : []),
    ...noteGroups(inputs, open, scale),
    // Advice is the first thing that a small budget does without.
    ...(budget >= DEFAULT_BUDGET / 2 ? nextSteps(inputs, open, chosen) : []),
  ];
  const fitted = fit(groups, budget) ?? fit(bareGroups(inputs), budget);
  if (fitted) return fitted;
  throw new GuardError(
    'UsageError',
    `a budget of ${budget} characters cannot hold a pack`,
    'Give --budget 200 or more.',
  );
}
