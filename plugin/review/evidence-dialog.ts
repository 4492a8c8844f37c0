import type { State } from '../../shared/backlog/state/finding';
import { oneLine, printable } from '../../shared/base/text';
import type { ShownBlock } from '../../shared/engine/review/show';
import { coverageOf } from '../../shared/engine/review/states';
import type { BlockState } from '../../shared/engine/review/states';
import type { Workspace } from '../../shared/engine/workspace';
import { isStatement } from '../../shared/references/diagnostic';
import type { Diagnostic } from '../../shared/references/diagnostic';
import { Dialog } from '../dialogs/dialog';
import { judgeAgain } from '../engine/as-shown';
import type { Guard } from '../engine/guard';
import { drawButton, drawIcon, drawPaged, drawText, sentence, STATE_ICONS } from '../ui/elements';
import { fullCoverageLine, titleWithId, wordsOfBlock } from '../ui/wording';
import { copyBrief, goToLine, readBlocks, recordStillTrue } from './actions';
import { drawBeside, drawObjection } from './statement';

const PAGE = 50;

/** The word for each state of a block, and the state of a note whose colour and icon it borrows. */
const LOOKS: Readonly<Record<BlockState, readonly [word: string, State, icon?: string]>> = {
  holds: ['Holds', 'fresh'],
  false: ['False', 'unproven', 'circle-x'],
  reopened: ['Reopened', 'stale'],
  no_claim: ['No claim', 'deprecated', 'minus'],
  cannot_tell: ['Undecided', 'unknown'],
  unreviewed: ['Unreviewed', 'deprecated', 'circle-dashed'],
};

interface Reviewed {
  readonly blocks: readonly ShownBlock[];
  readonly statements: readonly Diagnostic[];
}

/** The blocks of a note, each with its verdict and its evidence. With `line`, only the block on that line. */
export class EvidenceDialog extends Dialog {
  constructor(
    guard: Guard,
    private readonly path: string,
    private readonly line?: number,
  ) {
    const finding = guard.findingAt(path);
    super(guard, finding?.kind === 'task' ? titleWithId(finding) : oneLine(path));
  }

  protected draw(): void {
    this.modalEl.addClass('fg-wide');
    const brief = copyBrief(this.guard, this.path);
    this.addButton(brief.label, brief.run).buttonEl.addClass('fg-aside');
    this.addCancelButton('Close');
    this.load(
      () => this.guard.use((workspace) => this.read(workspace)),
      (reviewed) => this.drawBlocks(reviewed),
    );
  }

  private async read(workspace: Workspace): Promise<Reviewed> {
    const [assessment] = await judgeAgain(workspace, [this.path]);
    const statements = assessment?.finding.broken.filter(isStatement) ?? [];
    return { blocks: await readBlocks(workspace, this.path), statements };
  }

  private drawBlocks({ blocks, statements }: Reviewed): void {
    const { line } = this;
    const asked = blocks.filter((block) => line !== undefined && block.line <= line && line <= block.endLine);
    this.bodyEl.empty();
    this.bodyEl.createDiv({ cls: 'fg-intro', text: `${fullCoverageLine(coverageOf(blocks))}.` });
    const list = this.bodyEl.createDiv();
    drawPaged(list, asked.length > 0 ? asked : blocks, PAGE, 'block', (block) => {
      const statement = statements.find((one) => one.line === block.line);
      const details = this.drawSummary(list, block);
      details.open = asked.length > 0 || !!statement;
      this.drawDetails(details, block, statement);
    });
    this.focusBody();
  }

  private drawSummary(parent: HTMLElement, { state, line, text }: ShownBlock): HTMLDetailsElement {
    const [word, like, icon = STATE_ICONS[like]] = LOOKS[state];
    const details = parent.createEl('details', { cls: 'fg-block', attr: { 'data-state': like } });
    const summary = details.createEl('summary');
    const label = summary.createSpan('fg-state');
    drawIcon(label, icon);
    label.appendText(word);
    drawText(summary.createSpan('fg-block-start'), oneLine(wordsOfBlock(text), 200));
    summary.createSpan({ cls: 'fg-remark', text: `line ${line}` });
    return details;
  }

  private drawDetails(parent: HTMLElement, block: ShownBlock, statement: Diagnostic | undefined): void {
    const beside = drawBeside(parent, block.text);
    if (statement) drawObjection(beside, statement);
    for (const { description, change, quote } of block.evidence) {
      const piece = beside.createDiv({ cls: 'fg-evidence', text: sentence(change ?? description) });
      if (quote !== undefined) piece.createEl('pre', { cls: 'fg-code', text: printable(quote) });
    }
    const read = block.verdict
      ? `Read on ${block.verdict.at.slice(0, 10)}`
      : 'Nobody has read it against the code';
    beside.createDiv({ cls: 'fg-remark', text: read });

    const buttons = parent.createDiv('fg-card-actions');
    if (statement) {
      const run = (): Promise<void> => this.attempt(() => this.stillTrue(statement));
      drawButton(buttons, { label: 'Still true', icon: 'badge-check', run });
    }
    const go = goToLine(this.guard, this.path, block.line);
    drawButton(buttons, {
      ...go,
      run: () => {
        this.finish();
        return go.run();
      },
    });
  }

  /** A refusal leaves the dialog open, with the blocks as they are by then. */
  private async stillTrue(statement: Diagnostic): Promise<void> {
    try {
      await recordStillTrue(this.guard, statement);
      if (this.line !== undefined) this.finish();
    } finally {
      if (this.modalEl.isConnected)
        this.drawBlocks(await this.guard.use((workspace) => this.read(workspace)));
    }
  }
}
