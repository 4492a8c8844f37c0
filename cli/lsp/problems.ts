import { MessageType, ShowMessageNotification } from 'vscode-languageserver/node';
import type { Connection } from 'vscode-languageserver/node';
import { getOrAdd } from '../../shared/base/collections';
import { asGuardError } from '../../shared/base/errors';
import type { GuardError } from '../../shared/base/errors';
import { oneLine } from '../../shared/base/text';
import type { Checked } from './open-document';

/** Says once what keeps a text from being checked, however many keystrokes and documents run into it. */
export class Problems {
  private readonly obstacles = new Set<string>();
  /** By project. A failure is told again once it has been mended in between. */
  private readonly failures = new WeakMap<object, Set<string>>();

  constructor(private readonly connection: Connection) {}

  noteCheck(project: object, { report, failure }: Checked): void {
    if (failure) return this.noteFailure(project, failure);
    if (report) this.failures.delete(project);
    for (const { reason, hint = '' } of report?.unchecked ?? []) {
      if (this.obstacles.has(reason)) continue;
      this.obstacles.add(reason);
      this.show(MessageType.Warning, `Not everything could be checked: ${reason}. ${hint}`);
    }
  }

  noteFailure(project: object, { type, message, hint }: GuardError): void {
    const told = getOrAdd(this.failures, project, () => new Set<string>());
    if (!told.has(type)) this.show(MessageType.Error, `Nothing could be checked: ${message}. ${hint}`);
    told.add(type);
  }

  /** For what went wrong in something that the user asked for. */
  warn(outcome: string, error: unknown): void {
    const { message, hint } = asGuardError(error);
    this.show(MessageType.Warning, `${outcome}: ${message}. ${hint}`);
  }

  private show(type: MessageType, text: string): void {
    // VS Code makes a link of `[words](target)` in a message, and the words may come from the repo.
    const message = `Freshness Guard: ${oneLine(text, 800).replaceAll('](', '] (')}`;
    void this.connection.sendNotification(ShowMessageNotification.type, { type, message });
  }
}
