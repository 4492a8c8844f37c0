import type { TFile } from 'obsidian';
import { oneLine } from '../../shared/base/text';
import { isBaseline } from '../../shared/backlog/state/completion';
import type { Workspace } from '../../shared/engine/workspace';
import { editNote } from '../../shared/document/notes/edit-status';
import type { Note } from '../../shared/document/notes/note';
import { stageOf } from '../../shared/document/notes/status-words';
import { inScope } from '../../shared/vault/listing';
import { ruleOnOne } from '../../shared/backlog/writing/completion';
import type { Ruling } from '../../shared/backlog/writing/completion';
import { CompletionDialog } from '../dialogs/completion';
import { writePlan } from '../engine/guard';
import type { Guard } from '../engine/guard';
import { notify } from '../ui/notices';
import { changeOf } from '../../shared/engine/writable';

/** The user has typed `status` in the place of `earlier`. */
export interface StatusChange {
  readonly file: TFile;
  readonly status: string;
  readonly earlier: string | null;
}

/** The gate's answer, as long as the note still makes this claim. */
async function ruleOnClaim(workspace: Workspace, file: TFile, status: string): Promise<Ruling | null> {
  const note = await workspace.notes.note(file.path);
  if (note?.stage !== 'done' || note.damage || note.fields.status !== status) return null;
  return ruleOnOne(workspace, note);
}

/** An item that was added or verified has a commit, which passes the gate and yet proves nothing. */
function hasOnlyBaseline({ fields }: Note): boolean {
  return fields.pr === null && isBaseline(fields.commit, fields.baselineCommit);
}

function dismissLabel({ verdict }: Ruling, earlier: string | null): string {
  if (verdict.allowed) return 'Not now';
  return earlier === null ? 'Remove the status' : `Restore “${oneLine(earlier, 30)}”`;
}

function writeStatus(workspace: Workspace, note: Note, status: string | null): Promise<void> {
  return writePlan(workspace, changeOf(note, editNote(note, { status })));
}

/** Undoes the status and nothing else. What has settled the claim meanwhile, such as a sync, stands. */
async function restore(workspace: Workspace, { file, status, earlier }: StatusChange): Promise<void> {
  const ruling = await ruleOnClaim(workspace, file, status);
  if (!ruling || ruling.verdict.allowed) return;
  await writeStatus(workspace, ruling.note, earlier);
  notify(`“${oneLine(ruling.note.title, 80)}” ${earlier === null ? 'has no status' : `is ${earlier}`} again`);
}

async function takeBack(guard: Guard, { file, status, earlier }: StatusChange): Promise<void> {
  await guard.change('Undoing', async (workspace) => {
    const note = await workspace.notes.note(file.path);
    if (note?.fields.status === status) await writeStatus(workspace, note, earlier);
    return {};
  });
}

/**
 * Asks for evidence where the user has turned an audited note done without any. It is interrupted when they
 * type on, so that no key that was meant for the note lands in the dialog.
 */
export async function challenge(
  guard: Guard,
  change: StatusChange,
  isTyping: () => boolean,
): Promise<'over' | 'interrupted'> {
  const { file, status, earlier } = change;
  const isClaim = await guard.project.use(({ settings, scope }) =>
    Promise.resolve(stageOf(status, settings.statuses) === 'done' && inScope(scope)(file.path)),
  );
  if (!isClaim) return 'over';
  guard.project.apply({ kind: 'repos' });
  const ruling = await guard.use((workspace) => ruleOnClaim(workspace, file, status));
  if (!ruling || (ruling.verdict.allowed && !hasOnlyBaseline(ruling.note))) return 'over';
  if (isTyping()) return 'interrupted';
  const dialog = new CompletionDialog(guard, ruling.note, status, {
    dismissLabel: dismissLabel(ruling, earlier),
    takeBack: () => takeBack(guard, change),
  });
  const outcome = await dialog.openUnasked();
  if (outcome === 'interrupted') return outcome;
  if (outcome === 'dismissed') {
    await guard.use((workspace) => restore(workspace, change));
    void guard.refresh();
  }
  return 'over';
}
