import { commands, workspace } from 'vscode';
import type { ExtensionContext } from 'vscode';
import { LanguageClient, TransportKind } from 'vscode-languageclient/node';

/** By name and not by language, because VS Code gives prompts, skills and rule files languages of their own. */
const DOCUMENTS = ['**/*.{md,mdc,mdx,markdown,MD}', '**/.{cursor,windsurf,cline,roo}rules'];

let client: LanguageClient | undefined;

/** The git that VS Code itself is told to use. A workspace's own settings cannot set this. */
function gitPath(): string | undefined {
  return [workspace.getConfiguration('git').get<string | string[] | null>('path') ?? []].flat()[0];
}

/** VS Code calls this only in a trusted workspace, as the manifest asks. */
export async function activate(context: ExtensionContext): Promise<void> {
  client = new LanguageClient(
    'obsx',
    'Freshness Guard',
    { module: context.asAbsolutePath('server/obsx.js'), args: ['lsp'], transport: TransportKind.stdio },
    {
      documentSelector: DOCUMENTS.map((pattern) => ({ scheme: 'file', pattern })),
      // The client library drops the version from a code action's edit, so only the server can refuse an outdated one.
      initializationOptions: () => ({ fixesAsCommands: true, gitPath: gitPath() }),
    },
  );
  context.subscriptions.push(commands.registerCommand('obsx.restart', () => client?.restart()));
  await client.start();
}

export function deactivate(): Promise<void> | undefined {
  return client?.stop();
}
