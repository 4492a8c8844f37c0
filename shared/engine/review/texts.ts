import type { Diagnostic } from '../../references/diagnostic';
import { checkFiles } from '../check-files';
import type { CheckInput, CheckReport } from '../check-files';
import type { Workspace } from '../workspace';
import type { TextBlock } from '../../review/blocks';
import type { ReviewedText, Watcher } from './states';

/** A text that `check` covers, with the state of each block and the references in it that are broken. */
export interface CheckedText extends ReviewedText {
  /** As reports give it. */
  readonly path: string;
  readonly references: readonly Diagnostic[];
}

export function referencesIn({ references }: CheckedText, { line, endLine }: TextBlock): Diagnostic[] {
  return references.filter((one) => one.line >= line && one.line <= endLine);
}

export async function readTexts(
  workspace: Workspace,
  watcher: Watcher,
  input: CheckInput,
): Promise<{ texts: CheckedText[]; unchecked: CheckReport['unchecked'] }> {
  const { files, report } = await checkFiles(workspace, input);
  const texts: CheckedText[] = [];
  for (const [index, { note, path, repo, broken }] of files.entries()) {
    const references = broken.filter(({ kind }) => kind !== 'statement');
    texts.push({ ...(await watcher.read({ note, repo })), path, references });
    await workspace.pace('Reading blocks', index, files.length);
  }
  return { texts, unchecked: report.unchecked };
}
