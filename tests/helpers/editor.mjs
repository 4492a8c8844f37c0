import { spawn } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { createMessageConnection } from 'vscode-languageserver/node';
import { TextDocument } from 'vscode-languageserver-textdocument';

const BIN = join(import.meta.dirname, '../../dist/cli/obsx.js');
const CAPABILITIES = { workspace: { applyEdit: true, workspaceEdit: { documentChanges: true } } };

export const uriOf = (file) => pathToFileURL(file).href;

/** Speaks the protocol with the built `obsx lsp`, as an editor does. Documents are named by their absolute paths. */
export class Editor {
  /** The text of each `window/showMessage`. */
  messages = [];
  #documents = new Map();
  #published = new Map();
  #waiting = new Set();

  static async start({ cwd, env, flags = [], nodeFlags = [], capabilities = CAPABILITIES, options }) {
    const editor = new Editor();
    editor.process = spawn(process.execPath, [...nodeFlags, BIN, 'lsp', '--stdio', ...flags], {
      cwd,
      env: { ...process.env, ...env },
      stdio: ['pipe', 'pipe', 'inherit'],
    });
    editor.exited = new Promise((resolve) => editor.process.on('exit', resolve));
    editor.#listen();
    const params = { processId: process.pid, rootUri: null, capabilities, initializationOptions: options };
    editor.server = await editor.request('initialize', params);
    await editor.notify('initialized', {});
    return editor;
  }

  #listen() {
    this.connection = createMessageConnection(this.process.stdout, this.process.stdin);
    this.connection.onNotification('window/showMessage', ({ message }) => this.messages.push(message));
    this.connection.onNotification('textDocument/publishDiagnostics', (params) => {
      this.#published.set(fileURLToPath(params.uri), params);
      for (const look of this.#waiting) look();
    });
    this.connection.onRequest('workspace/applyEdit', async ({ edit }) => {
      await this.applyEdit(edit);
      return { applied: true };
    });
    this.connection.listen();
  }

  request = (method, params) => this.connection.sendRequest(method, params);
  notify = (method, params) => this.connection.sendNotification(method, params);
  text = (file) => this.#documents.get(file).getText();

  /** Resolves to the server's exit code. */
  async stop() {
    if (this.process.exitCode !== null) return this.process.exitCode;
    await this.connection.sendRequest('shutdown');
    await this.connection.sendNotification('exit');
    return this.exited;
  }

  open(file, { text = readFileSync(file, 'utf8'), version = 1 } = {}) {
    const textDocument = { uri: uriOf(file), languageId: 'markdown', version, text };
    this.#documents.set(file, TextDocument.create(textDocument.uri, 'markdown', version, text));
    return this.notify('textDocument/didOpen', { textDocument });
  }

  save(file) {
    writeFileSync(file, this.text(file));
    return this.notify('textDocument/didSave', { textDocument: { uri: uriOf(file) } });
  }

  close(file) {
    this.#documents.delete(file);
    return this.notify('textDocument/didClose', { textDocument: { uri: uriOf(file) } });
  }

  /** Puts `text` in the place of the characters from `start` to `end`. By default it is added at the end. */
  type(file, text, start = this.text(file).length, end = start) {
    const document = this.#documents.get(file);
    const contentChanges = [
      { range: { start: document.positionAt(start), end: document.positionAt(end) }, text },
    ];
    TextDocument.update(document, contentChanges, document.version + 1);
    const textDocument = { uri: document.uri, version: document.version };
    return this.notify('textDocument/didChange', { textDocument, contentChanges });
  }

  /** Waits for diagnostics of the text as it is now that pass a test. Each also has the `text` that it underlines. */
  diagnostics(file, test = () => true) {
    return new Promise((resolve) => {
      const look = () => {
        const [document, published] = [this.#documents.get(file), this.#published.get(file)];
        if (!published || published.version !== document?.version) return;
        const found = published.diagnostics.map((one) => ({ ...one, text: document.getText(one.range) }));
        if (!test(found)) return;
        this.#waiting.delete(look);
        resolve(found);
      };
      this.#waiting.add(look);
      look();
    });
  }

  #rangeOf(file, words) {
    const position = this.#documents.get(file).positionAt(this.text(file).indexOf(words));
    return { start: position, end: position };
  }

  actionsAt(file, words, only) {
    const [textDocument, range] = [{ uri: uriOf(file) }, this.#rangeOf(file, words)];
    return this.request('textDocument/codeAction', {
      textDocument,
      range,
      context: { diagnostics: [], only },
    });
  }

  async hoverAt(file, words) {
    const params = { textDocument: { uri: uriOf(file) }, position: this.#rangeOf(file, words).start };
    return (await this.request('textDocument/hover', params))?.contents.value ?? null;
  }

  async run({ edit, command }) {
    if (edit) await this.applyEdit(edit);
    if (command) await this.request('workspace/executeCommand', command);
  }

  /** Like an editor, it opens a file to edit it, and refuses an edit of another version. */
  async applyEdit({ changes = {}, documentChanges = [] }) {
    const unversioned = Object.entries(changes).map(([uri, edits]) => ({ textDocument: { uri }, edits }));
    for (const { textDocument, edits } of [...unversioned, ...documentChanges]) {
      const file = fileURLToPath(textDocument.uri);
      if (!this.#documents.has(file))
        await this.open(file, { text: readFileSync(file, 'utf8').replace(/^\uFEFF/, '') });
      const document = this.#documents.get(file);
      if ((textDocument.version ?? document.version) !== document.version)
        throw new Error('the edit is outdated');
      await this.type(file, TextDocument.applyEdits(document, edits), 0, document.getText().length);
    }
  }
}
