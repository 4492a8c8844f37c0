import { diffWordsWithSpace } from 'diff';
import { groupBy } from '../../shared/base/collections';
import { plural, printable } from '../../shared/base/text';
import type { Hunk } from '../../shared/backlog/explain/explain';
import { diffLines } from './diff-lines';
import type { DiffLine } from './diff-lines';
import { drawPaged } from './elements';

const PAGE = 200;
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

/** Draws one file's unified diff. */
export function drawDiff(parent: HTMLElement, path: string, diff: string): HTMLElement {
  const box = parent.createDiv('fg-diff');
  box.createDiv({ cls: 'fg-diff-path', text: path });
  drawPaged(box, diffLines(printable(diff)), PAGE, 'line', (line) => {
    const row = box.createDiv(`fg-diff-line is-${line.kind}`);
    row.createSpan({ cls: 'fg-diff-number', text: String(line.number ?? '') });
    row.createSpan({ cls: 'fg-diff-sign', text: SIGNS[line.kind] });
    drawWords(row.createSpan('fg-diff-code'), line);
  });
  return box;
}

/** Draws the diff that a review gives of its evidence. Each part starts with a line of `@@` and its place. */
export function drawEvidenceDiff(parent: HTMLElement, diff: string): void {
  for (const part of diff.split(/^@@ /m).slice(1)) {
    const [place = '', ...lines] = part.split('\n');
    drawDiff(parent, place, ['@@ -1 +1 @@', ...lines].join('\n')).addClass('is-unnumbered');
  }
}

export function drawHunks(parent: HTMLElement, hunks: readonly Hunk[]): void {
  for (const [path, ofFile] of groupBy(hunks, (hunk) => hunk.path)) {
    const lines = ofFile.flatMap((hunk) => [
      `@@ -${hunk.old_start} +${hunk.new_start} @@`,
      ...hunk.lines,
      ...(hunk.omitted > 0 ? [`(${plural(hunk.omitted, 'more line')})`] : []),
    ]);
    drawDiff(parent, path, lines.join('\n'));
  }
}
