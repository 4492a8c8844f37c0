import type { ButtonComponent } from 'obsidian';
import type { Workspace } from '../../shared/engine/workspace';
import { lineAt, oneLine, plural, shortSha } from '../../shared/base/text';
import { operations } from '../../shared/commands';
import { findNote } from '../../shared/engine/notes/find';
import type { Explanation, Sentence, ExplainedReason } from '../../shared/backlog/explain/explain';
import { causesOf } from '../../shared/backlog/state/wording';
import type { NoteActions } from '../actions/note-actions';
import { canVerify, verifyNote } from '../actions/verify';
import { changedMeanwhile } from '../engine/as-shown';
import { performDry } from '../engine/guard';
import type { Guard } from '../engine/guard';
import { drawHunks } from '../ui/diff';
import { drawCommit, drawIcon, drawText, STATE_ICONS } from '../ui/elements';
import { notify } from '../ui/notices';
import { noteHeadline, titleWithId } from '../ui/wording';
import { Dialog } from './dialog';
import type { Diagnostic } from '../../shared/references/diagnostic';

function drawSentence(parent: HTMLElement, { text, line }: Sentence): void {
  const quote = parent.createEl('blockquote', 'fg-quote');
  drawText(quote.createSpan(), text);
  quote.createSpan({ cls: 'fg-remark', text: `line ${line} of the note` });
}

function drawCommits(
  parent: HTMLElement,
  { commits, commit_count: count, uncommitted }: ExplainedReason,
): void {
  if (uncommitted) parent.createDiv({ cls: 'fg-remark', text: 'Some of this is not committed yet.' });
  for (const commit of commits) drawCommit(parent, commit);
  drawRest(parent, count - commits.length, 'commit');
}

function drawRest(parent: HTMLElement, count: number, noun: string): void {
  if (count > 0) parent.createDiv({ cls: 'fg-remark', text: `And ${plural(count, `more ${noun}`)}` });
}

function drawCause(parent: HTMLElement, cause: ExplainedReason, firstBodyLine: number): void {
  const section = parent.createEl('section', 'fg-cause');
  drawText(section.createDiv('fg-cause-title'), oneLine(cause.message, 400));
  // A line of the frontmatter only repeats the cause.
  if (cause.sentence && cause.sentence.line >= firstBodyLine) drawSentence(section, cause.sentence);
  drawCommits(section, cause);
  drawHunks(section, cause.hunks);
  drawRest(section, cause.hunk_count - cause.hunks.length, 'change');
}

interface Changes extends Explanation {
  readonly text: string;
  readonly firstBodyLine: number;
}

/** Differs whenever the dialog would show something else, or speak of another text. */
function contentOf({ finding, reasons, text }: Changes): string {
  return JSON.stringify([finding.state, reasons, text]);
}

/** For each reason, the note's own sentence beside the commits and the diff that caused it. */
export class ChangesDialog extends Dialog {
  private shown = '';
  private verifyButton?: ButtonComponent;

  constructor(
    guard: Guard,
    private readonly path: string,
    private readonly notes: NoteActions,
    private readonly about?: Diagnostic,
  ) {
    const finding = guard.findingAt(path);
    super(guard, finding ? titleWithId(finding) : oneLine(path));
  }

  protected draw(): void {
    this.modalEl.addClass('fg-wide');
    this.addCancelButton('Close');
    this.load(
      () => this.guard.use((workspace) => this.explain(workspace)),
      (changes) => this.drawChanges(changes),
    );
  }

  private async explain(workspace: Workspace): Promise<Changes> {
    const { text, bodyStart } = await findNote(workspace, this.path);
    const explanation = await performDry(operations.explain, workspace, { id: this.path });
    return { ...explanation, text, firstBodyLine: lineAt(text, bodyStart) };
  }

  private drawChanges(changes: Changes): void {
    const { finding, baseline, reasons, firstBodyLine } = changes;
    this.shown = contentOf(changes);
    this.bodyEl.empty();
    const summary = this.bodyEl.createDiv({ cls: 'fg-verdict', attr: { 'data-state': finding.state } });
    drawIcon(summary, STATE_ICONS[finding.state]);
    const compared = baseline ? ` · compared with ${shortSha(baseline)}` : '';
    summary.createSpan({ text: noteHeadline(finding) + compared });
    // The causes come in the order in which the row and the banner gave them.
    const order = [this.about?.message, ...causesOf(finding)];
    const rankOf = ({ message }: ExplainedReason): number =>
      order.includes(message) ? order.indexOf(message) : order.length;
    for (const cause of reasons.toSorted((a, b) => rankOf(a) - rankOf(b)))
      drawCause(this.bodyEl, cause, firstBodyLine);
    const isOffered = finding.state === 'stale' && canVerify(finding);
    if (isOffered) this.verifyButton ??= this.addMainButton('Still true: verify', () => this.verify());
    this.verifyButton?.buttonEl.toggle(isOffered);
    this.focusBody();
  }

  /** "Still true" speaks of the changes that were shown, and of no later one. */
  private async verify(): Promise<void> {
    this.guard.project.apply({ kind: 'repos' });
    const result = await this.guard.change('Verifying', async (workspace) => {
      const changes = await this.explain(workspace);
      if (contentOf(changes) !== this.shown) return { outdatedBy: changes };
      if (changes.reasons.some(({ code }) => code === 'upstream_stale')) return { needsUpstream: true };
      return verifyNote(workspace, this.path);
    });
    if ('outdatedBy' in result && result.outdatedBy) {
      this.drawChanges(result.outdatedBy);
      throw changedMeanwhile();
    }
    this.finish();
    if ('needsUpstream' in result) await this.notes.verify(this.path).run();
    else notify(`Verified “${this.titleEl.getText()}”`, result);
  }
}
