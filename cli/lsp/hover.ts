import { MarkupKind } from 'vscode-languageserver/node';
import type { Hover, Position } from 'vscode-languageserver/node';
import type { TextDocument } from 'vscode-languageserver-textdocument';
import { oneLine } from '../../shared/base/text';
import { contains } from '../../shared/document/markdown/span';
import { isCertain } from '../../shared/references/diagnostic';
import type { Diagnostic } from '../../shared/references/diagnostic';
import { SIGNALS } from '../../shared/signals/table';
import { causeOf, rangeOf, spanOf } from './diagnostics';

/** A commit's subject or a file's name must not turn into a link, an image or HTML. */
function code(text: string): string {
  const flat = oneLine(text, 300);
  const fence = '`'.repeat(Math.max(0, ...(flat.match(/`+/g) ?? []).map(({ length }) => length)) + 1);
  return fence.length === 1 ? `\`${flat}\`` : `${fence} ${flat} ${fence}`;
}

function causeLines(diagnostic: Diagnostic): string[] {
  const { text, removed_in: commit, successor, guess, signals } = diagnostic;
  const cause = causeOf(diagnostic);
  const when = commit ? `on ${commit.date.slice(0, 10)} by ${code(cause ?? '')}` : `by ${cause}`;
  const doubts = signals.map((id) => ` ${SIGNALS[id].meaning}.`).join('');
  return [
    cause === null ? `${code(text)} leads nowhere.` : `${code(text)} was broken ${when}.`,
    ...(successor === undefined ? [] : [`It is now ${code(successor)}.`]),
    ...(guess === undefined ? [] : [`It may now be ${code(guess)}.`]),
    ...(isCertain(diagnostic) ? [] : [`Only a reader can say whether that matters.${doubts}`]),
  ];
}

export function hoverAt(
  document: TextDocument,
  broken: readonly Diagnostic[],
  position: Position,
): Hover | null {
  const offset = document.offsetAt(position);
  const diagnostic = broken.find((one) => contains(spanOf(document, one), offset));
  if (!diagnostic) return null;
  return {
    contents: { kind: MarkupKind.Markdown, value: causeLines(diagnostic).join('\n\n') },
    range: rangeOf(document, spanOf(document, diagnostic)),
  };
}
