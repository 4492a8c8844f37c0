import { debounce } from 'obsidian';
import { oneLine, shortSha } from '../../shared/base/text';
import type { Verdict } from '../../shared/freshness/gate';
import type { Note } from '../../shared/notes/note';
import { parseCommit, parsePullRequest } from '../../shared/notes/references';
import { operations } from '../../shared/operations';
import type { Offer } from '../../shared/work/completion';
import type { Guard } from '../engine/guard';
import { drawIcon, drawText, sentence, STATE_ICONS } from '../ui/elements';
import { notify } from '../ui/notices';
import { Dialog } from './dialog';

const TYPING_MS = 250;

/** What is not a pull request goes to git, which knows branches and tags too. */
function offerOf(typed: string): Offer {
  if (typed === '') return {};
  return !parseCommit(typed) && parsePullRequest(typed) ? { source_pr: typed } : { source_commit: typed };
}

/** Takes the evidence for a completion, and shows what the gate says of it before anything is written. */
export class CompletionDialog extends Dialog {
  private readonly introEl = this.bodyEl.createDiv('fg-intro');
  private readonly likelyEl = this.bodyEl.createDiv();
  private readonly input = this.bodyEl
    .createEl('label', { cls: 'fg-evidence', text: 'Commit or pull request' })
    .createEl('input', {
      type: 'text',
      placeholder: 'a1b2c3d, HEAD, #42 or a link',
      attr: { spellcheck: false },
    });
  private readonly verdictEl = this.bodyEl.createDiv({ cls: 'fg-verdict', attr: { role: 'status' } });
  private readonly checkSoon = debounce(() => void this.attempt(() => this.check()), TYPING_MS, true);
  private isSettled = false;
  private onDone?: (isSettled: boolean) => void;

  constructor(
    guard: Guard,
    private readonly note: Note,
    private readonly status: string,
    private readonly dismissLabel: string,
  ) {
    super(guard, 'Complete with evidence');
  }

  /** Opens the dialog. False when it is dismissed. */
  settle(): Promise<boolean> {
    return new Promise((resolve) => {
      this.onDone = resolve;
      this.open();
    });
  }

  override onClose(): void {
    super.onClose();
    this.checkSoon.cancel();
    this.onDone?.(this.isSettled);
  }

  protected draw(): void {
    this.introEl.createEl('strong', { text: oneLine(this.note.title) });
    this.introEl.appendText(
      ` counts as ${this.status} once it names the commit or pull request that did the work.`,
    );
    this.input.addEventListener('input', () => {
      for (const radio of this.likelyEl.querySelectorAll('input')) radio.checked = false;
      this.checkSoon();
    });
    this.addButton('Archive instead', () =>
      this.finish({ status: 'archived' }, 'Archived'),
    ).buttonEl.addClass('fg-aside');
    this.addMainButton('Complete', () => this.complete());
    this.addButton(this.dismissLabel, () => this.close());
    void this.attempt(async () => {
      await this.check();
      await this.drawLikely();
    });
  }

  private async drawLikely(): Promise<void> {
    await Promise.resolve(shortSha(''));
  }

  private async check(): Promise<Verdict> {
    const typed = this.input.value.trim();
    const verdict = await this.guard.ask(operations.canComplete, {
      id: this.note.path,
      status: this.status,
      ...offerOf(typed),
    });
    if (typed === this.input.value.trim()) this.drawVerdict(verdict);
    return verdict;
  }

  private drawVerdict({ allowed, evidence, reason }: Verdict): void {
    const state = !allowed ? 'unproven' : evidence === 'verified' ? 'fresh' : 'unknown';
    const word = { unproven: 'Refused', fresh: 'Accepted', unknown: 'Accepted with a warning' }[state];
    this.verdictEl.empty();
    this.verdictEl.dataset.state = state;
    drawIcon(this.verdictEl, STATE_ICONS[state]);
    drawText(this.verdictEl.createSpan(), evidence === 'missing' ? sentence(reason) : `${word}: ${reason}`);
  }

  private async complete(): Promise<void> {
    const offer = offerOf(this.input.value.trim());
    if ((await this.check()).allowed) await this.finish({ status: this.status, ...offer }, 'Completed');
    else this.input.focus();
  }

  private async finish(fields: Offer, verb: string): Promise<void> {
    const { warnings } = await this.guard.write(operations.backlogUpdate, { id: this.note.path, ...fields });
    this.isSettled = true;
    this.close();
    notify(`${verb} “${oneLine(this.note.title, 80)}”`, warnings);
  }
}
