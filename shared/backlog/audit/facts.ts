import { eachPaced } from '../../base/pace';
import { isPinnedThroughout } from '../../document/notes/note';
import type { Note } from '../../document/notes/note';
import { checkReferences } from '../../engine/check';
import type { CheckOptions } from '../../engine/check';
import type { Subject } from '../../references/subject';
import type { Facts } from '../state/facts';
import { inScope } from '../../vault/listing';
import { placeNotes } from '../../engine/placement';
import type { Placement } from '../../engine/placement';
import { traceEvidence } from './proof';
import type { Traced } from './proof';
import { readTimes } from './times';
import type { Workspace } from '../../engine/workspace';
import { getOrAdd } from '../../base/collections';
import type { Repos } from '../../repo/git/repos';

/** The facts that the rules judge, together with the repo itself, which commands go on to use. */
export interface GatheredFacts extends Facts {
  readonly placement: Placement;
  readonly proof: Traced;
}

export interface FactOptions extends CheckOptions {
  /** Hold done notes against the code too. */
  readonly strict?: boolean;
}

/** What is known about a note before it is held against the code and its evidence is traced. */
type Placed = { readonly note: Note } & Omit<GatheredFacts, 'proof' | 'drift'>;

const NO_PROOF: Traced = { obstacle: null };

function isHeldAgainstCode({ stage, damage, fields }: Note, strict: boolean): boolean {
  return (
    !damage &&
    (stage === 'open' || (stage === 'done' && (strict || fields.authority === 'stale_needs_review')))
  );
}

/** A note as `checkReferences` takes it, with the baseline that its commit or its time gives it. */
export function subjectOf(workspace: Workspace, { note, kind, placement, time }: Placed): Subject {
  const { repos } = workspace;
  const { repo, sha } = placement;
  const byTime = time.sha !== undefined && repo === repos.holder ? time.sha : time.at;
  // With pins to stand in for a commit that is gone, the note's time serves for the rest.
  const isLost = note.fields.commit !== null && !isPinnedThroughout(note);
  return {
    note,
    isTask: note.fields.status === null ? workspace.isAuditedTask(note.path) : kind === 'task',
    repo,
    sourceRepos: placement.sourceRepos,
    baseline: { anchor: sha ?? (isLost ? null : byTime), time: time.at, isSourceCommit: sha !== null },
    obstacle: placement.obstacle ?? time.obstacle ?? null,
  };
}

/** Facts that rest on other files of the vault can change with an edit elsewhere, so they are not kept. */
function restsOnVault({ drift }: Facts): boolean {
  return !!drift && (drift.linksToNotes || drift.sources.some(({ isInVault }) => isInVault));
}

async function place(workspace: Workspace, notes: readonly Note[]): Promise<Placed[]> {
  const { repos, pace, scope } = workspace;
  await pace('Placing notes', 0, 0);
  const [placements, times] = await Promise.all([placeNotes(repos, notes), readTimes(workspace, notes)]);
  const isIncluded = inScope(scope);
  const placed: Placed[] = [];
  await eachPaced(notes, 'Placing notes', pace, (note) => {
    const [placement, time] = [placements[placed.length], times[placed.length]];
    if (!placement || !time) throw new Error(`${note.path} was not placed`);
    const kind = workspace.kindOf(note.path);
    placed.push({ note, kind, needsEvidence: kind === 'task' || isIncluded(note.path), placement, time });
  });
  return placed;
}

async function gather(
  workspace: Workspace,
  notes: readonly Note[],
  { strict = false, ...options }: FactOptions,
): Promise<Map<Note, GatheredFacts>> {
  const placed = await place(workspace, notes);
  const held = placed.filter(({ note }) => isHeldAgainstCode(note, strict));
  const claimants = placed.filter(
    ({ note: { stage, fields }, needsEvidence }) =>
      needsEvidence && stage === 'done' && (fields.commit ?? fields.pr) !== null,
  );
  const subjects: Subject[] = [];
  await eachPaced(held, 'Placing notes', workspace.pace, (one) => subjects.push(subjectOf(workspace, one)));
  const [proofs, drifts] = await Promise.all([
    traceEvidence(workspace, claimants),
    checkReferences(workspace, subjects, options),
  ]);
  const driftOf = new Map(held.map(({ note }, index) => [note, drifts[index]]));
  const facts = new Map<Note, GatheredFacts>();
  await eachPaced(
    placed,
    'Judging impact',
    workspace.pace,
    ({ note, kind, needsEvidence, placement, time }) =>
      facts.set(note, {
        kind,
        needsEvidence,
        placement,
        time,
        proof: proofs.get(note) ?? NO_PROOF,
        drift: driftOf.get(note) ?? null,
      }),
  );
  return facts;
}

const factsByRepos = new WeakMap<Repos, Map<Note, GatheredFacts>>();

/** The facts that were gathered since the workspace last looked at its repos. */
function keptFacts({ repos }: Workspace): Map<Note, GatheredFacts> {
  return getOrAdd(factsByRepos, repos, () => new Map<Note, GatheredFacts>());
}

/** A pin may be that of a file which git ignores, so that no look at the work tree shows its change. */
export function forgetPinnedFacts(workspace: Workspace): void {
  const facts = keptFacts(workspace);
  for (const note of facts.keys()) if (note.fields.pins.size > 0) facts.delete(note);
}

/** Asks git about all the notes at once, and not again about those that the workspace already knows. */
export async function gatherFacts(
  workspace: Workspace,
  notes: readonly Note[],
  options: FactOptions = {},
): Promise<(note: Note) => GatheredFacts> {
  const kept = options.overlay || options.comparisons ? new Map<Note, GatheredFacts>() : keptFacts(workspace);
  const unknown = notes.filter((note) => {
    const facts = kept.get(note);
    return !facts || (!facts.drift && isHeldAgainstCode(note, !!options.strict));
  });
  const gathered = await gather(workspace, unknown, options);
  await eachPaced([...gathered], 'Judging impact', workspace.pace, ([note, facts]) => {
    if (!restsOnVault(facts)) kept.set(note, facts);
  });
  return (note) => {
    const facts = gathered.get(note) ?? kept.get(note);
    if (!facts) throw new Error(`no facts were gathered for ${note.path}`);
    return facts;
  };
}
