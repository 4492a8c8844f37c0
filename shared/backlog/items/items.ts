import { compareText } from '../../base/text';
import type { Assessment } from '../audit/assessment';
import type { Finding, Impact } from '../state/finding';
import { judgeNotes } from '../audit/judge';
import type { Workspace } from '../../engine/workspace';
import { listProperty, projectOf, property } from '../../document/notes/note';
import type { Note } from '../../document/notes/note';
import { readSectionList } from '../../document/notes/sections';
import { isSameStatus } from '../../document/notes/status-words';
import { canonical } from '../../document/notes/vocabulary';
import { findNote } from '../../engine/notes/find';
import { markProbablyDone } from '../audit/probably-done';

export const ACCEPTANCE_HEADING = 'Acceptance criteria';

/** A note's finding with its planning fields. `impact` is the note's own score, so the finding's is `stale_impact`. */
export interface Item extends Omit<Finding, 'impact'> {
  readonly stale_impact: Impact | null;
  readonly project: string | null;
  readonly priority: string | null;
  readonly repos: readonly string[];
  readonly work_type: string | null;
  readonly owner: string | null;
  readonly next_action: string | null;
  readonly acceptance_criteria: readonly string[];
  readonly blockers: readonly string[];
  readonly dependencies: readonly string[];
  readonly urgency: number | null;
  readonly impact: number | null;
  readonly confidence: number | null;
  readonly ready_for_agent: boolean;
  readonly needs_decision: boolean;
  readonly source_commit: string | null;
  readonly source_pr: string | null;
  readonly sources: readonly string[];
}

export function isSet(note: Note, key: string): boolean {
  return /^(?:true|yes|on)$/i.test(property(note, key) ?? '');
}

const PRIORITY_RANKS: Readonly<Record<string, number>> = {
  p0: 0,
  critical: 0,
  p1: 1,
  high: 1,
  p2: 2,
  medium: 2,
  p3: 3,
  low: 3,
};

export function priorityRank(note: Note): number {
  const word = canonical(property(note, 'priority') ?? '');
  return Object.hasOwn(PRIORITY_RANKS, word) ? (PRIORITY_RANKS[word] ?? 2) : 2;
}

function toItem({ note, finding }: Assessment): Item {
  const number = (key: string): number | null => {
    const value = Number(property(note, key) ?? NaN);
    return Number.isFinite(value) ? value : null;
  };
  return {
    ...finding,
    stale_impact: finding.impact,
    project: projectOf(note),
    priority: property(note, 'priority'),
    repos: listProperty(note, 'repos'),
    work_type: property(note, 'work_type'),
    owner: property(note, 'owner'),
    next_action: property(note, 'next_action'),
    acceptance_criteria: readSectionList(note.text, ACCEPTANCE_HEADING),
    blockers: note.properties.has('blockers')
      ? listProperty(note, 'blockers')
      : readSectionList(note.text, 'Blockers'),
    dependencies: listProperty(note, 'dependencies'),
    urgency: number('urgency'),
    impact: number('impact'),
    confidence: number('confidence'),
    ready_for_agent: isSet(note, 'ready_for_agent'),
    needs_decision: isSet(note, 'needs_decision'),
    source_commit: note.fields.commit,
    source_pr: note.fields.pr,
    sources: note.fields.sources,
  };
}

async function judgeItems(workspace: Workspace, now: Date, notes: readonly Note[]): Promise<Assessment[]> {
  const { graph, assessments } = await judgeNotes(workspace, now, notes);
  return markProbablyDone(workspace, graph, assessments);
}

export interface ItemFilter {
  readonly project?: string;
  readonly status?: string;
  readonly priority?: string;
  readonly state?: readonly string[];
  readonly impact?: readonly string[];
  readonly open?: boolean;
}

const STAGE_ORDER = ['open', 'done', 'dropped'];

/** Open items first, then by priority and id. A document is not an item, even where `include` matches it. */
export async function listItems(
  workspace: Workspace,
  filter: ItemFilter,
  now: Date,
): Promise<{ items: Item[]; count: number }> {
  const is = (value: string | null, wanted: string | undefined): boolean =>
    wanted === undefined || canonical(value ?? '') === canonical(wanted);
  const notes = (await workspace.notes.all(workspace.scope))
    .filter(
      (note) =>
        workspace.kindOf(note.path) === 'task' &&
        (!filter.open || note.stage === 'open') &&
        is(projectOf(note), filter.project) &&
        (filter.status === undefined || isSameStatus(note.fields.status ?? '', filter.status)) &&
        is(property(note, 'priority'), filter.priority),
    )
    .sort(
      (a, b) =>
        STAGE_ORDER.indexOf(a.stage) - STAGE_ORDER.indexOf(b.stage) ||
        priorityRank(a) - priorityRank(b) ||
        compareText(a.id, b.id),
    );
  const items = (await judgeItems(workspace, now, notes))
    .map(toItem)
    .filter(
      ({ state, stale_impact: impact }) =>
        !(filter.open && state === 'deprecated') &&
        (filter.state?.includes(state) ?? true) &&
        (filter.impact?.includes(impact ?? '') ?? true),
    );
  return { items, count: items.length };
}

export async function showItem(
  workspace: Workspace,
  name: string,
  now: Date,
): Promise<Item & { body: string }> {
  const note = await findNote(workspace, name);
  const [assessment] = (await judgeItems(workspace, now, [note])) as [Assessment];
  return { ...toItem(assessment), body: note.text.slice(note.bodyStart) };
}
