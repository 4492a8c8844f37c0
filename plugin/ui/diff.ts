import { diffWordsWithSpace } from 'diff';
import { plural, printable } from '../../shared/base/text';
import { diffLines } from './diff-lines';
import type { DiffLine } from './diff-lines';

const FIRST_LINES = 200;
const MAX_WORD_EDITS = 12;
const SIGNS = { added: '+', removed: '−', context: '', gap: '' };

/** Marks the words that differ from the line's counterpart, unless the two have little in common. */
function drawWords(code: HTMLElement, { kind, text, counterpart }: DiffLine): void {
  const parts = counterpart && diffWordsWithSpace(counterpart, text, { maxEditLength: MAX_WORD_EDITS });
  if (!parts) return code.setText(text);
  for (const { value, added, removed } of parts) {
    if (added) code.createEl(kind === 'added' ? 'ins' : 'del', { text: value });
    else if (!removed) code.appendText(value);
  }
}

function drawLines(table: HTMLElement, lines: readonly DiffLine[]): void {
  for (const line of lines.slice(0, FIRST_LINES)) {
    const row = table.createDiv(`fg-diff-line is-${line.kind}`);
    row.createSpan({ cls: 'fg-diff-number', text: String(line.number ?? '') });
    row.createSpan({ cls: 'fg-diff-sign', text: SIGNS[line.kind] });
    drawWords(row.createSpan('fg-diff-code'), line);
  }
  const rest = lines.slice(FIRST_LINES);
  if (rest.length === 0) return;
  const more = table.createEl('button', {
    cls: 'fg-more',
    text: `Show more (${plural(rest.length, 'line')} left)`,
  });
  more.addEventListener('click', () => {
    more.remove();
    drawLines(table, rest);
  });
}

/** Draws one file's unified diff. */
export function drawDiff(parent: HTMLElement, path: string, diff: string): void {
  const box = parent.createDiv('fg-diff');
  box.createDiv({ cls: 'fg-diff-path', text: path });
  drawLines(box, diffLines(printable(diff)));
}
