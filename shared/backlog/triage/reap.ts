import { GuardError } from '../../base/errors';
import { oneLine, plural } from '../../base/text';
import type { Workspace } from '../../engine/workspace';
import type { Patch } from '../../document/notes/edit';
import type { Note } from '../../document/notes/note';
import type { Change } from '../../vault/vault';
import { ruleOn } from '../writing/completion';
import { planEvents } from '../writing/events';
import { spelledStatus, tryEdit } from '../writing/note-change';
import { commitPatch } from '../writing/provenance';
import { triageItems } from './triage';
import type { Triaged, TriageInput, TriageVerdict } from './triage';
import { changeOf } from '../../engine/writable';

export interface Closed extends TriageVerdict {
  readonly status: 'done' | 'archived';
}

export interface Skipped {
  readonly id: string;
  readonly path: string;
  readonly cause: 'declined' | 'refused' | 'changed' | 'not_editable';
  readonly reason: string;
}

export interface Reaped {
  readonly verdicts: readonly TriageVerdict[];
  readonly closed: readonly Closed[];
  readonly skipped: readonly Skipped[];
  readonly warnings: readonly string[];
}

interface Planned {
  readonly data: Reaped;
  readonly plan: Change[];
}

interface Closure {
  readonly closed: Closed;
  readonly patch: Patch;
  readonly before: Note;
  readonly after: Note;
  readonly warning?: string;
}

type Step = Closure | Skipped;

const isClosure = (step: Step): step is Closure => 'closed' in step;

function skip({ id, path }: Note, cause: Skipped['cause'], reason: string): Skipped {
  return { id, path, cause, reason };
}

async function draft(
  workspace: Workspace,
  { assessment, repo, verdict, evidence: sha }: Triaged,
): Promise<Step> {
  const { note } = assessment;
  const isDone = verdict.verdict === 'already-done';
  if (isDone && sha === null) return skip(note, 'refused', 'there is no commit to close it with');
  const status = isDone ? 'done' : 'archived';
  const patch = {
    status: await spelledStatus(workspace, note, status),
    ...(sha !== null && { ...commitPatch(note, repo, sha), baseline_commit: null }),
    close_reason: `${verdict.verdict}: ${verdict.reason}`,
  };
  const text = tryEdit(assessment, patch);
  if (text instanceof GuardError) return skip(note, 'not_editable', text.message);
  const after = workspace.notes.parse(note.path, text);
  return { closed: { ...verdict, source_commit: sha, status }, patch, before: note, after };
}

/** Puts every completion to the gate, in one batch. */
async function throughGate(workspace: Workspace, steps: readonly Step[]): Promise<Step[]> {
  const completions = steps.filter(isClosure).filter(({ closed }) => closed.status === 'done');
  const rulings = await ruleOn(
    workspace,
    completions.map(({ after }) => after),
  );
  const byPath = new Map(rulings.map((ruling) => [ruling.note.path, ruling]));
  return steps.map((step) => {
    const ruling = isClosure(step) && byPath.get(step.after.path);
    if (!ruling) return step;
    if (!ruling.verdict.allowed) return skip(step.before, 'refused', ruling.verdict.reason);
    if (ruling.warnings.length === 0) return step;
    return { ...step, warning: `${oneLine(step.closed.id)}: ${ruling.warnings.join('; ')}` };
  });
}

/** A verdict, and a person's yes, hold only for the text that they were given on. */
async function unlessChanged({ vault }: Workspace, step: Step): Promise<Step> {
  if (!isClosure(step) || (await vault.read(step.before.path)) === step.before.text) return step;
  return skip(step.before, 'changed', 'the note changed after it was judged');
}

async function ask(confirm: (question: string) => Promise<boolean>, steps: readonly Step[]): Promise<Step[]> {
  const answered: Step[] = [];
  for (const step of steps) {
    const isKept = isClosure(step) && !(await confirm(questionOf(step)));
    answered.push(isKept ? skip(step.before, 'declined', 'it was not confirmed') : step);
  }
  return answered;
}

function questionOf({ closed: { id, title, verdict, reason, status }, warning }: Closure): string {
  const lines = [`${id}  ${title}`, `${verdict}: ${reason}`, ...(warning ? [warning] : [])];
  return `${lines.map((line) => oneLine(line, 700)).join('\n  ')}\nClose it as ${status}?`;
}

export async function planReap(
  workspace: Workspace,
  input: TriageInput & { readonly yes?: boolean },
  now: Date,
): Promise<Planned & { readonly agree: () => Promise<() => Promise<Planned>> }> {
  const { triaged, warnings } = await triageItems(workspace, input, now);
  const drafts = triaged
    .filter(({ verdict }) => verdict.verdict !== 'fresh')
    .map((one) => draft(workspace, one));
  const proposed = await throughGate(workspace, await Promise.all(drafts));

  const planOf = async (steps: readonly Step[]): Promise<Planned> => {
    const closures = steps.filter(isClosure);
    const events = closures.map(({ closed: { id, path, title, status }, patch }) => ({
      type: 'backlog.upserted' as const,
      payload: { id, path, title, status, set: patch },
    }));
    const data = {
      verdicts: triaged.map(({ verdict }) => verdict),
      closed: closures.map(({ closed }) => closed),
      skipped: steps.filter((step): step is Skipped => !isClosure(step)),
      warnings: [...warnings, ...closures.flatMap(({ warning }) => warning ?? [])],
    };
    const edits = closures.flatMap(({ before, after }) => changeOf(before, after.text));
    return { data, plan: [...edits, ...(await planEvents(workspace, now, events))] };
  };

  const consent = (): Promise<Step[]> | Step[] => {
    const count = proposed.filter(isClosure).length;
    if (input.yes || count === 0) return proposed;
    if (workspace.host.confirm) return ask(workspace.host.confirm, proposed);
    throw new GuardError(
      'UsageError',
      `nothing was closed: there is no terminal on which to confirm ${plural(count, 'item')}`,
      'Run it on a terminal, or read the dry run and add --yes.',
    );
  };
  const agree = async (): Promise<() => Promise<Planned>> => {
    const agreed = await consent();
    return async () => {
      const steps: Step[] = [];
      for (const step of agreed) steps.push(await unlessChanged(workspace, step));
      return planOf(steps);
    };
  };
  return { ...(await planOf(proposed)), agree };
}
