import { GuardError } from '../../base/errors';
import type { Assessment } from '../../rules/state';
import { upstreamOf } from '../../audit/note-graph';
import { judgeNotes } from '../../audit/judge';
import type { Judgement } from '../../audit/judge';
import type { Workspace } from '../../audit/workspace';
import type { Note } from '../../notes/note';
import { isMarkdown } from '../../vault/listing';
import { documentAt, findNotes } from '../common/find-note';

export interface VerifyInput {
  readonly ids?: readonly string[];
  readonly by?: string;
  readonly because?: string;
  readonly source?: readonly string[];
  readonly pin?: boolean;
  readonly valid_until?: string;
  readonly unchanged?: boolean;
  readonly upstream?: boolean;
  readonly force?: boolean;
  readonly strict?: boolean;
}

export interface Target {
  readonly assessment: Assessment;
  /** Asked for itself, and not as another's upstream. */
  readonly isNamed: boolean;
  /** If it cannot be made fresh, the whole run is refused. */
  readonly isRequired: boolean;
  /** Its `derived_from` without the notes that are missing or deprecated; undefined to leave it. */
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

/** `verify DOC --force` clears the staleness gate, whose document may lie outside the vault. */
async function namedNotes(workspace: Workspace, ids: readonly string[], force: boolean): Promise<Note[]> {
  const [id = ''] = ids;
  const mayBeDocument = force && workspace.host.mayLeaveVault && ids.length === 1 && isMarkdown(id);
  const found = mayBeDocument ? await documentAt(workspace, id) : null;
  return found?.path.startsWith('../') ? [found] : findNotes(workspace, ids);
}

export async function chooseTargets(workspace: Workspace, input: VerifyInput, now: Date): Promise<Target[]> {
  const { ids = [], unchanged, strict } = input;
  if (ids.length === 0 && !unchanged) {
    throw new GuardError('UsageError', 'no note was named', 'Give an id or a path, or --unchanged.');
  }
  const named = ids.length > 0 ? await namedNotes(workspace, ids, !!input.force) : undefined;
  const judgement = await judgeNotes(workspace, now, named, { strict });
  const targets = judgement.assessments
    .filter(({ finding }) => !unchanged || finding.impact === 'none')
    .map((assessment) => ({ assessment, isNamed: true, isRequired: !unchanged }));
  return input.upstream ? withStaleUpstream(judgement, targets) : targets;
}
