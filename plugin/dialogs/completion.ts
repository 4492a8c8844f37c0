import { debounce, MarkdownView } from 'obsidian';
import type { Workspace } from '../../shared/engine/workspace';
import { oneLine, shortSha } from '../../shared/base/text';
import { operations } from '../../shared/commands';
import { mayBeOtherWork, offerOf, ruleOnOffer } from '../../shared/backlog/writing/completion';
import type { Offer, Ruling } from '../../shared/backlog/writing/completion';
import { findNote } from '../../shared/engine/notes/find';
import { suggestCommits } from '../../shared/backlog/evidence/suggestions';
import { parseCommit } from '../../shared/document/notes/identifiers';
import type { Note } from '../../shared/document/notes/note';
import { isBeyondDoubt } from '../../shared/backlog/state/completion';
import type { Guard } from '../engine/guard';
import { drawIcon, drawText, sentence, STATE_ICONS } from '../ui/elements';
import { notify } from '../ui/notices';
import { withoutCommands } from '../ui/remedies';
import { Dialog, drawChoice } from './dialog';
import type { Suggestion } from '../../shared/backlog/state/suggestion';

const TYPING_MS = 250;
/** Nobody reacts to a dialog faster than this. A key that comes sooner was meant for the note. */
const REACTION_MS = 700;

type Entry = Offer & { readonly source_repo?: string };

export type Outcome = 'settled' | 'dismissed' | 'interrupted';

/** For a status that the user has typed into the note, so that the note makes its claim already. */
export interface TypedClaim {
  readonly dismissLabel: string;
  /** Puts back the status from before the typing. An Undo that stopped short of it would leave the note done. */
  readonly takeBack: () => Promise<void>;
}

function isTypingKey({ key, ctrlKey, metaKey }: KeyboardEvent): boolean {
  return !ctrlKey && !metaKey && (key.length === 1 || ['Enter', 'Backspace', 'Delete'].includes(key));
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
  private readonly becauseEl = this.bodyEl.createEl('label', {
    cls: 'fg-labelled',
    text: 'If it is the work, say how',
  });
  private readonly becauseInput = this.becauseEl.createEl('input', {
    type: 'text',
    placeholder: 'It replaced the whole form',
  });
  /** Below the field, which then stays in place when git has answered. */
  private readonly likelyEl = this.bodyEl.createDiv('fg-likely');
  private readonly checkSoon = debounce(() => void this.attempt(() => this.check()), TYPING_MS, true);
  /** The repos to choose from, where the note does not say which is its own. */
  private readonly repos: readonly string[];
  /** The one that its project or its folder gives, if any. */
  private readonly ownRepo: string;
  private outcome: Outcome = 'dismissed';
  private onDone?: (outcome: Outcome) => void;

  constructor(
    guard: Guard,
    private readonly note: Note,
    private readonly status: string,
    private readonly typed?: TypedClaim,
  ) {
    super(guard, 'Complete with evidence');
    const names = guard.report?.repos.map(({ name }) => name) ?? [];
    this.repos = note.fields.repo === null && names.length > 1 ? names : [];
    this.ownRepo = guard.findingAt(note.path)?.source_repo ?? '';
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
      this.becauseInput.value = '';
      this.checkSoon();
    });
    this.becauseEl.hide();
    this.becauseInput.addEventListener('input', () => this.checkSoon());
    this.drawRepos();
    this.addMainButton('Complete', () => this.complete());
    this.addCancelButton(this.typed?.dismissLabel);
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
    if (this.repos.includes(this.ownRepo)) this.repoSelect.value = this.ownRepo;
    this.repoSelect.addEventListener('change', () => void this.attempt(() => this.check()));
  }

  private async findLikely(workspace: Workspace): Promise<Suggestion[]> {
    const isPlaced = this.repos.length === 0 || this.repos.includes(this.ownRepo);
    const notes = isPlaced ? [this.note] : this.repos.map((repo) => inRepo(this.note, repo));
    const suggestions: Suggestion[] = [];
    for (const note of notes)
      suggestions.push(...((await suggestCommits(workspace, [note])).get(note) ?? []));
    return suggestions.sort((a, b) => Number(b.probable) - Number(a.probable));
  }

  /** None is picked for the user: evidence is never filled in unasked. */
  private drawLikely(suggestions: readonly Suggestion[]): void {
    if (suggestions.length === 0) return;
    const title = suggestions.some(({ probable }) => probable)
      ? 'Likely commits'
      : 'Commits that may be related';
    this.likelyEl.setAttrs({ role: 'radiogroup', 'aria-labelledby': 'fg-likely' });
    this.likelyEl.createDiv({ cls: 'fg-label', text: title, attr: { id: 'fg-likely' } });
    for (const { source_commit: sha, source_repo: repo, subject, why } of suggestions) {
      const detail = `\`${shortSha(sha)}\` in ${repo} · ${why}`;
      const radio = drawChoice(this.likelyEl, oneLine(subject, 120), detail).createEl('input', {
        type: 'radio',
        prepend: true,
        attr: { name: 'fg-likely' },
      });
      radio.addEventListener('change', () => {
        this.input.value = sha;
        this.becauseInput.value = '';
        if (this.repos.includes(repo)) this.repoSelect.value = repo;
        void this.attempt(() => this.check());
      });
    }
  }

  private entered(): Entry {
    return {
      status: this.status,
      ...offerOf(this.input.value.trim()),
      source_repo: this.repoSelect.value || undefined,
      because: this.becauseInput.value.trim() || undefined,
    };
  }

  /** Null while a repo has to be chosen. */
  private async check(entry = this.entered()): Promise<Ruling | null> {
    const { source_repo: repo, source_commit: commit } = entry;
    const typed = commit ?? entry.source_pr;
    // The answer about what stood here before must not outlive it.
    this.verdictEl.empty();
    if (this.repos.length > 0 && !repo && typed && !parseCommit(typed)) {
      this.showProblem(`Choose the repo in which to look for “${oneLine(typed, 60)}”.`);
      return null;
    }
    const ruling = await this.guard.use(async (workspace) => {
      const note = await findNote(workspace, this.note.path);
      return ruleOnOffer(workspace, repo ? inRepo(note, repo) : note, entry);
    });
    if (JSON.stringify(entry) === JSON.stringify(this.entered())) this.drawRuling(ruling);
    return ruling;
  }

  private drawRuling({ verdict, warnings }: Ruling): void {
    const { allowed, evidence, reason } = verdict;
    const state = !allowed ? 'unproven' : warnings.length === 0 ? 'fresh' : 'unknown';
    const word = { unproven: 'Refused', fresh: 'Accepted', unknown: 'Accepted with a warning' }[state];
    // A doubt about the evidence is both the reason and the first warning.
    const others = warnings.slice(isBeyondDoubt(verdict) ? 0 : 1).map(sentence);
    this.verdictEl.empty();
    this.verdictEl.dataset.state = state;
    drawIcon(this.verdictEl, STATE_ICONS[state]);
    const linesEl = this.verdictEl.createDiv();
    for (const line of [evidence === 'missing' ? sentence(reason) : `${word}: ${reason}`, ...others])
      drawText(linesEl.createDiv(), withoutCommands(line));
    this.becauseEl.toggle(mayBeOtherWork(verdict) || this.becauseInput.value !== '');
  }

  private async complete(): Promise<void> {
    this.checkSoon.cancel();
    const entry = this.entered();
    const ruling = await this.check(entry);
    if (ruling?.verdict.allowed) await this.save(entry, 'Completed');
    else (ruling ? this.input : this.repoSelect).focus();
  }

  private async save(entry: Entry, verb: string): Promise<void> {
    const saved = await this.guard.write(operations.backlogUpdate, { id: this.note.path, ...entry });
    this.outcome = 'settled';
    this.finish();
    const { undo } = saved;
    notify(`${verb} “${oneLine(this.note.title, 80)}”`, {
      ...saved,
      undo: undo && (() => undo().then(this.typed?.takeBack)),
    });
  }
}
