import type { Note } from '../notes/note';
import type { Drift } from '../sources/conclude';
import { driftOf } from '../sources/drift';
import type { Subject } from '../sources/inspection';
import { Locator } from '../sources/locate';
import type { Overlay } from '../sources/snapshot';
import { placeNotes } from './placement';
import type { Placement } from './placement';
import { traceEvidence } from './proof';
import type { Traced } from './proof';
import { timesOf } from './times';
import type { NoteTime } from './times';
import type { Workspace } from './workspace';

/** All that the disk and git say about one note. It depends neither on the clock nor on other notes. */
export interface Facts {
  readonly placement: Placement;
  readonly time: NoteTime;
  readonly proof: Traced;
  /** Null for a note that is not held against the code: a dropped or damaged one, and most done ones. */
  readonly drift: Drift | null;
}

export interface FactOptions {
  /** Hold done notes against the code too. */
  readonly strict?: boolean;
  readonly overlay?: Overlay;
}

const NO_PROOF: Traced = { obstacle: null };

export function isPinnedThroughout({ fields }: Note): boolean {
  return fields.sources.length > 0 && fields.sources.every((entry) => fields.pins.has(entry));
}

function isTracked({ stage, damage, fields }: Note, strict: boolean): boolean {
  return (
    !damage &&
    (stage === 'open' || (stage === 'done' && (strict || fields.authority === 'stale_needs_review')))
  );
}

function subjectOf(workspace: Workspace, note: Note, placement: Placement, time: NoteTime): Subject {
  const { repo, sha } = placement;
  const byTime = time.sha !== undefined && repo === workspace.repos.holder ? time.sha : time.at;
  // With pins to stand in for a commit that is gone, the note's time serves for the rest.
  const isLost = note.fields.commit !== null && !isPinnedThroughout(note);
  return {
    note,
    repo,
    anchor: sha ?? (isLost ? null : byTime),
    time: time.at,
    hasCommit: sha !== null,
    obstacle: placement.obstacle ?? time.obstacle ?? null,
  };
}

/** Facts that rest on other files of the vault can change with an edit elsewhere, so they are not kept. */
function restsOnVault({ drift }: Facts): boolean {
  return !!drift?.sources.some(
    ({ source: { home, path, isLink } }) => isLink || !home.repo || home.repo.roles.isVaultFile(path),
  );
}

async function gather(
  workspace: Workspace,
  notes: readonly Note[],
  options: FactOptions,
): Promise<Map<Note, Facts>> {
  const [placements, times] = await Promise.all([
    placeNotes(workspace.repos, notes),
    timesOf(workspace, notes),
  ]);
  const rows = notes.flatMap((note, index) => {
    const [placement, time] = [placements[index], times[index]];
    return placement && time ? { note, placement, time } : [];
  });
  const claimants = rows.filter(
    ({ note: { stage, fields } }) => stage === 'done' && (fields.commit ?? fields.pr) !== null,
  );
  const subjects = rows
    .filter(({ note }) => isTracked(note, !!options.strict))
    .map(({ note, placement, time }) => subjectOf(workspace, note, placement, time));
  const [proofs, drifts] = await Promise.all([
    traceEvidence(claimants),
    driftOf(subjects, new Locator(workspace, options.overlay), workspace.pace),
  ]);
  const driftByNote = new Map(subjects.map(({ note }, index) => [note, drifts[index]]));
  return new Map(
    rows.map(({ note, placement, time }) => [
      note,
      { placement, time, proof: proofs.get(note) ?? NO_PROOF, drift: driftByNote.get(note) ?? null },
    ]),
  );
}

/** Asks git about all the notes at once, and not again about those that the workspace already knows. */
export async function gatherFacts(
  workspace: Workspace,
  notes: readonly Note[],
  options: FactOptions = {},
): Promise<(note: Note) => Facts> {
  const kept = options.overlay ? new WeakMap<Note, Facts>() : workspace.facts;
  const unknown = notes.filter((note) => {
    const facts = kept.get(note);
    return !facts || (!facts.drift && isTracked(note, !!options.strict));
  });
  const gathered = await gather(workspace, unknown, options);
  for (const [note, facts] of gathered) if (!restsOnVault(facts)) kept.set(note, facts);
  return (note) => {
    const facts = gathered.get(note) ?? kept.get(note);
    if (!facts) throw new Error(`no facts were gathered for ${note.path}`);
    return facts;
  };
}
