import type { Workspace } from '../../engine/workspace';
import { groupBy } from '../../base/collections';
import { compareText, plural } from '../../base/text';
import { listProperty, property } from '../../document/notes/note';
import type { Note } from '../../document/notes/note';
import { statusWord } from '../../document/notes/status-words';
import { AUTHORITIES } from '../../document/notes/vocabulary';
import { lacksItsRepo } from '../../repo/git/obstacle';
import { isUrgent, IMPACTS } from '../state/finding';
import type { Assessment } from '../audit/assessment';
import { isSet, priorityRank } from '../items/items';
import { listGroup } from './budget';
import type { Group } from './budget';
import type { PackInputs } from './pack-inputs';
import {
  factLine,
  inert,
  isYoungerThan,
  LEFT_BEHIND_DAYS,
  newestFirst,
  quotableLines,
  statusTag,
} from './pack-lines';
import { findSignsOfDone } from '../evidence/signs-of-done';
import { dependenciesOf, hasTick, isUnderWay, namesOnlyWhatIsGone } from '../state/open-item';
import { whyProbablyDone } from './probably-done';

/** A list of open notes that is as short as this is shown whole. */
const FEW = 12;
/** Of a longer one, this many items are offered. */
const MAX_OFFERED = 5;
const RECENTLY_LANDED_DAYS = 14;
const OPEN_BOX = /^\s*[-*+] \[ \]/m;

/** An open item that the pack could offer as the next work. */
export interface Offer {
  readonly assessment: Assessment;
  /** What puts it ahead of the others. */
  readonly why: string;
}

/** The open notes of the backlog, by what an agent can do with them. Each list has the best first. */
export interface OpenNotes {
  readonly offers: readonly Offer[];
  /** The items that are probably done already, each with the reason. */
  readonly probablyDone: ReadonlyMap<Assessment, string>;
  /** The items that could be taken too, and were not looked at closely. */
  readonly otherItems: readonly Assessment[];
  /** Items that nobody has begun, and whose code is all gone. They are for triage, and are never offered. */
  readonly probablyObsolete: readonly Assessment[];
  /** Items that are blocked, in conflict, without their repo, or waiting for another open item. */
  readonly heldUp: readonly Assessment[];
  readonly decisions: readonly Assessment[];
  /** Notes that state something, and have no status and no open box. */
  readonly facts: readonly Assessment[];
}

function awaitsDecision(note: Note): boolean {
  return isSet(note, 'needs_decision') || statusWord(note.fields.status) === 'proposed';
}

type Reasons = readonly (readonly [words: string, holds: (note: Note) => boolean])[];

/** The reasons to take an item before others, the strongest first. */
function reasonsToTake({ sessions }: PackInputs): Reasons {
  const lastItem = sessions[0] && property(sessions[0].note, 'backlog_item');
  return [
    ['the last session worked on it', ({ id }) => id === lastItem],
    ['it is under way', isUnderWay],
    [
      'it is marked ready',
      (note) => isSet(note, 'ready_for_agent') || statusWord(note.fields.status) === 'ready',
    ],
    ['its priority is high', (note) => priorityRank(note) < 2],
  ];
}

function isOpenTask({ note, finding }: Assessment): boolean {
  return finding.kind === 'task' && note.stage === 'open' && !note.damage && finding.state !== 'deprecated';
}

function bestFirst(open: readonly Assessment[], reasons: Reasons): Assessment[] {
  const ageOf = ({ finding }: Assessment): number => finding.age_days ?? Infinity;
  const youngest = open.reduce((least, one) => Math.min(least, ageOf(one)), Infinity);
  // Notes are compared by the first of these numbers in which they differ, and the lower one wins.
  const ranksOf = (one: Assessment): number[] => [
    AUTHORITIES.indexOf(one.finding.authority_level),
    Number(ageOf(one) > youngest + LEFT_BEHIND_DAYS),
    ...reasons.map(([, holds]) => Number(!holds(one.note))),
    priorityRank(one.note),
    -IMPACTS.indexOf(one.finding.impact ?? 'none'),
  ];
  return open
    .map((one) => ({ one, ranks: ranksOf(one) }))
    .sort(
      (a, b) =>
        a.ranks.map((rank, index) => rank - (b.ranks[index] ?? 0)).find(Boolean) ??
        (newestFirst(a.one, b.one) || compareText(a.one.note.id, b.one.note.id)),
    )
    .map(({ one }) => one);
}

/** Sorts the open notes, and looks in history for signs that the best few items are done already. */
export async function sortOpenNotes(
  workspace: Workspace,
  inputs: PackInputs,
  chosen: Assessment | null,
  scale: number,
): Promise<OpenNotes> {
  const reasons = reasonsToTake(inputs);
  const open = bestFirst(inputs.assessments.filter(isOpenTask), reasons);
  const openIds = new Set(open.map(({ note }) => note.id.toLowerCase()));
  const roleOf = ({
    note,
    finding,
    facts,
    obstacles,
  }: Assessment): 'decision' | 'fact' | 'gone' | 'heldUp' | 'item' => {
    if (awaitsDecision(note)) return 'decision';
    if (note.fields.status === null && !OPEN_BOX.test(note.text)) return 'fact';
    if (namesOnlyWhatIsGone(facts.drift) && !isUnderWay(note) && !hasTick(note)) return 'gone';
    const waits = dependenciesOf(note).some((id) => openIds.has(id.toLowerCase()));
    if (obstacles.some(lacksItsRepo)) return 'heldUp';
    return waits || statusWord(note.fields.status) === 'blocked' || finding.state === 'conflicting'
      ? 'heldUp'
      : 'item';
  };
  const others = open.filter(({ note }) => note.path !== chosen?.note.path);
  const byRole = groupBy(others, roleOf);
  const withRole = (role: ReturnType<typeof roleOf>): Assessment[] => byRole.get(role) ?? [];

  const items = withRole('item');
  // Some will turn out to be done, so twice as many are looked at as are offered. Beside a chosen item, none is.
  const count = others.length <= FEW ? FEW : chosen ? 0 : Math.ceil(2 * MAX_OFFERED * scale);
  const examined = [...items.slice(0, count), ...withRole('gone').slice(0, count)];
  const signs = await findSignsOfDone(workspace, examined);
  const probablyDone = new Map<Assessment, string>();
  for (const one of examined) {
    const found = signs.get(one.note);
    const reason = found && (await whyProbablyDone(one.note, found));
    if (reason) probablyDone.set(one, reason);
  }
  const offers = items
    .slice(0, count)
    .filter((one) => !probablyDone.has(one))
    .map((assessment): Offer => {
      const { note, finding } = assessment;
      const why = reasons.filter(([, holds]) => holds(note)).map(([reason]) => reason);
      const fallback = finding.state === 'fresh' ? 'it is fresh' : 'it is next by date';
      const doubt = signs.get(note)?.obstacle ? '; whether it is done already could not be checked' : '';
      return { assessment, why: (why.slice(0, 2).join(', and ') || fallback) + doubt };
    });
  return {
    offers,
    probablyDone,
    otherItems: items.slice(count),
    probablyObsolete: withRole('gone').filter((one) => !probablyDone.has(one)),
    heldUp: withRole('heldUp'),
    decisions: withRole('decision'),
    facts: withRole('fact'),
  };
}

/** What to know before relying on a note, beyond the authority that its label gives. */
export function cautionOn({ finding: { broken, impact, state } }: Assessment): string | null {
  if (broken.length > 0)
    return `it has ${plural(broken.length, 'broken reference')}, the first on line ${broken[0]?.line}`;
  if (isUrgent(impact)) return 'its code has changed';
  return state === 'fresh' || state === 'stale' ? null : `it is ${state}`;
}

/** An item is described by its status and next action, and a fact by its first words. */
export function noteLine(assessment: Assessment, why?: string): string {
  const { note } = assessment;
  const next = property(note, 'next_action');
  const [firstLine] =
    note.fields.status === null ? quotableLines(note.text.slice(note.bodyStart), note.title) : [];
  const gist = next ? `next "${inert(next, 140)}"` : firstLine && `"${inert(firstLine, 160)}"`;
  const remarks = [why, gist, cautionOn(assessment)].filter(Boolean);
  return factLine(assessment, statusTag(note) + (remarks.length > 0 ? `: ${remarks.join('; ')}` : ''));
}

/** A line that is worded only if it is shown. A backlog may have thousands of notes, of which a pack shows five. */
interface Entry {
  readonly assessment: Assessment;
  readonly line: (assessment: Assessment) => string;
}

function entriesOf(notes: readonly Assessment[]): Entry[] {
  return notes.map((assessment) => ({ assessment, line: noteLine }));
}

function section(heading: string, entries: readonly Entry[], cap: number): Group[] {
  return listGroup(
    ['', `## ${heading}`, ''],
    entries,
    cap,
    ({ assessment, line }) => line(assessment),
    'obsx backlog list',
  );
}

/** The items that were closed on evidence of late, except those that the last session's section names. */
function recentlyLanded({ assessments, stop }: PackInputs): Assessment[] {
  const justClosed = stop ? listProperty(stop.session.note, 'closed_items') : [];
  return assessments
    .filter(
      ({ note, finding }) => finding.kind === 'task' && note.stage === 'done' && finding.state === 'fresh',
    )
    .filter((one) => isYoungerThan(RECENTLY_LANDED_DAYS, one) && !justClosed.includes(one.note.id))
    .sort(newestFirst);
}

/** The sections on open and finished notes. Those that the warnings have `named` are not listed again. */
export function openNoteGroups(
  inputs: PackInputs,
  open: OpenNotes,
  { named, hasChosen, scale }: { named: ReadonlySet<Assessment>; hasChosen: boolean; scale: number },
): Group[] {
  const unnamed = (entries: readonly Entry[]): Entry[] =>
    entries.filter(({ assessment }) => !named.has(assessment));
  const [few, offered] = [Math.ceil(3 * scale), Math.ceil(MAX_OFFERED * scale)];
  const offers = unnamed(
    open.offers.map(({ assessment, why }) => ({ assessment, line: (one) => noteLine(one, why) })),
  );
  // Facts that still hold stand first, but not so many that they crowd out the work.
  const leadingFacts = open.facts.filter(({ finding }) => finding.state === 'fresh').slice(0, offered);
  const rest = [
    ...open.otherItems,
    ...open.heldUp,
    ...open.facts.filter((one) => !leadingFacts.includes(one)),
  ];
  const all = [...entriesOf(leadingFacts), ...offers, ...unnamed(entriesOf(rest))];
  const cap =
    all.length <= FEW && open.otherItems.length === 0
      ? FEW
      : leadingFacts.length + Math.min(offers.length, offered);

  const done = [...open.probablyDone].map(([assessment, reason]): Entry => ({
    assessment,
    line: (one) => factLine(one, `${statusTag(one.note)} is probably done: ${reason}`),
  }));
  const decisions = open.decisions.filter((one) => !hasChosen || isYoungerThan(LEFT_BEHIND_DAYS, one));
  return [
    ...(cap > 0 ? section('Open items and facts', all, cap) : []),
    ...section('Probably done, though still open', unnamed(done), few),
    ...listGroup(
      [
        '',
        '## Probably obsolete',
        '',
        'All the code that these items name is gone. `obsx triage` looks closer.',
      ],
      hasChosen ? [] : open.probablyObsolete.filter((one) => !named.has(one)),
      few,
      (one) => factLine(one, statusTag(one.note)),
      'obsx triage',
    ),
    ...section('Pending decisions', unnamed(entriesOf(decisions)), 2 * few),
    ...(hasChosen ? [] : section('Landed', entriesOf(recentlyLanded(inputs).slice(0, few)), few)),
  ];
}
