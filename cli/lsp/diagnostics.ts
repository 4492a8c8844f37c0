import { DiagnosticSeverity } from 'vscode-languageserver/node';
import type { Diagnostic as LspDiagnostic, Range } from 'vscode-languageserver/node';
import type { TextDocument } from 'vscode-languageserver-textdocument';
import { oneLine, shortSha } from '../../shared/base/text';
import type { Span } from '../../shared/document/markdown/span';
import { isCertain, isStatement } from '../../shared/references/diagnostic';
import type { Diagnostic } from '../../shared/references/diagnostic';

/** The protocol counts in UTF-16 code units, as JavaScript's strings do. */
export function rangeOf(document: TextDocument, { start, end }: Span): Range {
  return { start: document.positionAt(start), end: document.positionAt(end) };
}

/** A statement takes in the rest of its block. */
export function spanOf(document: TextDocument, { line, column, text, end_line: endLine }: Diagnostic): Span {
  const byteOrderMark = line === 1 && document.getText().startsWith('\uFEFF') ? 1 : 0;
  const start = document.offsetAt({ line: line - 1, character: column - 1 + byteOrderMark });
  if (endLine === undefined) return { start, end: start + text.length };
  const block = document.getText().slice(start, document.offsetAt({ line: endLine, character: 0 }));
  return { start, end: start + block.trimEnd().length };
}

export function commitName(sha: string, subject: string | undefined): string {
  return subject ? `${shortSha(sha)} (${oneLine(subject, 80)})` : shortSha(sha);
}

/** What broke it, such as `1a2b3c4 (Move the parser)`. Null where no change of the code is known to have. */
export function causeOf(diagnostic: Diagnostic): string | null {
  const { status, code, removed_by: sha, removed_in: commit } = diagnostic;
  if (sha !== null) return commitName(sha, commit?.subject);
  const hasNoCause = status === 'missing' || code === 'broken_link' || isStatement(diagnostic);
  return hasNoCause ? null : 'changes that are not committed';
}

export function toLspDiagnostic(document: TextDocument, diagnostic: Diagnostic): LspDiagnostic {
  const cause = causeOf(diagnostic);
  const message = oneLine(diagnostic.message, 400);
  const verb = isStatement(diagnostic) ? 'changed' : 'broken';
  return {
    range: rangeOf(document, spanOf(document, diagnostic)),
    severity: isCertain(diagnostic) ? DiagnosticSeverity.Error : DiagnosticSeverity.Warning,
    source: 'obsx',
    code: diagnostic.code,
    message: cause === null ? message : `${message}; ${verb} by ${cause}`,
  };
}
