import { getOrAdd } from '../../base/collections';
import { eachPaced } from '../../base/pace';
import { oneLine } from '../../base/text';
import type { Note } from '../../document/notes/note';
import { parseLink } from '../../document/notes/identifiers';
import { readSessions } from '../../document/notes/session';
import { markFinding } from '../state/acknowledged';
import { assess } from '../state/state';
import { Acknowledgements } from '../../engine/acknowledgements';
import type { Assessment } from './assessment';
import { readNoteGraph, upstreamOf, withUpstream } from '../../engine/notes/graph';
import type { NoteGraph } from '../../engine/notes/graph';
import { gatherFacts } from './facts';
import type { FactOptions } from './facts';
import type { Reason, State } from '../state/finding';
import { fixSpeller } from './fix-text';
import { rulesFor } from '../state/staleness';
import type { Workspace } from '../../engine/workspace';

export interface Judgement {
  readonly graph: NoteGraph;
  /** Of the notes that were asked about, in their order. */
  readonly assessments: readonly Assessment[];
  /** Also of the notes that those are derived from. */
  readonly byNote: ReadonlyMap<Note, Assessment>;
}

async function endedSessions(
  { vault, notes: store }: Workspace,
  notes: readonly Note[],
): Promise<(note: Note) => boolean> {
  const isAsked = notes.some(
    ({ fields }) => fields.session !== null && fields.authority === 'fresh_user_instruction',
  );
  const sessions = isAsked ? await readSessions(vault, store) : [];
  const ended = new Set(sessions.filter(({ isOpen }) => !isOpen).map(({ id }) => id.toLowerCase()));
  return ({ fields: { session } }) =>
    session !== null && ended.has((parseLink(session)?.target.split('/').at(-1) ?? session).toLowerCase());
}

/** `upstream_stale`, spread from every note that is not fresh to all that derive from it. Cycles end. */
function upstreamReasons(
  graph: NoteGraph,
  byNote: ReadonlyMap<Note, Assessment>,
  notes: readonly Note[],
): Map<Note, Reason[]> {
  const reasons = new Map<Note, Reason[]>();
  const dependents = new Map<Note, { note: Note; reference: string }[]>();
  const tainted = new Set<Note>();
  const taint = (note: Note, upstream: string, state: State | 'missing'): void => {
    const message = `derived from ${oneLine(upstream, 80)}, which is ${state}`;
    getOrAdd(reasons, note, () => []).push({
      code: 'upstream_stale',
      message,
      upstream,
      upstream_state: state,
    });
    tainted.add(note);
  };
  for (const note of notes) {
    if (note.fields.derivedFrom.length === 0 || !rulesFor(note, 'task', false).content) continue;
    for (const reference of note.fields.derivedFrom) {
      const upstreams = upstreamOf(graph, note, reference);
      if (upstreams.length === 0) taint(note, reference, 'missing');
      for (const upstream of upstreams.filter((other) => other !== note)) {
        getOrAdd(dependents, upstream, () => []).push({ note, reference });
        if (byNote.get(upstream)?.finding.state !== 'fresh') tainted.add(upstream);
      }
    }
  }
  for (const upstream of tainted) {
    const own = byNote.get(upstream)?.finding.state ?? 'fresh';
    const state = own === 'fresh' || (own === 'unknown' && reasons.has(upstream)) ? 'stale' : own;
    for (const { note, reference } of dependents.get(upstream) ?? []) taint(note, reference, state);
  }
  return reasons;
}

/**
 * The one way from notes to findings. Without `subjects`, it judges every audited note; a subject may be
 * any note of the vault, or the planned text of one.
 */
export async function judgeNotes(
  workspace: Workspace,
  now: Date,
  subjects?: readonly Note[],
  options: FactOptions = {},
): Promise<Judgement> {
  const { settings, pace } = workspace;
  const strict = settings.strict || !!options.strict;
  const policy = { ...settings, strict, now: now.getTime() };
  const graph = await readNoteGraph(workspace, subjects);
  await pace('Relating notes', 0, 0);
  const asked = subjects ?? graph.members;
  const notes = withUpstream(graph, asked);
  const [factsOf, hasEnded, acknowledgements] = await Promise.all([
    gatherFacts(workspace, notes, { ...options, strict }),
    endedSessions(workspace, notes),
    Acknowledgements.read(workspace),
  ]);

  const spellFix = fixSpeller(workspace, graph, strict);
  const byNote = new Map<Note, Assessment>();
  const settle = (note: Note, upstream: readonly Reason[]): void => {
    const { relations } = graph;
    const standing = {
      retirement: relations.retirement(note),
      conflicts: relations.conflicts(note),
      upstream,
      sessionEnded: hasEnded(note),
    };
    const facts = factsOf(note);
    const assessment = {
      note,
      facts,
      ...assess(note, facts, standing, policy, (fix) => spellFix(note, fix)),
    };
    const isKnown = acknowledgements.testFor(note);
    byNote.set(note, isKnown ? { ...assessment, finding: markFinding(assessment, isKnown) } : assessment);
  };
  await eachPaced(notes, 'Judging notes', pace, (note) => settle(note, []));
  await eachPaced([...upstreamReasons(graph, byNote, notes)], 'Judging notes', pace, ([note, reasons]) =>
    settle(note, reasons),
  );
  return {
    graph,
    byNote,
    assessments: asked.map((note) => byNote.get(note)).filter((one) => one !== undefined),
  };
}

export async function judgeNote(workspace: Workspace, now: Date, note: Note): Promise<Assessment> {
  const [assessment] = (await judgeNotes(workspace, now, [note])).assessments;
  if (!assessment) throw new Error(`${note.path} was not judged`);
  return assessment;
}
