import type { PaneType } from 'obsidian';
import { oneLine } from '../../shared/base/text';
import { operations } from '../../shared/commands';
import { claimsDone } from '../../shared/backlog/writing/completion';
import { findNote } from '../../shared/engine/notes/find';
import type { Finding, ReasonCode } from '../../shared/backlog/state/finding';
import { ChangesDialog } from '../dialogs/changes';
import { CompletionDialog } from '../dialogs/completion';
import { PreviewDialog } from '../dialogs/preview';
import { assertNoNewCause, changedMeanwhile } from '../engine/as-shown';
import type { Guard } from '../engine/guard';
import { copyBrief } from '../review/actions';
import { EvidenceDialog } from '../review/evidence-dialog';
import type { Action } from '../ui/elements';
import { noticeFailure, notify } from '../ui/notices';
import { obstacleOf } from '../ui/remedies';
import { acknowledge, canAcknowledge } from './acknowledge';
import { action, openNote } from './action';
import { verifyWithUpstream } from './bulk-writes';
import { repairAction } from './repairs';
import { canVerify, verifyNote } from './verify';
import { isRepairable } from '../../shared/references/diagnostic';
import type { Diagnostic } from '../../shared/references/diagnostic';

/** Only an edit of the file mends these. */
const BY_HAND: readonly ReasonCode[] = ['unreadable', 'merge_markers', 'sync_conflict'];

function has(finding: Finding | undefined, codes: readonly ReasonCode[]): boolean {
  return !!finding?.reasons.some(({ code }) => codes.includes(code));
}

function lacksEvidence({ reasons }: Finding): boolean {
  return reasons.some(({ code }) => code === 'no_evidence' || code.startsWith('evidence_'));
}

/** What can be done to one audited note. A click is the consent to write it, and the notice offers Undo. */
export class NoteActions {
  constructor(private readonly guard: Guard) {}

  isLive({ state }: Finding): boolean {
    return state !== 'deprecated';
  }

  canArchive(finding: Finding): boolean {
    return this.isLive(finding) && !!this.guard.overview?.items.has(finding.path);
  }

  /** A done item can only be given evidence, and only while it lacks that. */
  canComplete(finding: Finding): boolean {
    const isOpen = this.guard.overview?.items.get(finding.path)?.stage === 'open';
    return this.canArchive(finding) && (isOpen || lacksEvidence(finding));
  }

  canRepair({ broken }: Finding): boolean {
    return broken.some(isRepairable);
  }

  canAcknowledge(finding: Finding): boolean {
    return canAcknowledge(finding);
  }

  isReviewed({ path }: Finding): boolean {
    return !!this.guard.overview?.coverages.has(path);
  }

  /** Those that can change this finding; the core still decides whether they succeed. */
  offeredFor(finding: Finding): Action[] {
    const { path, state, remedy, reasons } = finding;
    if (!this.isLive(finding) || has(finding, BY_HAND)) return [];
    const lacksPin = obstacleOf(finding, this.guard.report)?.cause === 'unpinned_source';
    const needsVerify = !!remedy && 'operation' in remedy && remedy.operation === 'verify';
    return [
      this.canRepair(finding) && this.repair(path),
      (needsVerify || lacksPin) && canVerify(finding) && this.verify(path),
      this.isReviewed(finding) && this.showEvidence(path),
      state === 'stale' &&
        !reasons.every(({ code }) => code.startsWith('statement_')) &&
        this.showChanges(path),
      this.canComplete(finding) && this.complete(path, lacksEvidence(finding) ? 'Add evidence' : 'Complete'),
      this.canArchive(finding) && this.archive(path),
    ].filter((offered) => offered !== false);
  }

  /** `line` starts at 1. */
  open(path: string, where: PaneType | boolean, line?: number): Promise<void> {
    return noticeFailure(this.guard.signal, () => openNote(this.guard, path, where, line));
  }

  verify(path: string): Action {
    const { guard } = this;
    return action(guard, 'Verify', 'badge-check', () =>
      has(guard.findingAt(path), ['upstream_stale'])
        ? new PreviewDialog(guard, verifyWithUpstream(guard, path)).open()
        : this.writeVerified(path, false),
    );
  }

  verifyAndPin(path: string): Action {
    return action(this.guard, 'Verify and pin', 'pin', () => this.writeVerified(path, true));
  }

  repair(path: string): Action {
    return repairAction(this.guard, this.guard.findingAt(path)?.broken ?? []);
  }

  acknowledge(path: string): Action {
    const finding = this.guard.findingAt(path);
    return action(this.guard, 'Acknowledge', 'bell-off', () =>
      acknowledge(this.guard, finding ? [finding] : []),
    );
  }

  /** With `reference`, what broke that one comes first. */
  showChanges(path: string, reference?: Diagnostic): Action {
    return action(this.guard, 'Show changes', 'file-diff', () =>
      new ChangesDialog(this.guard, path, this, reference).open(),
    );
  }

  /** With `line`, only that of the block on this line. */
  showEvidence(path: string, line?: number): Action {
    return action(this.guard, 'Show evidence', 'book-open-check', () =>
      new EvidenceDialog(this.guard, path, line).open(),
    );
  }

  copyBrief(path: string): Action {
    return copyBrief(this.guard, path);
  }

  complete(path: string, label = 'Complete'): Action {
    return action(this.guard, label, 'git-commit-horizontal', async () => {
      this.guard.project.apply({ kind: 'repos' });
      const dialog = await this.guard.use(async (workspace) => {
        const note = await findNote(workspace, path);
        const status = (claimsDone(workspace, note) && note.fields.status) || 'done';
        return new CompletionDialog(this.guard, note, status);
      });
      dialog.open();
    });
  }

  archive(path: string): Action {
    return action(this.guard, 'Archive', 'archive', async () => {
      const title = this.titleOf(path);
      const archived = await this.guard.write(operations.backlogUpdate, { id: path, status: 'archived' });
      notify(`Archived ${title}`, archived);
    });
  }

  /** Verifying certifies HEAD, so it waits until the user could have seen what the latest commit did. */
  private async writeVerified(path: string, pin: boolean): Promise<void> {
    const { guard } = this;
    const title = this.titleOf(path);
    const shown = guard.findingAt(path);
    const result = await guard.change('Verifying', async (workspace) => {
      if (guard.isBehindCode || !shown) throw changedMeanwhile();
      await assertNoNewCause(workspace, [shown]);
      return verifyNote(workspace, path, pin);
    });
    notify(result.isRenewed ? `Verified ${title}` : `${title} is already verified`, result);
  }

  private titleOf(path: string): string {
    return `“${oneLine(this.guard.findingAt(path)?.title ?? path, 80)}”`;
  }
}
