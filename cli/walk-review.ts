import { GuardError } from '../shared/base/errors';
import { oneLine, printable, shortSha } from '../shared/base/text';
import type { Written } from '../shared/commands/operation';
import { refuseMixedModes } from '../shared/commands/review';
import { showBlocks } from '../shared/engine/review/show';
import { planStillTrue } from '../shared/engine/review/still-true';
import type { ShownBlock } from '../shared/engine/review/show';
import { readQueue } from '../shared/engine/review/queue';
import { planRecording } from '../shared/engine/review/record';
import type { RecordedBlock, Recording } from '../shared/engine/review/record';
import { needsReading } from '../shared/engine/review/states';
import type { Workspace } from '../shared/engine/workspace';
import { rowsFromValues } from '../shared/review/rows';
import { unifiedDiff } from '../shared/vault/diff';
import { applyPlan } from '../shared/vault/plan';
import { openInEditor } from './editor';
import type { Io } from './io';
import { diffLines } from './output/text/changes';
import { styleFor } from './output/text/style';
import type { Style } from './output/text/style';
import { openQuestions } from './programs';
import type { Questions } from './programs';

const CHOICES = ['true', 'edit', 'skip', 'quit'] as const;

function cardOf({ path, line, state, text, verdict, change, evidence }: ShownBlock, style: Style): string {
  const commit =
    change?.commit && ` by ${shortSha(change.commit.sha)} (${oneLine(change.commit.subject, 80)})`;
  const judged = `${verdict?.isEdited ? 'Edited since it was judged false' : 'Judged false'}: ${oneLine(verdict?.why ?? '', 1000)}`;
  return [
    `${style.bold(`${oneLine(path)}:${line}`)} ${style.yellow(state)}${commit ?? ''}`,
    ...printable(text)
      .split('\n')
      .map((one) => `  | ${one}`),
    ...(verdict?.word === 'false' ? [`  ${judged}`] : []),
    ...(change
      ? diffLines(change.diff, style).map((one) => `  ${one}`)
      : evidence.map(({ description }) => style.dim(`  Evidence: ${description}`))),
  ].join('\n');
}

/** Asks about one block at a time. Each answer is written at once, so stopping loses nothing. */
class Walk {
  readonly recorded: RecordedBlock[] = [];
  readonly changes: Written['changes'][number][] = [];
  isOver = false;

  constructor(
    private readonly workspace: Workspace,
    private readonly io: Io,
    private readonly questions: Questions,
    private readonly now: Date,
  ) {}

  /** After an edit the block has a new id, so the walk takes whatever was not in the file before. */
  async throughFile(file: string, wanted: ReadonlySet<string>): Promise<void> {
    const read = (): Promise<ShownBlock[]> => showBlocks(this.workspace, { paths: [file] });
    const passed = new Set((await read()).map(({ id }) => id).filter((id) => !wanted.has(id)));
    while (!this.isOver) {
      const next = (await read()).find((block) => needsReading(block) && !passed.has(block.id));
      if (!next) return;
      const choice = await this.choose(next);
      if (choice === 'true') await this.confirm(next);
      else if (choice === 'edit') this.edit(next);
      else passed.add(next.id);
      this.isOver ||= choice === 'quit';
    }
  }

  private async choose(block: ShownBlock): Promise<(typeof CHOICES)[number]> {
    const style = styleFor(this.io);
    this.io.stderr.write(`${cardOf(block, style)}\n`);
    const menu = CHOICES.map((word) => `[${style.bold(word.charAt(0))}] ${word}`).join('  ');
    for (;;) {
      // The end of the input stops the walk, and an empty line skips.
      const answer = ((await this.questions.ask(`${menu} >`)) ?? 'q').toLowerCase() || 's';
      const choice = CHOICES.find((word) => word.startsWith(answer));
      if (choice) return choice;
    }
  }

  private async confirm(block: ShownBlock): Promise<void> {
    const { workspace, now, questions } = this;
    if (await this.record(() => planStillTrue(workspace, block, now))) return;
    const path = await questions.ask('Which file shows that it is true? (Enter to go back)');
    const quote = path && (await questions.ask('Which words of that file?'));
    if (!quote) return;
    const row = { path: block.file, id: block.id, verdict: 'holds', evidence: [{ path, quote }] };
    await this.record(() => planRecording(workspace, rowsFromValues([row]), { now }));
  }

  private async record(plan: () => ReturnType<typeof planRecording>): Promise<boolean> {
    const outcome = await applyPlan(this.workspace.vault, await plan(), plan);
    const { recorded, rejected } = outcome.data;
    this.recorded.push(...recorded.map((one) => ({ ...one, matches: undefined })));
    for (const { path, before, after } of outcome.plan)
      this.changes.push({ path, diff: unifiedDiff(path, before, after) });
    for (const { reason } of rejected) this.io.stderr.write(`Not recorded: ${oneLine(reason, 1000)}\n`);
    return rejected.length === 0;
  }

  private edit({ file, line }: ShownBlock): void {
    openInEditor(this.io, file, line);
    this.workspace.forgetNote();
    this.workspace.forgetRepos();
  }
}

/** `review --interactive`: a person confirms, edits or skips each block that is reopened or false. */
export async function walkReview(
  workspace: Workspace,
  io: Io,
  input: { readonly paths?: string[]; readonly since?: string; readonly limit?: number },
  { now, allowWrite }: { readonly now: Date; readonly allowWrite: boolean },
): Promise<Recording & Written> {
  refuseMixedModes(input);
  if (!io.stdin.isTTY)
    throw new GuardError(
      'UsageError',
      '--interactive needs a terminal',
      'Without one, use obsx review and obsx review --record.',
    );
  if (!allowWrite)
    throw new GuardError('UsageError', '--interactive writes each answer at once', 'Add --allow-write.');

  const { blocks } = await readQueue(workspace, { ...input, only: ['evidence_changed', 'false'] });
  if (blocks.length === 0) io.stderr.write('No block is reopened or false.\n');
  const wanted = new Set(blocks.map(({ id }) => id));
  const questions = openQuestions(io);
  const walk = new Walk(workspace, io, questions, now);
  try {
    for (const file of new Set(blocks.map((block) => block.file))) await walk.throughFile(file, wanted);
  } finally {
    questions.close();
  }
  return { recorded: walk.recorded, rejected: [], dry_run: false, changes: walk.changes };
}
