import { eachPaced } from '../base/pace';
import { isPinnedThroughout } from '../notes/note';
import type { Note } from '../notes/note';
import type { Drift } from '../references/conclude';
import { driftOf } from '../references/drift';
import type { Subject } from '../references/inspection';
import { Locator } from '../code/locate';
import type { Overlay } from '../code/snapshot';
import { placeNotes } from './placement';
import type { Placement } from './placement';
import { traceEvidence } from './proof';
import type { Traced } from './proof';
import { readTimes } from './times';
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

/** A note with its facts, while they are gathered. */
type Row = { readonly note: Note } & { -readonly [Key in keyof Facts]: Facts[Key] };

const NO_PROOF: Traced = { obstacle: null };

function isTracked({ stage, damage, fields }: Note, strict: boolean): boolean {
  return (
    !damage &&
    (stage === 'open' || (stage === 'done' && (strict || fields.authority === 'stale_needs_review')))
  );
}

function subjectOf(workspace: Workspace, { note, placement, time }: Row): Subject {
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
    ({ source: { workTree, path, isLink } }) =>
      isLink || !workTree.repo || workTree.repo.roles.isVaultFile(path),
  );
}

/** In the order of the notes. */
async function gather(workspace: Workspace, notes: readonly Note[], options: FactOptions): Promise<Row[]> {
  const { repos, pace } = workspace;
  await pace('Placing notes', 0, 0);
  const [placements, times] = await Promise.all([placeNotes(repos, notes), readTimes(workspace, notes)]);
  const rows: Row[] = [];
  const tracked: Row[] = [];
  const subjects: Subject[] = [];
  await eachPaced(notes, 'Placing notes', pace, (note) => {
    const placement = placements[rows.length];
    const time = times[rows.length];
    if (!placement || !time) throw new Error(`${note.path} was not placed`);
    const row = { note, placement, time, proof: NO_PROOF, drift: null };
    rows.push(row);
    if (!isTracked(note, !!options.strict)) return;
    tracked.push(row);
    subjects.push(subjectOf(workspace, row));
  });
  const claimants = rows.filter(
    ({ note: { stage, fields } }) => stage === 'done' && (fields.commit ?? fields.pr) !== null,
  );
  const [proofs, drifts] = await Promise.all([
    traceEvidence(workspace, claimants),
    driftOf(subjects, new Locator(workspace, options.overlay), pace),
  ]);
  for (const row of claimants) row.proof = proofs.get(row.note) ?? NO_PROOF;
  tracked.forEach((row, index) => (row.drift = drifts[index] ?? null));
  return rows;
}

/** Asks git about all the notes at once, and not again about those that the workspace already knows. */
export async function gatherFacts(
  workspace: Workspace,
  notes: readonly Note[],
  options: FactOptions = {},
): Promise<(note: Note) => Facts> {
  const kept = options.overlay ? new Map<Note, Facts>() : workspace.facts;
  const unknown = notes.filter((note) => {
    const facts = kept.get(note);
    return !facts || (!facts.drift && isTracked(note, !!options.strict));
  });
  const passing = new Map<Note, Facts>();
  await eachPaced(await gather(workspace, unknown, options), 'Judging impact', workspace.pace, (row) =>
    (restsOnVault(row) ? passing : kept).set(row.note, row),
  );
  return (note) => {
    const facts = passing.get(note) ?? kept.get(note);
    if (!facts) throw new Error(`no facts were gathered for ${note.path}`);
    return facts;
  };
}
