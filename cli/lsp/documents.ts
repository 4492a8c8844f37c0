import { fileURLToPath } from 'node:url';
import { TextDocuments } from 'vscode-languageserver/node';
import type { Connection } from 'vscode-languageserver/node';
import { TextDocument } from 'vscode-languageserver-textdocument';
import { asGuardError } from '../../shared/base/errors';
import { realPath } from '../../shared/base/paths';
import { isDocumentPath } from '../../shared/document/genre/paths';
import { tidyPath } from '../../shared/base/globs';
import type { Globals } from '../args/globals';
import type { Io } from '../io';
import { toLspDiagnostic } from './diagnostics';
import { OpenDocument } from './open-document';
import type { Checked } from './open-document';
import type { Problems } from './problems';
import { Projects } from './projects';
import { Repairs } from './repairs';
import type { WatchedProject } from './watched-project';

/** Null for what is no file on this machine, such as an untitled text or one side of a diff. */
export function fileOf(uri: string): string | null {
  try {
    return fileURLToPath(uri);
  } catch {
    return null;
  }
}

/** Follows the editor's Markdown documents, and pushes their diagnostics whenever they or their projects change. */
export class Documents {
  readonly projects: Projects;
  readonly repairs = new Repairs();
  private readonly byUri = new Map<string, OpenDocument>();

  constructor(
    private readonly connection: Connection,
    private readonly problems: Problems,
    globals: Globals,
    env: Io['env'],
  ) {
    this.projects = new Projects(globals, env, (watched) => {
      for (const open of this.all) if (open.watched === watched) open.projectChanged();
    });
    const texts = new TextDocuments(TextDocument);
    texts.onDidChangeContent(({ document }) => {
      const open = this.get(document.uri);
      if (open?.document !== document) return this.open(document);
      this.repairs.noteText(open.file, document.getText());
      open.edited();
    });
    texts.onDidSave(({ document }) => this.saved(document.uri));
    texts.onDidClose(({ document }) => this.close(document.uri));
    texts.listen(connection);
  }

  get all(): OpenDocument[] {
    return [...this.byUri.values()];
  }

  get(uri: string): OpenDocument | undefined {
    return this.byUri.get(uri);
  }

  /** For a file that the editor has written, made, renamed or removed. */
  noteChanged(uri: string): void {
    const file = fileOf(uri);
    if (file !== null) for (const watched of this.projects.awake) watched.noteChanged(realPath(file));
  }

  /** Lets the projects that have no open document sleep. */
  release(): void {
    this.projects.keepAwake(new Set(this.all.map(({ watched }) => watched)));
  }

  /** Null, after a message, where the flags name a vault that is not there. */
  projectOf(file: string): WatchedProject | null {
    try {
      const watched = this.projects.of(file);
      void watched.wake();
      return watched;
    } catch (error) {
      this.problems.noteFailure(this, asGuardError(error));
      return null;
    }
  }

  private open(document: TextDocument): void {
    this.get(document.uri)?.close();
    const typed = fileOf(document.uri);
    if (typed === null || !isDocumentPath(tidyPath(typed))) return;
    const file = realPath(typed);
    const watched = this.projectOf(file);
    if (!watched) return;
    const open: OpenDocument = new OpenDocument(document, file, watched, (checked) =>
      this.publish(open, checked),
    );
    this.byUri.set(document.uri, open);
    // The file may be new, and the watcher may not have been heard yet.
    watched.flush();
    void open.current();
  }

  private saved(uri: string): void {
    const open = this.get(uri);
    // A folder can become a repo while its files are open.
    if (open?.watched.project.checkouts.length === 0) {
      open.watched = this.projectOf(open.file) ?? open.watched;
      this.release();
    }
    this.noteChanged(uri);
    if (open)
      this.repairs
        .carryVerdicts(open)
        .catch((error) => this.problems.warn('A repaired block lost its verdict', error));
  }

  private close(uri: string): void {
    const open = this.get(uri);
    if (!open) return;
    open.close();
    this.byUri.delete(uri);
    this.repairs.forget(open.file);
    void this.connection.sendDiagnostics({ uri, diagnostics: [] });
    this.release();
  }

  private publish({ document, watched }: OpenDocument, checked: Checked): void {
    this.problems.noteCheck(watched, checked);
    void this.connection.sendDiagnostics({
      uri: document.uri,
      version: checked.version,
      diagnostics: checked.report?.broken.map((one) => toLspDiagnostic(document, one)) ?? [],
    });
  }
}
