import { DiagnosticSeverity } from 'vscode-languageserver/node';
import type { Diagnostic as LspDiagnostic, Range } from 'vscode-languageserver/node';
import type { TextDocument } from 'vscode-languageserver-textdocument';
import { oneLine, shortSha } from '../../shared/base/text';
import type { Span } from '../../shared/document/markdown/span';
import { isCertain } from '../../shared/references/diagnostic';
import type { Diagnostic } from '../../shared/references/diagnostic';

/** The protocol counts in UTF-16 code units, as JavaScript's strings do. */
export function rangeOf(document: TextDocument, { start, end }: Span): Range {
  return { start: document.positionAt(start), end: document.positionAt(end) };
}

export function spanOf(document: TextDocument, { line, column, text }: Diagnostic): Span {
  const byteOrderMark = line === 1 && document.getText().startsWith('\uFEFF') ? 1 : 0;
  const start = document.offsetAt({ line: line - 1, character: column - 1 + byteOrderMark });
  return { start, end: start + text.length };
}

/** What broke it, such as `1a2b3c4 (Move the parser)`. Null for a reference that never held. */
export function causeOf({ status, code, removed_by: sha, removed_in: commit }: Diagnostic): string | null {
  if (sha !== null)
    return commit?.subject ? `${shortSha(sha)} (${oneLine(commit.subject, 80)})` : shortSha(sha);
  return status === 'missing' || code === 'broken_link' ? null : 'changes that are not committed';
}

export function toLspDiagnostic(document: TextDocument, diagnostic: Diagnostic): LspDiagnostic {
  const cause = causeOf(diagnostic);
  const message = oneLine(diagnostic.message, 400);
  return {
    range: rangeOf(document, spanOf(document, diagnostic)),
    severity: isCertain(diagnostic) ? DiagnosticSeverity.Error : DiagnosticSeverity.Warning,
    source: 'obsx',
    code: diagnostic.code,
    message: cause === null ? message : `${message}; broken by ${cause}`,
  };
}
