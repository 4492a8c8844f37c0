import { oneLine, printable } from '../../shared/base/text';
import type { Diagnostic } from '../../shared/references/diagnostic';
import { drawEvidenceDiff } from '../ui/diff';
import { drawCommit, drawText } from '../ui/elements';
import { wordsOfBlock } from '../ui/wording';

/** Draws a block's words, and gives the column beside them. */
export function drawBeside(parent: HTMLElement, words: string): HTMLElement {
  const columns = parent.createDiv('fg-beside');
  const isCode = /^\s*(?:```|~~~)/.test(words);
  const quote = columns.createEl('blockquote', { cls: ['fg-block-words', ...(isCode ? ['fg-code'] : [])] });
  if (isCode) quote.setText(printable(words));
  else drawText(quote, printable(wordsOfBlock(words)));
  return columns.createDiv('fg-block-evidence');
}

/** What speaks against a false or reopened block: the reader's reason, or the change of its evidence. */
export function drawObjection(parent: HTMLElement, statement: Diagnostic): void {
  const { why, diff, removed_by: sha, removed_in: commit } = statement;
  if (why !== undefined)
    drawText(parent.createDiv('fg-block-why'), `The reader wrote: ${oneLine(why, 1000)}`);
  if (diff) drawEvidenceDiff(parent, diff);
  if (sha !== null && commit) drawCommit(parent, { sha, ...commit });
}

export function headlineOfStatement({ status, why, diff }: Diagnostic): string {
  if (status === 'refuted') return 'A reader found this block false';
  return why !== undefined && !diff
    ? 'This block was edited after a reader found it false'
    : 'The evidence of this block has changed';
}
