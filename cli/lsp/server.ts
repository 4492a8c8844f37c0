import {
  CodeActionKind,
  createConnection,
  PositionEncodingKind,
  TextDocumentSyncKind,
} from 'vscode-languageserver/node';
import type { InitializeParams, ServerCapabilities } from 'vscode-languageserver/node';
import { version } from '../../package.json';
import { GuardError } from '../../shared/base/errors';
import type { Globals } from '../args/globals';
import type { Io } from '../io';
import { Documents } from './documents';
import { APPLY_FIX, codeActions, REPAIR_ALL, workspaceEdit } from './fixes';
import type { EditSupport, VersionedEdits } from './fixes';
import { hoverAt } from './hover';
import { Problems } from './problems';
import { editsForRename } from './rename';
import { recordStillTrue, STILL_TRUE } from './still-true';
import type { OfferedBlock } from './still-true';

/** The `initializationOptions` that an editor may give. */
interface Options {
  readonly gitPath?: unknown;
  readonly fixesAsCommands?: unknown;
}

const ANY_FILE = { filters: [{ scheme: 'file', pattern: { glob: '**' } }] };

const CAPABILITIES: ServerCapabilities = {
  positionEncoding: PositionEncodingKind.UTF16,
  textDocumentSync: { openClose: true, change: TextDocumentSyncKind.Incremental, save: true },
  codeActionProvider: { codeActionKinds: [CodeActionKind.QuickFix, REPAIR_ALL] },
  executeCommandProvider: { commands: [APPLY_FIX, STILL_TRUE] },
  hoverProvider: true,
  workspace: {
    workspaceFolders: { supported: true },
    fileOperations: { willRename: ANY_FILE, didRename: ANY_FILE },
  },
};

function editSupportOf({ capabilities: { workspace } }: InitializeParams, options: Options): EditSupport {
  return {
    takesVersions: !!workspace?.workspaceEdit?.documentChanges,
    takesRequests: !!workspace?.applyEdit,
    overlooksVersions: !!options.fixesAsCommands,
  };
}

/** Serves until the editor ends it. It has no rule of its own: all that it shows comes from the project's checks. */
export function serve(globals: Globals, io: Io): void {
  const connection = createConnection(process.stdin, process.stdout);
  const problems = new Problems(connection);
  const documents = new Documents(connection, problems, globals, io.env);
  let support: EditSupport = { takesVersions: false, takesRequests: false, overlooksVersions: false };

  connection.onInitialize((params) => {
    const options = (params.initializationOptions ?? {}) as Options;
    support = editSupportOf(params, options);
    if (typeof options.gitPath === 'string') documents.projects.gitPath = options.gitPath;
    return { serverInfo: { name: 'obsx', version }, capabilities: CAPABILITIES };
  });

  connection.onCodeAction(async (params) => {
    const open = documents.get(params.textDocument.uri);
    const report = (await open?.current())?.report;
    if (!open || !report) return [];
    const { document, file } = open;
    const onRepair = (text: string): void => documents.repairs.offer(file, document.getText(), text);
    return codeActions(document, report.broken, params, support, onRepair);
  });

  connection.onHover(({ textDocument, position }) => {
    const open = documents.get(textDocument.uri);
    return open ? hoverAt(open, position) : null;
  });

  connection.onExecuteCommand(async ({ command, arguments: [argument] = [] }) => {
    const { uri = '', version: offeredFor } = (argument ?? {}) as Partial<VersionedEdits>;
    const open = documents.get(uri);
    try {
      if (!open || open.document.version !== offeredFor)
        throw new GuardError(
          'WriteConflict',
          'the text has changed since it was offered',
          'Ask for it again.',
        );
      if (command === STILL_TRUE) await recordStillTrue(open, argument as OfferedBlock);
      else
        await connection.workspace.applyEdit({
          label: 'Freshness Guard',
          edit: workspaceEdit([argument as VersionedEdits], support),
        });
    } catch (error) {
      problems.warn('The fix was not made', error);
    }
    return null;
  });

  connection.workspace.onWillRenameFiles(async (params) => {
    try {
      const files = await editsForRename(params, documents);
      return files.length === 0 ? null : workspaceEdit(files, support);
    } catch (error) {
      problems.warn('No Markdown was repaired for this rename', error);
      return null;
    }
  });

  connection.workspace.onDidRenameFiles(({ files }) => {
    for (const uri of files.flatMap(({ oldUri, newUri }) => [oldUri, newUri])) documents.noteChanged(uri);
  });

  connection.onDidChangeWatchedFiles(({ changes }) => {
    for (const { uri } of changes) documents.noteChanged(uri);
  });

  connection.listen();
}
