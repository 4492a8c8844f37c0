import type { TFile } from 'obsidian';
import { oneLine } from '../../shared/base/text';
import type { Workspace } from '../../shared/freshness/workspace';
import { editFrontmatter } from '../../shared/notes/edit';
import type { Note } from '../../shared/notes/note';
import { stageOf } from '../../shared/notes/vocabulary';
import { inScope } from '../../shared/vault/listing';
import { ruleOnOne } from '../../shared/work/completion';
import { changeOf } from '../../shared/work/note-change';
import { CompletionDialog } from '../dialogs/completion';
import type { Guard } from '../engine/guard';
import { notify } from '../ui/notices';

/** The note, as long as it still makes this claim and the gate refuses it. */
async function refusedClaim(workspace: Workspace, file: TFile, status: string): Promise<Note | null> {
  const note = await workspace.notes.note(file.path);
  if (note?.stage !== 'done' || note.damage || note.fields.status !== status) return null;
  return (await ruleOnOne(workspace, note)).verdict.allowed ? null : note;
}

/** Undoes the status and nothing else. What has settled the claim meanwhile, such as a sync, stands. */
async function restore(
  workspace: Workspace,
  file: TFile,
  status: string,
  earlier: string | null,
): Promise<void> {
  const note = await refusedClaim(workspace, file, status);
  if (!note) return;
  await workspace.vault.write(changeOf(note, editFrontmatter(note.path, note.text, { status: earlier })));
  notify(`“${oneLine(note.title, 80)}” ${earlier === null ? 'has no status' : `is ${earlier}`} again`);
}

/** Asks for evidence where the user has turned an audited note done and the gate refuses it. */
export async function challenge(
  guard: Guard,
  file: TFile,
  status: string,
  earlier: string | null,
): Promise<void> {
  const isClaim = await guard.workspace.use(({ settings, scope }) =>
    Promise.resolve(stageOf(status, settings.statuses) === 'done' && inScope(scope)(file.path)),
  );
  if (!isClaim) return;
  guard.workspace.forgetRepos();
  const note = await guard.use((workspace) => refusedClaim(workspace, file, status));
  if (!note) return;
  const dismiss = earlier === null ? 'Remove the status' : `Restore “${oneLine(earlier, 30)}”`;
  const isSettled = await new CompletionDialog(guard, note, status, dismiss).settle();
  if (!isSettled) await guard.change((workspace) => restore(workspace, file, status, earlier));
}
