import { oneLine, plural, shortSha } from '../../shared/base/text';
import { operations } from '../../shared/commands';
import type { Cause, Explanation, Sentence } from '../../shared/commands/explain/explain';
import type { Guard } from '../engine/guard';
import { drawHunks } from '../ui/diff';
import { drawIcon, drawText, STATE_ICONS } from '../ui/elements';
import type { Action } from '../ui/elements';
import { noteHeadline } from '../ui/wording';
import { Dialog } from './dialog';

function drawSentence(parent: HTMLElement, { text, line }: Sentence): void {
  const quote = parent.createEl('blockquote', 'fg-quote');
  drawText(quote.createSpan(), text);
  quote.createSpan({ cls: 'fg-remark', text: `line ${line} of the note` });
}

function drawCommits(parent: HTMLElement, { commits, commit_count: count, uncommitted }: Cause): void {
  if (uncommitted) parent.createDiv({ cls: 'fg-remark', text: 'Some of this is not committed yet.' });
  for (const { sha, subject, date } of commits) {
    const line = parent.createDiv('fg-commit');
    line.createEl('code', { cls: 'fg-code', text: shortSha(sha) });
    line.createSpan({ text: oneLine(subject) });
    line.createSpan({ cls: 'fg-remark', text: date.slice(0, 10) });
  }
  drawRest(parent, count - commits.length, 'commit');
}

function drawRest(parent: HTMLElement, count: number, noun: string): void {
  if (count > 0) parent.createDiv({ cls: 'fg-remark', text: `And ${plural(count, `more ${noun}`)}` });
}

function drawCause(parent: HTMLElement, cause: Cause): void {
  const section = parent.createEl('section', 'fg-cause');
  drawText(section.createDiv('fg-cause-title'), oneLine(cause.message, 400));
  if (cause.sentence) drawSentence(section, cause.sentence);
  drawCommits(section, cause);
  drawHunks(section, cause.hunks);
  drawRest(section, cause.hunk_count - cause.hunks.length, 'change');
}

/** For each reason, the note's own sentence beside the commits and the diff that caused it. */
export class ChangesDialog extends Dialog {
  constructor(
    guard: Guard,
    private readonly path: string,
    private readonly verify: Action,
  ) {
    super(guard, oneLine(guard.findingAt(path)?.title ?? path));
  }

  protected draw(): void {
    this.modalEl.addClass('fg-wide');
    this.addButton('Close', () => this.close());
    this.load(
      () => this.guard.ask(operations.explain, { id: this.path }),
      (explanation) => this.drawExplanation(explanation),
    );
  }

  private drawExplanation({ finding, baseline, reasons }: Explanation): void {
    const summary = this.bodyEl.createDiv({ cls: 'fg-verdict', attr: { 'data-state': finding.state } });
    drawIcon(summary, STATE_ICONS[finding.state]);
    summary.createSpan({ text: noteHeadline(finding) + (baseline ? ` since ${shortSha(baseline)}` : '') });
    const hasDiff = ({ hunks }: Cause): number => Number(hunks.length > 0);
    for (const cause of reasons.toSorted((a, b) => hasDiff(b) - hasDiff(a))) drawCause(this.bodyEl, cause);
    if (finding.state !== 'stale') return;
    this.addMainButton('Still true: verify', () => {
      this.close();
      return this.verify.run();
    });
  }
}
