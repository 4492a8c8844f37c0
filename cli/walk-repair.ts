import type { Workspace } from '../shared/engine/workspace';
import { GuardError } from '../shared/base/errors';
import { oneLine } from '../shared/base/text';
import { unique } from '../shared/base/collections';
import { backlogUpdate } from '../shared/commands/backlog';
import { checkFiles } from '../shared/engine/check-files';
import { perform } from '../shared/commands/operation';
import type { Written } from '../shared/commands/operation';
import { repair } from '../shared/commands/repair';
import { withRepairs, changeWithoutReading } from '../shared/engine/repair/plan';
import type { Repaired, RepairedLine } from '../shared/engine/repair/plan';
import type { Note } from '../shared/document/notes/note';
import { unifiedDiff } from '../shared/vault/diff';
import { inScope } from '../shared/vault/listing';
import { openInEditor } from './editor';
import type { Io } from './io';
import { brokenLines } from './output/text/check';
import { styleFor } from './output/text/style';
import { openQuestions } from './programs';
import type { Questions } from './programs';
import { whyNotWritable } from '../shared/engine/writable';
import type { Diagnostic } from '../shared/references/diagnostic';
import { worstFirst, isStatement } from '../shared/references/diagnostic';

interface Choice {
  readonly key: string;
  readonly label: string;
  readonly act: () => Promise<void> | void;
}

/** A line keeps this name when an edit above it moves it. */
function nameOf({ file, line_text: line, column }: Diagnostic): string {
  return `${file}\n${column}\n${line}`;
}

/** Asks about one broken reference at a time. Each answer is written at once, so stopping loses nothing. */
class Walk {
  readonly repaired: RepairedLine[] = [];
  readonly kept: Diagnostic[] = [];
  readonly changes: Written['changes'][number][] = [];
  private readonly skipped = new Set<string>();
  private isOver = false;

  constructor(
    private readonly workspace: Workspace,
    private readonly io: Io,
    private readonly questions: Questions,
    private readonly now: Date,
  ) {}

  /** `onlyLive` is off for a file that was named, which is checked even if it is a record. */
  async throughFile(file: string, onlyLive: boolean): Promise<void> {
    while (!this.isOver) {
      const [checked] = (await checkFiles(this.workspace, { paths: [file], onlyLive })).files;
      const next = checked?.broken.find((one) => !isStatement(one) && !this.skipped.has(nameOf(one)));
      if (!checked || !next || checked.note.stage === 'dropped') return;
      await this.askAbout(checked.note, next);
    }
  }

  private async askAbout(note: Note, broken: Diagnostic): Promise<void> {
    const { workspace, io } = this;
    const style = styleFor(io);
    const choices = this.choicesFor(note, broken);
    io.stderr.write(`${brokenLines(broken, { style, workspace, input: {} }).join('\n')}\n`);
    const menu = choices.map(({ key, label }) => `[${style.bold(key)}] ${label}`).join('  ');
    let choice: Choice | undefined;
    while (!choice) {
      // The end of the input stops the walk, and an empty line skips.
      const answer = ((await this.questions.ask(`${menu} >`)) ?? 'q').toLowerCase() || 's';
      choice = choices.find(({ key, label }) => answer === key || answer === label.split(' ')[0]);
    }
    try {
      await choice.act();
    } catch (error) {
      if (!(error instanceof GuardError)) throw error;
      io.stderr.write(`${style.red('error:')} ${oneLine(`${error.message}. ${error.hint}`, 600)}\n\n`);
    }
  }

  private choicesFor(note: Note, broken: Diagnostic): Choice[] {
    const { workspace } = this;
    const guess = broken.successor ?? (broken.by_hand ? undefined : broken.guess);
    const isItem = inScope(workspace.scope)(note.path) && workspace.kindOf(note.path) === 'task';
    return [
      ...(guess === undefined
        ? []
        : [{ key: 'g', label: `guess ${oneLine(guess)}`, act: () => this.replace(note, broken, guess) }]),
      { key: 'k', label: 'keep', act: () => this.keep(broken) },
      { key: 'e', label: 'edit', act: () => this.edit(note, broken) },
      ...(isItem ? [{ key: 'a', label: 'archive the item', act: () => this.archive(note) }] : []),
      { key: 's', label: 'skip', act: () => void this.skipped.add(nameOf(broken)) },
      { key: 'q', label: 'quit', act: () => void (this.isOver = true) },
    ];
  }

  private async replace(note: Note, broken: Diagnostic, successor: string): Promise<void> {
    const { vault } = this.workspace;
    const refusal = whyNotWritable(this.workspace, note);
    if (refusal !== null) throw new GuardError('NoteNotEditable', refusal, 'Skip it.');
    const { text, repaired } = withRepairs(note, [{ ...broken, successor }]);
    try {
      await vault.exclusive(() => vault.write(changeWithoutReading(this.workspace, note, text)));
    } finally {
      this.workspace.forgetNote(note.path);
    }
    this.repaired.push(...repaired.values());
    this.changes.push({ path: note.path, diff: unifiedDiff(note.path, note.text, text) });
  }

  private async keep({ file, text }: Diagnostic): Promise<void> {
    const input = { paths: [file], keep: [text] };
    const { kept, changes = [] } = await perform(repair, this.workspace, input, {
      now: this.now,
      allowWrite: true,
    });
    this.kept.push(...kept);
    this.changes.push(...changes);
  }

  private edit(note: Note, { file, line }: Diagnostic): void {
    openInEditor(this.io, file, line);
    this.workspace.forgetNote(note.path);
    this.workspace.forgetRepos();
  }

  private async archive({ path }: Note): Promise<void> {
    const input = { id: path, status: 'archived' };
    const { changes = [] } = await perform(backlogUpdate, this.workspace, input, {
      now: this.now,
      allowWrite: true,
    });
    this.changes.push(...changes);
  }
}

/** `repair --interactive`: repairs what moved, and then asks about each reference that is left. */
export async function walkRepair(
  workspace: Workspace,
  io: Io,
  { paths, keep, likely }: { readonly paths?: string[]; readonly keep?: string[]; readonly likely?: boolean },
  { now, allowWrite }: { readonly now: Date; readonly allowWrite: boolean },
): Promise<Repaired & Written> {
  const refuse = (problem: string, hint: string): never => {
    throw new GuardError('UsageError', `--interactive ${problem}`, hint);
  };
  if (keep) refuse('cannot be given with --keep', 'Leave one of them out.');
  if (!io.stdin.isTTY)
    refuse('needs a terminal', 'Without one, use obsx repair and obsx repair FILE --keep TEXT.');
  if (!allowWrite) refuse('writes each answer at once', 'Add --allow-write.');

  const first = await perform(repair, workspace, { paths, likely }, { now, allowWrite });
  const questions = openQuestions(io);
  const walk = new Walk(workspace, io, questions, now);
  try {
    for (const file of unique(worstFirst(first.left).map((one) => one.file)))
      await walk.throughFile(file, !paths);
  } finally {
    questions.close();
  }
  const { files, report } = await checkFiles(workspace, { paths });
  return {
    repaired: [...first.repaired, ...walk.repaired],
    left: files.flatMap(({ note, broken }) => (note.stage === 'dropped' ? [] : broken)),
    kept: walk.kept,
    unchecked: report.unchecked,
    warnings: first.warnings,
    dry_run: false,
    changes: [...(first.changes ?? []), ...walk.changes],
  };
}
