import type { PaneType } from 'obsidian';
import { oneLine } from '../../shared/base/text';
import type { Finding, ReasonCode } from '../../shared/rules/finding';
import { operations } from '../../shared/commands';
import { claimsDone } from '../../shared/commands/common/completion';
import { findNote } from '../../shared/commands/common/find-note';
import { ChangesDialog } from '../dialogs/changes';
import { CompletionDialog } from '../dialogs/completion';
import { PreviewDialog } from '../dialogs/preview';
import type { Guard } from '../engine/guard';
import type { Action } from '../ui/elements';
import { noticeFailure, notify } from '../ui/notices';
import { action, openNote } from './action';
import { verifyWithUpstream } from './bulk-writes';

const BY_HAND: readonly ReasonCode[] = ['unreadable', 'merge_markers', 'sync_conflict'];
const ABOUT_EVIDENCE: readonly ReasonCode[] = [
  'no_evidence',
  'evidence_refuted',
  'evidence_unmerged',
  'evidence_unconfirmed',
];

function has(finding: Finding | undefined, codes: readonly ReasonCode[]): boolean {
  return !!finding?.reasons.some(({ code }) => codes.includes(code));
}

/** What can be done to one note. A click is the consent to write it. */
export class NoteActions {
  constructor(private readonly guard: Guard) {}

  /** Those that can change this finding; the core still decides whether they succeed. */
  offeredFor(finding: Finding): Action[] {
    const { path, state } = finding;
    if (state === 'deprecated' || has(finding, BY_HAND)) return [];
    const canVerify = state === 'stale' || has(finding, ['marked_conflicting']);
    return [
      ...(canVerify ? [this.verify(path)] : []),
      ...(state === 'stale' ? [this.showChanges(path)] : []),
      this.complete(path, has(finding, ABOUT_EVIDENCE) ? 'Add evidence' : 'Complete'),
      this.archive(path),
    ];
  }

  open(path: string, where: PaneType | boolean): Promise<void> {
    return noticeFailure(this.guard.signal, () => openNote(this.guard, path, where));
  }

  verify(path: string): Action {
    const { guard } = this;
    return action(guard, 'Verify', 'badge-check', async () => {
      if (has(guard.findingAt(path), ['upstream_stale']))
        return new PreviewDialog(guard, verifyWithUpstream(guard, path)).open();
      const title = this.titleOf(path);
      const { verified, warnings } = await guard.write(operations.verify, { ids: [path] });
      notify(verified.length > 0 ? `Verified ${title}` : `${title} is already verified`, warnings);
    });
  }

  verifyAndPin(path: string): Action {
    return action(this.guard, 'Verify and pin', 'pin', async () => {
      const { warnings } = await this.guard.write(operations.verify, { ids: [path], pin: true });
      notify(`Verified ${this.titleOf(path)}`, warnings);
    });
  }

  showChanges(path: string): Action {
    return action(this.guard, 'Show changes', 'file-diff', () =>
      new ChangesDialog(this.guard, path, this.verify(path)).open(),
    );
  }

  complete(path: string, label = 'Complete'): Action {
    return action(this.guard, label, 'git-commit', async () => {
      this.guard.workspace.forgetRepos();
      const dialog = await this.guard.use(async (workspace) => {
        const note = await findNote(workspace, path);
        const status = (claimsDone(workspace, note) && note.fields.status) || 'done';
        return new CompletionDialog(this.guard, note, status, 'Cancel');
      });
      dialog.open();
    });
  }

  archive(path: string): Action {
    return action(this.guard, 'Archive', 'archive', async () => {
      const was = this.guard.findingAt(path)?.status;
      const { warnings } = await this.guard.write(operations.backlogUpdate, { id: path, status: 'archived' });
      notify(`Archived ${this.titleOf(path)}${was ? `, which was ${oneLine(was, 30)}` : ''}`, warnings);
    });
  }

  private titleOf(path: string): string {
    return `“${oneLine(this.guard.findingAt(path)?.title ?? path, 80)}”`;
  }
}
