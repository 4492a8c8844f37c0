import type { Command } from 'vscode-languageserver/node';
import type { TextDocument } from 'vscode-languageserver-textdocument';
import { contentKey } from '../../shared/base/cache';
import { GuardError } from '../../shared/base/errors';
import { planStillTrue } from '../../shared/engine/review/still-true';
import type { Diagnostic } from '../../shared/references/diagnostic';
import { applyPlan } from '../../shared/vault/plan';
import type { OpenDocument } from './open-document';

export const STILL_TRUE = 'obsx.stillTrue';

/** A reopened block as the user saw it. */
export interface OfferedBlock {
  readonly uri: string;
  readonly version: number;
  readonly line: number;
  /** Stands for its verdict, and for how its evidence had changed. */
  readonly seen: string;
}

const keyOf = ({ fingerprint, diff = '' }: Diagnostic): string => contentKey(fingerprint, diff);

export function stillTrueCommand({ uri, version }: TextDocument, reopened: Diagnostic): Command {
  const offered: OfferedBlock = { uri, version, line: reopened.line, seen: keyOf(reopened) };
  return { title: 'Still true', command: STILL_TRUE, arguments: [offered] };
}

/** Records that the user has read a reopened block again. Throws where nothing was recorded. */
export async function recordStillTrue(open: OpenDocument, { line, seen }: OfferedBlock): Promise<void> {
  const { document, file, watched } = open;
  const { project } = watched;
  const text = document.getText();
  watched.flush();
  const { broken } = await project.check(file, text);
  const block = (await project.blocks(file, text)).find((one) => one.line === line);
  if (!block || !broken.some((one) => keyOf(one) === seen))
    throw new GuardError(
      'WriteConflict',
      'its evidence has changed since it was offered',
      'Look at it again.',
    );
  // A verdict is recorded on the words that are on disk.
  if (!(await project.blocks(file)).some(({ id }) => id === block.id))
    throw new GuardError(
      'WriteConflict',
      'this block has edits that are not saved',
      'Save it, and ask again.',
    );
  const { data } = await project.use(async (workspace) => {
    const plan = (): ReturnType<typeof planStillTrue> => planStillTrue(workspace, block, new Date());
    return applyPlan(workspace.vault, await plan(), plan);
  });
  const [refusal] = data.rejected;
  if (refusal)
    throw new GuardError('WriteFailed', refusal.reason, 'Run obsx review --interactive --allow-write.');
}
