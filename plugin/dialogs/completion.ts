import { debounce, MarkdownView } from 'obsidian';
import type { Workspace } from '../../shared/audit/workspace';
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
import { withoutCommands } from '../ui/remedies';
import { Dialog, drawChoice } from './dialog';

const TYPING_MS = 250;
/** Nobody reacts to a dialog faster than this. A key that comes sooner was meant for the note. */
const REACTION_MS = 700;

export type Outcome = 'settled' | 'dismissed' | 'interrupted';

function isTypingKey({ key, ctrlKey, metaKey }: KeyboardEvent): boolean {
  return !ctrlKey && !metaKey && (key.length === 1 || ['Enter', 'Backspace', 'Delete'].includes(key));
}

/** What is not a pull request goes to git, which knows branches and tags too. */
function offerOf(typed: string): Offer {
  if (typed === '') return {};
  return !parseCommit(typed) && parsePullRequest(typed) ? { source_pr: typed } : { source_commit: typed };
}

function inRepo(note: Note, repo: string): Note {
  return { ...note, fields: { ...note.fields, repo } };
}

/** Takes the evidence for a completion, and shows what the gate says of it before anything is written. */
export class CompletionDialog extends Dialog {
  private readonly introEl = this.bodyEl.createDiv('fg-intro');
  private readonly input = this.bodyEl
    .createEl('label', { cls: 'fg-labelled', text: 'Commit or pull request' })
    .createEl('input', {
      type: 'text',
      placeholder: 'a1b2c3d, HEAD, #42 or a link',
      attr: { spellcheck: false },
    });
  private readonly repoEl = this.bodyEl.createEl('label', { cls: 'fg-labelled', text: 'Repo' });
  private readonly repoSelect = this.repoEl.createEl('select', {
    cls: 'dropdown',
    attr: { 'aria-label': 'Repo' },
  });
  private readonly verdictEl = this.bodyEl.createDiv({ cls: 'fg-verdict', attr: { role: 'status' } });
  /** Below the field, which then stays in place when git has answered. */
  private readonly likelyEl = this.bodyEl.createDiv('fg-likely');
  private readonly checkSoon = debounce(() => void this.attempt(() => this.check()), TYPING_MS, true);
  /** The repos to choose from, where the note does not say which is its own. */
  private readonly repos: readonly string[];
  private outcome: Outcome = 'dismissed';
  private onDone?: (outcome: Outcome) => void;

  constructor(
    guard: Guard,
    private readonly note: Note,
    private readonly status: string,
    private readonly dismissLabel: string,
  ) {
    super(guard, 'Complete with evidence');
    const names = guard.report?.repos.map(({ name }) => name) ?? [];
    this.repos = note.fields.repo === null && names.length > 1 ? names : [];
  }

  /** Opens the dialog over an editor. If the user types on at once, it closes again and the key goes to the note. */
  openUnasked(): Promise<Outcome> {
    const editor = this.app.workspace.getActiveViewOfType(MarkdownView)?.editor;
    let noticedAt = performance.now() + REACTION_MS;
    const onKey = (event: KeyboardEvent): void => {
      if (event.key === 'Tab') noticedAt = 0;
      if (performance.now() > noticedAt || !isTypingKey(event)) return;
      event.stopPropagation();
      this.outcome = 'interrupted';
      this.finish();
      // This puts the cursor back at once, before the key is inserted. Focusing the element alone does not.
      editor?.focus();
    };
    if (editor?.hasFocus()) this.modalEl.addEventListener('keydown', onKey, true);
    for (const use of ['pointerdown', 'input']) this.modalEl.addEventListener(use, () => (noticedAt = 0));
    return new Promise((resolve) => {
      this.onDone = resolve;
      this.open();
    });
  }

  override onClose(): void {
    super.onClose();
    this.checkSoon.cancel();
    this.onDone?.(this.outcome);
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
    this.drawRepos();
    this.addMainButton('Complete', () => this.complete());
    this.addCancelButton(this.dismissLabel);
    this.addWriteButton('Archive instead', () =>
      this.save({ status: 'archived' }, 'Archived'),
    ).buttonEl.addClass('fg-aside');
    void this.attempt(() => this.check());
    this.load(
      () => this.guard.use((workspace) => this.findLikely(workspace)),
      (commits) => this.drawLikely(commits),
      this.likelyEl,
    );
  }

  private drawRepos(): void {
    this.repoEl.toggle(this.repos.length > 0);
    this.repoSelect.createEl('option', { value: '', text: 'Whichever has the commit' });
    for (const name of this.repos) this.repoSelect.createEl('option', { value: name, text: name });
    this.repoSelect.addEventListener('change', () => void this.attempt(() => this.check()));
  }

  private async findLikely(workspace: Workspace): Promise<LikelyCommit[]> {
    const notes = this.repos.length > 0 ? this.repos.map((repo) => inRepo(this.note, repo)) : [this.note];
    return (await Promise.all(notes.map((note) => likelyCommits(workspace, note)))).flat();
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
        if (this.repos.includes(repo)) this.repoSelect.value = repo;
        void this.attempt(() => this.check());
      });
    }
  }

  private entered(): { typed: string; repo: string } {
    return { typed: this.input.value.trim(), repo: this.repoSelect.value };
  }

  /** Null while a repo has to be chosen. */
  private async check(): Promise<Verdict | null> {
    const { typed, repo } = this.entered();
    // The answer about what stood here before must not outlive it.
    this.verdictEl.empty();
    if (this.repos.length > 0 && repo === '' && typed !== '' && !parseCommit(typed)) {
      this.showProblem(`Choose the repo in which to look for “${oneLine(typed, 60)}”.`);
      return null;
    }
    const { verdict } = await this.guard.use(async (workspace) => {
      const note = await findNote(workspace, this.note.path);
      return ruleOnOffer(workspace, repo ? inRepo(note, repo) : note, {
        status: this.status,
        ...offerOf(typed),
      });
    });
    const now = this.entered();
    if (typed === now.typed && repo === now.repo) this.drawVerdict(verdict);
    return verdict;
  }

  private drawVerdict({ allowed, evidence, reason }: Verdict): void {
    const state = !allowed ? 'unproven' : evidence === 'verified' ? 'fresh' : 'unknown';
    const word = { unproven: 'Refused', fresh: 'Accepted', unknown: 'Accepted with a warning' }[state];
    this.verdictEl.empty();
    this.verdictEl.dataset.state = state;
    drawIcon(this.verdictEl, STATE_ICONS[state]);
    drawText(
      this.verdictEl.createSpan(),
      withoutCommands(evidence === 'missing' ? sentence(reason) : `${word}: ${reason}`),
    );
  }

  private async complete(): Promise<void> {
    this.checkSoon.cancel();
    const { typed, repo } = this.entered();
    const verdict = await this.check();
    if (!verdict?.allowed) return (verdict ? this.input : this.repoSelect).focus();
    await this.save({ status: this.status, source_repo: repo || undefined, ...offerOf(typed) }, 'Completed');
  }

  private async save(fields: Offer & { source_repo?: string }, verb: string): Promise<void> {
    const saved = await this.guard.write(operations.backlogUpdate, { id: this.note.path, ...fields });
    this.outcome = 'settled';
    this.finish();
    notify(`${verb} “${oneLine(this.note.title, 80)}”`, saved);
  }
}
