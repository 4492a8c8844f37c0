import type { Workspace } from '../../audit/workspace';
import { compareText, plural } from '../../base/text';
import { listProperty, property } from '../../notes/note';
import type { Note } from '../../notes/note';
import { statusWord } from '../../notes/status-words';
import { AUTHORITIES } from '../../notes/vocabulary';
import { isUrgent } from '../../rules/finding';
import type { Assessment } from '../../audit/assessment';
import { isSet, priorityRank } from '../backlog/items';
import { listGroup } from './budget';
import type { Group } from './budget';
import type { PackInputs } from './pack-inputs';
import { factLine, inert, newestFirst, quotableLines, statusTag } from './pack-lines';
import { findSignsOfDone } from './probably-done';

/** A list of open notes that is as short as this is shown whole. */
const FEW = 12;
/** Of a longer one, this many items are offered. */
const MAX_OFFERED = 5;
const RECENTLY_LANDED_DAYS = 14;
/** An item that is this much older than the newest one was probably left behind, whatever its status says. */
const LEFT_BEHIND_DAYS = 60;
const UNDER_WAY = ['in_progress', 'in_review'];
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
  /** Items that are blocked, in conflict, or waiting for another open item. */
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
    ['it is under way', ({ fields }) => UNDER_WAY.includes(statusWord(fields.status))],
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
    Number(isUrgent(one.finding.impact)),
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
  const roleOf = ({ note, finding }: Assessment): 'decision' | 'fact' | 'heldUp' | 'item' => {
    if (awaitsDecision(note)) return 'decision';
    if (note.fields.status === null && !OPEN_BOX.test(note.text)) return 'fact';
    const waits = ['dependencies', 'depends_on', 'blocked_by'].some((key) =>
      listProperty(note, key).some((id) => openIds.has(id.toLowerCase())),
    );
    return waits || statusWord(note.fields.status) === 'blocked' || finding.state === 'conflicting'
      ? 'heldUp'
      : 'item';
  };
  const others = open.filter(({ note }) => note.path !== chosen?.note.path);
  const withRole = (role: ReturnType<typeof roleOf>): Assessment[] =>
    others.filter((one) => roleOf(one) === role);

  const items = withRole('item');
  // Some will turn out to be done, so twice as many are looked at as are offered. Beside a chosen item, none is.
  const count = others.length <= FEW ? FEW : chosen ? 0 : Math.ceil(2 * MAX_OFFERED * scale);
  const signs = await findSignsOfDone(
    workspace,
    items.slice(0, count).map(({ note }) => note),
  );
  const probablyDone = new Map(
    items.flatMap((one) => {
      const reason = signs.get(one.note)?.reason;
      return reason ? [[one, reason] as const] : [];
    }),
  );
  const offers = items
    .slice(0, count)
    .filter((one) => !probablyDone.has(one))
    .map((assessment): Offer => {
      const { note, finding } = assessment;
      const why = reasons.filter(([, holds]) => holds(note)).map(([reason]) => reason);
      const fallback = finding.state === 'fresh' ? 'it is fresh' : 'it is next by date';
      return { assessment, why: why.slice(0, 2).join(', and ') || fallback };
    });
  return {
    offers,
    probablyDone,
    otherItems: items.slice(count),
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

function section(heading: string, lines: readonly (() => string)[], cap: number): Group[] {
  return listGroup(['', `## ${heading}`, ''], lines, cap, (line) => line(), 'obsx backlog list');
}

/** The sections on open and finished notes. Those that the warnings have `named` are not listed again. */
export function openNoteGroups(
  inputs: PackInputs,
  open: OpenNotes,
  { named, hasChosen, scale }: { named: ReadonlySet<Assessment>; hasChosen: boolean; scale: number },
): Group[] {
  const linesOf = (notes: readonly Assessment[]): (() => string)[] =>
    notes.filter((one) => !named.has(one)).map((one) => () => noteLine(one));
  const toTake = open.offers
    .filter(({ assessment }) => !named.has(assessment))
    .map(
      ({ assessment, why }) =>
        () =>
          noteLine(assessment, why),
    );
  const done = [...open.probablyDone]
    .filter(([one]) => !named.has(one))
    .map(
      ([one, reason]) =>
        () =>
          factLine(one, `${statusTag(one.note)} is probably done: ${reason}`),
    );
  const standing = linesOf(open.facts.filter(({ finding }) => finding.state === 'fresh'));
  const rest = linesOf([
    ...open.otherItems,
    ...open.heldUp,
    ...open.facts.filter(({ finding }) => finding.state !== 'fresh'),
  ]);
  // Facts that still hold stand first, but not so many that they crowd out the work.
  const leadingFacts = standing.splice(0, Math.ceil(MAX_OFFERED * scale));
  const all = [...leadingFacts, ...toTake, ...standing, ...rest];
  const cap =
    all.length <= FEW ? FEW : leadingFacts.length + Math.min(toTake.length, Math.ceil(MAX_OFFERED * scale));

  const justClosed = inputs.stop ? listProperty(inputs.stop.session.note, 'closed_items') : [];
  const landed = inputs.assessments
    .filter(
      ({ note, finding }) =>
        note.stage === 'done' && finding.state === 'fresh' && !justClosed.includes(note.id),
    )
    .filter(
      ({ finding }) => finding.kind === 'task' && (finding.age_days ?? Infinity) <= RECENTLY_LANDED_DAYS,
    )
    .sort(newestFirst);
  const few = Math.ceil(3 * scale);
  return [
    ...(cap > 0 ? section('Open items and facts', all, cap) : []),
    ...section('Probably done, though still open', done, few),
    ...section('Pending decisions', linesOf(open.decisions), hasChosen ? few : 2 * few),
    ...(hasChosen ? [] : section('Landed', linesOf(landed.slice(0, few)), few)),
  ];
}
