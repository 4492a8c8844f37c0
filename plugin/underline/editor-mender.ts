import { ChangeSet } from '@codemirror/state';
import type { EditorView } from '@codemirror/view';
import { Queue } from '../../shared/base/queue';
import { replaceSpans } from '../../shared/document/markdown/span';
import { carryVerdicts } from '../../shared/engine/review/carry';
import type { Diagnostic } from '../../shared/references/diagnostic';
import { changedMeanwhile, findAgain } from '../engine/as-shown';
import { writePlan } from '../engine/guard';
import type { Guard } from '../engine/guard';
import { dropMarks } from './marks';
import type { Mark } from './marks';
import { mendFile } from './mends';
import type { Mend } from './mends';

/**
 * Makes mends as edits in an editor, so that its own Undo takes them back. The note is checked again first, which
 * takes a moment in which the user may type on or press the next button.
 */
export class EditorMender {
  private readonly queue = new Queue();
  private waitingCount = 0;
  /** What has been typed since the text was taken that is being checked. */
  private typed: ChangeSet | null = null;
  private isClosed = false;

  constructor(
    private readonly view: EditorView,
    private readonly guard: Guard,
  ) {}

  /** While a mend waits, a check would only bring its underline back. */
  get isBusy(): boolean {
    return this.waitingCount > 0;
  }

  noteChanges(changes: ChangeSet): void {
    this.typed = this.typed?.compose(changes) ?? null;
  }

  close(): void {
    this.isClosed = true;
  }

  async mend({ from, reference }: Mark, mend: Mend): Promise<void> {
    const isSettled = (other: Mark): boolean =>
      other.reference.text === reference.text && (!!mend.isForWholeNote || other.from === from);
    if (!this.isClosed) this.view.dispatch({ effects: dropMarks.of(isSettled) });
    this.waitingCount++;
    try {
      await this.queue.run(() => this.checkAndEdit(reference, mend));
    } catch (error) {
      void this.guard.refresh();
      throw error;
    } finally {
      this.waitingCount--;
    }
  }

  private async checkAndEdit(shown: Diagnostic, mend: Mend): Promise<void> {
    const { guard, view } = this;
    const text = view.state.doc.toString();
    this.typed = ChangeSet.empty(text.length);
    guard.project.apply({ kind: 'work-tree' });
    const current = await guard.findBroken(shown.path, text);
    const { typed } = this;
    this.typed = null;
    if (this.isClosed) return mendFile(guard, shown, mend);

    const edits = mend.editsFor(text, findAgain(shown, current));
    const changes = edits.map(({ start, end, text: insert }) => {
      const [from, to] = [typed.mapPos(start, 1), typed.mapPos(end, start === end ? 1 : -1)];
      if (view.state.sliceDoc(from, to) !== text.slice(start, end)) throw changedMeanwhile();
      return { from, to, insert };
    });
    if (changes.length === 0) throw changedMeanwhile();
    view.dispatch({ changes, userEvent: 'input.complete' });
    if (mend.isRepair) await this.carry(shown.path, text, replaceSpans(text, edits));
  }

  private carry(path: string, before: string, text: string): Promise<void> {
    return this.guard.project.use(async (workspace) => {
      const note = workspace.notes.parse(path, before);
      await writePlan(workspace, await carryVerdicts(workspace, [{ note, text }]));
    });
  }
}
