import { debounce } from 'obsidian';
import { oneLine, shortSha } from '../../shared/base/text';
import type { Verdict } from '../../shared/rules/completion';
import type { Note } from '../../shared/notes/note';
import { parseCommit, parsePullRequest } from '../../shared/notes/identifiers';
import { operations } from '../../shared/commands';
import { ruleOnOffer } from '../../shared/commands/common/completion';
import type { Offer } from '../../shared/commands/common/completion';
import { likelyCommits } from '../../shared/commands/find-evidence/likely';
import type { LikelyCommit } from '../../shared/commands/find-evidence/likely';
import { HOW } from '../../shared/commands/find-evidence/wording';
import { findNote } from '../../shared/commands/common/find-note';
import type { Guard } from '../engine/guard';
import { drawIcon, drawText, sentence, STATE_ICONS } from '../ui/elements';
import { notify } from '../ui/notices';
import { Dialog, drawChoice } from './dialog';

const TYPING_MS = 250;

/** What is not a pull request goes to git, which knows branches and tags too. */
function offerOf(typed: string): Offer {
  if (typed === '') return {};
  return !parseCommit(typed) && parsePullRequest(typed) ? { source_pr: typed } : { source_commit: typed };
}

/** Takes the evidence for a completion, and shows what the gate says of it before anything is written. */
export class CompletionDialog extends Dialog {
  private readonly introEl = this.bodyEl.createDiv('fg-intro');
  private readonly input = this.bodyEl
    .createEl('label', { cls: 'fg-evidence', text: 'Commit or pull request' })
    .createEl('input', {
      type: 'text',
      placeholder: 'a1b2c3d, HEAD, #42 or a link',
      attr: { spellcheck: false },
    });
  private readonly verdictEl = this.bodyEl.createDiv({ cls: 'fg-verdict', attr: { role: 'status' } });
  /** Below the field, which then stays in place when git has answered. */
  private readonly likelyEl = this.bodyEl.createDiv('fg-likely');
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
    this.addMainButton('Complete', () => this.complete());
    this.addButton(this.dismissLabel, () => this.close());
    this.addButton('Archive instead', () =>
      this.finish({ status: 'archived' }, 'Archived'),
    ).buttonEl.addClass('fg-aside');
    void this.attempt(() => this.check());
    this.load(
      () => this.guard.use((workspace) => likelyCommits(workspace, this.note)),
      (commits) => this.drawLikely(commits),
      this.likelyEl,
    );
  }

  /** None is picked for the user: evidence is never filled in unasked. */
  private drawLikely(commits: readonly LikelyCommit[]): void {
    if (commits.length === 0) return;
    const title = commits.every(({ how }) => how === 'recent') ? 'Recent commits' : 'Likely commits';
    this.likelyEl.setAttrs({ role: 'radiogroup', 'aria-labelledby': 'fg-likely' });
    this.likelyEl.createDiv({ cls: 'fg-label', text: title, attr: { id: 'fg-likely' } });
    for (const { sha, subject, repo, how } of commits) {
      const detail = `\`${shortSha(sha)}\` in ${repo} · ${HOW[how]}`;
      const radio = drawChoice(this.likelyEl, oneLine(subject, 120), detail).createEl('input', {
        type: 'radio',
        prepend: true,
        attr: { name: 'fg-likely' },
      });
      radio.addEventListener('change', () => {
        this.input.value = sha;
        void this.attempt(() => this.check());
      });
    }
  }

  private async check(): Promise<Verdict> {
    const typed = this.input.value.trim();
    const { verdict } = await this.guard.use(async (workspace) =>
      ruleOnOffer(workspace, await findNote(workspace, this.note.path), {
        status: this.status,
        ...offerOf(typed),
      }),
    );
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
