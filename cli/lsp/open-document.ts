import type { TextDocument } from 'vscode-languageserver-textdocument';
import { asGuardError } from '../../shared/base/errors';
import type { GuardError } from '../../shared/base/errors';
import { statOf } from '../../shared/base/paths';
import type { CheckReport } from '../../shared/engine/check-files';
import type { WatchedProject } from './watched-project';

/** Edits that come this close together are one, as are those of several cursors or of a held key. */
const PAUSE_MS = 10;

/** What the check of one version of a document found. */
export interface Checked {
  readonly version: number;
  /** Null when there is a failure, and for a file that has never been saved. */
  readonly report: CheckReport | null;
  readonly failure: GuardError | null;
}

/** A document in the editor. One check of it runs at a time, and a result that an edit has overtaken is dropped. */
export class OpenDocument {
  private readonly firstVersion: number;
  private latest: Checked | null = null;
  private running: Promise<void> | null = null;
  private pause: NodeJS.Timeout | undefined;
  private isDue = true;
  private isPrepared = false;
  private isClosed = false;

  constructor(
    readonly document: TextDocument,
    readonly file: string,
    public watched: WatchedProject,
    private readonly onChecked: (checked: Checked) => void,
  ) {
    this.firstVersion = document.version;
  }

  edited(): void {
    this.isDue = true;
    clearTimeout(this.pause);
    this.pause = setTimeout(() => void this.current(), PAUSE_MS);
  }

  projectChanged(): void {
    this.isDue = true;
    this.isPrepared = false;
    void this.current();
  }

  close(): void {
    this.isClosed = true;
    clearTimeout(this.pause);
  }

  /** The result for the text as it is when this resolves. Null once the document is closed. */
  async current(): Promise<Checked | null> {
    while (!this.isClosed && (this.isDue || this.running))
      await (this.running ??= this.check().finally(() => (this.running = null)));
    return this.isClosed ? null : this.latest;
  }

  private async check(): Promise<void> {
    this.isDue = false;
    const { document, file } = this;
    const { project } = this.watched;
    const { version } = document;
    const text = document.getText();
    try {
      const isDraft = version !== this.firstVersion;
      const report = statOf(file) && (await project.check(file, text, { isDraft }));
      this.latest = { version, report, failure: null };
    } catch (error) {
      this.latest = { version, report: null, failure: asGuardError(error) };
    }
    if (this.isClosed || document.version !== version) return;
    this.onChecked(this.latest);
    if (this.isPrepared || !this.latest.report?.checked) return;
    this.isPrepared = true;
    // If this fails, so does the next check, which says why.
    project.prepareForTyping(file, text).catch(() => undefined);
  }
}
