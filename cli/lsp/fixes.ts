import { CodeActionKind } from 'vscode-languageserver/node';
import type {
  CodeAction,
  CodeActionParams,
  TextEdit as LspEdit,
  WorkspaceEdit,
} from 'vscode-languageserver/node';
import type { TextDocument } from 'vscode-languageserver-textdocument';
import { oneLine, plural } from '../../shared/base/text';
import { replaceSpans } from '../../shared/document/markdown/span';
import { ignoreEdit, keepEdit, repairEdits } from '../../shared/engine/repair/edits';
import type { TextEdit } from '../../shared/engine/repair/edits';
import { isRepairable, isStatement } from '../../shared/references/diagnostic';
import type { Diagnostic } from '../../shared/references/diagnostic';
import { rangeOf, spanOf, toLspDiagnostic } from './diagnostics';
import { stillTrueCommand } from './still-true';

export const APPLY_FIX = 'obsx.applyFix';
export const REPAIR_ALL = `${CodeActionKind.SourceFixAll}.obsx`;

/** Edits for one version of a document. The version is null for a file that is not open. */
export interface VersionedEdits {
  readonly uri: string;
  readonly version: number | null;
  readonly edits: LspEdit[];
}

/** What an editor has said about the edits that it takes. */
export interface EditSupport {
  readonly takesVersions: boolean;
  readonly takesRequests: boolean;
  /** It takes an edit's version, but does not compare it when it applies a code action. */
  readonly overlooksVersions: boolean;
}

interface Fix {
  readonly title: string;
  readonly edits: readonly TextEdit[];
  readonly isPreferred?: boolean;
  /** It respells references, and says nothing new. */
  readonly isRepair?: boolean;
}

export function workspaceEdit(
  files: readonly VersionedEdits[],
  { takesVersions }: EditSupport,
): WorkspaceEdit {
  return takesVersions
    ? { documentChanges: files.map(({ uri, version, edits }) => ({ textDocument: { uri, version }, edits })) }
    : { changes: Object.fromEntries(files.map(({ uri, edits }) => [uri, edits])) };
}

/**
 * A fix must not land on a text that has changed since it was offered. Where the editor cannot be trusted to see to
 * that, the fix is a command, and the server compares the versions. Neovim takes version 0 for "any".
 */
function delivery(
  document: TextDocument,
  { title, edits }: Fix,
  support: EditSupport,
): Pick<CodeAction, 'edit' | 'command'> {
  const { uri, version } = document;
  const versioned = {
    uri,
    version,
    edits: edits.map((edit) => ({ range: rangeOf(document, edit), newText: edit.text })),
  };
  const comparesVersions = support.takesVersions && !support.overlooksVersions && version > 0;
  return comparesVersions || !support.takesRequests
    ? { edit: workspaceEdit([versioned], support) }
    : { command: { title, command: APPLY_FIX, arguments: [versioned] } };
}

function fixesFor(document: TextDocument, diagnostic: Diagnostic): Fix[] {
  const text = document.getText();
  const { path, successor, guess } = diagnostic;
  const replacing = (next: string): readonly TextEdit[] =>
    [...repairEdits(text, [{ ...diagnostic, successor: next }]).values()].flat();
  const ignoring = ignoreEdit(text, spanOf(document, diagnostic).start, path);
  const fixes: (Fix | false)[] = [
    successor !== undefined && {
      title: `Repair: ${oneLine(successor, 100)}`,
      edits: replacing(successor),
      isPreferred: isRepairable(diagnostic),
      isRepair: true,
    },
    guess !== undefined && { title: `Take the guess: ${oneLine(guess, 100)}`, edits: replacing(guess) },
    {
      title: `Keep ${oneLine(diagnostic.text, 60)} in this file`,
      edits: [keepEdit(text, diagnostic.text, path)],
    },
    !!ignoring && { title: 'Ignore this block', edits: [ignoring] },
  ];
  return fixes.filter((fix) => fix !== false).filter(({ edits }) => edits.length > 0);
}

/** Those of a document's diagnostics that share a line with a range. A terminal editor's cursor is seldom on the word. */
export function diagnosticsAt(
  document: TextDocument,
  broken: readonly Diagnostic[],
  { start, end }: CodeActionParams['range'],
): Diagnostic[] {
  const onLines = broken.filter((diagnostic) => {
    const own = rangeOf(document, spanOf(document, diagnostic));
    return own.start.line <= end.line && start.line <= own.end.line;
  });
  const touched = onLines.filter((diagnostic) => {
    const own = spanOf(document, diagnostic);
    return own.start <= document.offsetAt(end) && document.offsetAt(start) <= own.end;
  });
  // A statement lies under its whole block, and must not hide the references in that.
  return touched.every(isStatement) ? onLines : touched;
}

/** `onRepair` is told the text that each offered repair would give. */
export function codeActions(
  document: TextDocument,
  broken: readonly Diagnostic[],
  { range, context: { only } }: CodeActionParams,
  support: EditSupport,
  onRepair: (text: string) => void,
): CodeAction[] {
  const isWanted = (kind: string): boolean => !!only?.some((one) => `${kind}.`.startsWith(`${one}.`));
  const toAction = (fix: Fix, kind: string, about: readonly Diagnostic[]): CodeAction => {
    if (fix.isRepair) onRepair(replaceSpans(document.getText(), fix.edits));
    return {
      title: fix.title,
      kind,
      isPreferred: fix.isPreferred,
      diagnostics: about.map((diagnostic) => toLspDiagnostic(document, diagnostic)),
      ...delivery(document, fix, support),
    };
  };
  const chosen = !only || isWanted(CodeActionKind.QuickFix) ? diagnosticsAt(document, broken, range) : [];
  const actions = chosen
    .filter((one) => !isStatement(one))
    .flatMap((diagnostic) =>
      fixesFor(document, diagnostic).map((fix) => toAction(fix, CodeActionKind.QuickFix, [diagnostic])),
    );
  for (const reopened of chosen.filter(({ code }) => code === 'statement_changed')) {
    const command = stillTrueCommand(document, reopened);
    const diagnostics = [toLspDiagnostic(document, reopened)];
    actions.push({ title: command.title, kind: CodeActionKind.QuickFix, diagnostics, command });
  }
  if (chosen.length === 0 && !isWanted(REPAIR_ALL)) return actions;
  const repairs = repairEdits(document.getText(), broken.filter(isRepairable));
  const all = {
    title: `Repair ${plural(repairs.size, 'reference')} in this file`,
    edits: [...repairs.values()].flat(),
    isRepair: true,
  };
  if (isWanted(REPAIR_ALL) && repairs.size > 0) actions.push(toAction(all, REPAIR_ALL, [...repairs.keys()]));
  else if (repairs.size > 1 && chosen.some((diagnostic) => repairs.has(diagnostic)))
    actions.push(toAction(all, CodeActionKind.QuickFix, [...repairs.keys()]));
  return actions;
}
