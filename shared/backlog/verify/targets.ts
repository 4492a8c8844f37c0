import { isMarkdown } from '../../base/paths';
import { GuardError } from '../../base/errors';
import type { Assessment } from '../audit/assessment';
import { upstreamOf } from '../../engine/notes/graph';
import { judgeNotes } from '../audit/judge';
import type { Judgement } from '../audit/judge';
import { markProbablyDone } from '../audit/probably-done';
import type { Workspace } from '../../engine/workspace';
import type { Note } from '../../document/notes/note';
import { documentAt, findNotes } from '../../engine/notes/find';
import { replaceSpans } from '../../document/markdown/span';
import { repairEdits } from '../../engine/repair/edits';
import { whyNotWritable } from '../../engine/writable';
import { isCertain } from '../../references/diagnostic';

export interface VerifyInput {
  readonly ids?: readonly string[];
  readonly by?: string;
  readonly because?: string;
  readonly source?: readonly string[];
  readonly pin?: boolean;
  readonly valid_until?: string;
  readonly unchanged?: boolean;
  readonly upstream?: boolean;
  readonly repair?: boolean;
  readonly force?: boolean;
  readonly strict?: boolean;
}

export interface Target {
  /** With `--repair`, this is the assessment of the repaired text. */
  readonly assessment: Assessment;
  /** With `--repair`, this is the note as it is stored, before the repair. */
  readonly stored?: Note;
  /** It was chosen for itself, and not because another note derives from it. */
  readonly isNamed: boolean;
  /** If it cannot be made fresh, the whole run is refused. */
  readonly isRequired: boolean;
  /** Its new `derived_from`, without the notes that are missing or deprecated. Undefined leaves the field as it is. */
  readonly derivedFrom?: readonly string[] | null;
}

/** Adds the stale notes that the targets derive from, at any depth, and cuts the links that lead nowhere. */
function withStaleUpstream({ graph, byNote }: Judgement, targets: readonly Target[]): Target[] {
  const all = new Map(targets.map((target) => [target.assessment.note, target]));
  for (const [note, target] of all) {
    const kept = note.fields.derivedFrom.filter((reference) => {
      const upstreams = upstreamOf(graph, note, reference).flatMap((upstream) => byNote.get(upstream) ?? []);
      for (const assessment of upstreams) {
        const isNew = assessment.finding.state === 'stale' && !all.has(assessment.note);
        if (isNew) all.set(assessment.note, { assessment, isNamed: false, isRequired: target.isRequired });
      }
      return upstreams.some(({ finding }) => finding.state !== 'deprecated');
    });
    if (kept.length < note.fields.derivedFrom.length)
      all.set(note, { ...target, derivedFrom: kept.length > 0 ? kept : null });
  }
  return [...all.values()];
}

/** Finds the notes to verify. With `--force` that may be a document outside the vault, to clear the staleness gate. */
async function namedNotes(workspace: Workspace, ids: readonly string[], force: boolean): Promise<Note[]> {
  const [id = ''] = ids;
  const mayBeDocument = force && workspace.host.mayLeaveVault && ids.length === 1 && isMarkdown(id);
  const found = mayBeDocument ? await documentAt(workspace, id) : null;
  return found?.path.startsWith('../') ? [found] : findNotes(workspace, ids);
}

/** The targets as they are once their moved references have been repaired. */
async function withRepairs(
  workspace: Workspace,
  targets: readonly Target[],
  now: Date,
  strict?: boolean,
): Promise<Target[]> {
  const repaired = targets.map(({ assessment: { note, finding } }) => {
    const edits = [...repairEdits(note.text, finding.broken.filter(isCertain)).values()].flat();
    const refusal = edits.length > 0 ? whyNotWritable(workspace, note) : null;
    if (refusal !== null) throw new GuardError('NoteNotEditable', refusal, 'Mend its lines by hand.');
    return edits.length === 0 ? note : workspace.notes.parse(note.path, replaceSpans(note.text, edits));
  });
  const { assessments } = await judgeNotes(workspace, now, repaired, { strict });
  return targets.map((target, index) => ({
    ...target,
    stored: target.assessment.note,
    assessment: assessments[index] ?? target.assessment,
  }));
}

/** An item that is probably done is left out, as verifying it would hide that commit from then on. */
async function thoseUnchanged(
  workspace: Workspace,
  { graph, assessments }: Judgement,
): Promise<Assessment[]> {
  const unchanged = assessments.filter(({ finding }) => finding.impact === 'none');
  return (await markProbablyDone(workspace, graph, unchanged)).filter(
    ({ finding }) => !finding.probably_done,
  );
}

export async function chooseTargets(workspace: Workspace, input: VerifyInput, now: Date): Promise<Target[]> {
  const { ids = [], unchanged, strict } = input;
  if (ids.length === 0 && !unchanged) {
    throw new GuardError('UsageError', 'no note was named', 'Give an id or a path, or --unchanged.');
  }
  const named = ids.length > 0 ? await namedNotes(workspace, ids, !!input.force) : undefined;
  const judgement = await judgeNotes(workspace, now, named, { strict });
  const chosen = unchanged ? await thoseUnchanged(workspace, judgement) : judgement.assessments;
  const targets = chosen.map((assessment) => ({ assessment, isNamed: true, isRequired: !unchanged }));
  const all = input.upstream ? withStaleUpstream(judgement, targets) : targets;
  return input.repair ? withRepairs(workspace, all, now, strict) : all;
}
