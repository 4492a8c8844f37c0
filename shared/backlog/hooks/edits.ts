import { isBeyondDoubt } from '../state/completion';
import type { Finding } from '../state/finding';
import { judgeNote } from '../audit/judge';
import type { Workspace } from '../../engine/workspace';
import type { Note } from '../../document/notes/note';
import { stageOf } from '../../document/notes/status-words';
import { newlyCompletes, ruleOn } from '../writing/completion';
import type { Ruling } from '../writing/completion';

/** A note as another program is about to store it. */
export interface Edit {
  /** What it was before: nothing for a new note, several versions in a merge. */
  readonly earlier: readonly Note[];
  readonly after: Note;
}

/** The completions among some edits that the gate has something to say about. */
export interface Objections {
  readonly refused: readonly Ruling[];
  /** Allowed, on evidence that is not verified, or not tied to the item. */
  readonly doubted: readonly Ruling[];
}

/** A damaged note has no fields, and mending it must not count as closing it. */
function wasDoneUnderDamage({ settings, notes }: Workspace, { damage, path, text }: Note): boolean {
  if (!damage) return false;
  const lines = text.match(/^[\W_]{0,8}(?:status|done|completed)[*_]*:.{0,200}/gim) ?? [];
  const values = lines.map((line) => line.replace(/^[^:]*:+/, ''));
  if (values.length === 0) return notes.parse(path, '').stage === 'done';
  return values.some((value) => stageOf(value.replace(/\s#\s.*/, ''), settings.statuses) === 'done');
}

export async function gateEdits(workspace: Workspace, edits: readonly Edit[]): Promise<Objections> {
  const claims = edits.filter(
    ({ earlier, after }) =>
      after.stage === 'done' &&
      earlier.every(
        (before) => newlyCompletes(workspace, before, after) && !wasDoneUnderDamage(workspace, before),
      ),
  );
  const rulings = await ruleOn(
    workspace,
    claims.map(({ after }) => after),
  );
  return {
    refused: rulings.filter(({ verdict }) => !verdict.allowed),
    doubted: rulings.filter(({ verdict }) => verdict.allowed && !isBeyondDoubt(verdict)),
  };
}

/** The finding of a stale note that an edit leaves open. */
export async function staleUnderEdit(
  workspace: Workspace,
  { earlier: [before], after }: Edit,
  now: Date,
): Promise<Finding | null> {
  if (!before || after.stage !== 'open') return null;
  const { finding } = await judgeNote(workspace, now, before);
  return finding.state === 'stale' ? finding : null;
}
