import { oneLine } from '../../shared/base/text';
import { isCertain, isStatement } from '../../shared/references/diagnostic';
import type { Diagnostic } from '../../shared/references/diagnostic';
import { SIGNALS } from '../../shared/signals/table';
import { drawBeside, drawObjection, headlineOfStatement } from '../review/statement';
import { drawCommit, drawText } from '../ui/elements';
import { isWrongFromStart } from '../ui/wording';

export const CAUSE_ID = 'fg-card-cause';

function drawOrigin(cardEl: HTMLElement, reference: Diagnostic): void {
  const { removed_by: sha, removed_in: commit } = reference;
  if (sha !== null) drawCommit(cardEl, { sha, subject: '', date: '', ...commit });
  else if (!isWrongFromStart(reference))
    cardEl.createDiv({ cls: 'fg-commit', text: 'This change is not committed yet.' });
}

function drawReference(cardEl: HTMLElement, reference: Diagnostic): void {
  const { successor, guess, message, signals } = reference;
  // Where the note spells it in its own way, the cause does not show what Repair would write.
  if (successor !== undefined && !message.endsWith(` ${successor}`))
    drawText(cardEl.createDiv(), `Repair writes \`${oneLine(successor, 400)}\``);
  if (guess !== undefined)
    drawText(cardEl.createDiv(), `A guess at what it became: \`${oneLine(guess, 400)}\``);
  drawOrigin(cardEl, reference);
  if (isCertain(reference)) return;
  const doubts = signals.map((id) => `${SIGNALS[id].meaning}.`);
  cardEl.createDiv({ cls: 'fg-card-doubt', text: ['It may be meant.', ...doubts].join(' ') });
}

/** What a card says above its buttons. */
export function drawCardContent(cardEl: HTMLElement, diagnostic: Diagnostic): void {
  const text = isStatement(diagnostic) ? headlineOfStatement(diagnostic) : oneLine(diagnostic.message, 400);
  cardEl.createDiv({ cls: 'fg-card-cause', text, attr: { id: CAUSE_ID } });
  if (isStatement(diagnostic))
    drawObjection(drawBeside(cardEl, diagnostic.block ?? diagnostic.text), diagnostic);
  else drawReference(cardEl, diagnostic);
}
