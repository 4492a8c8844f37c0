import type { Diagnostic } from '../../references/diagnostic';
import { inScope } from '../../vault/listing';
import { checkFiles } from '../check-files';
import type { CheckInput, CheckReport } from '../check-files';
import { checkedRepo } from '../discover';
import { placeNotes } from '../placement';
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
  const placements = await placeNotes(workspace.repos, files.map(({ note }) => note));
  const own = checkedRepo(workspace);
  const texts: CheckedText[] = [];
  for (const [index, { note, path, broken }] of files.entries()) {
    const isOwn = note.fields.repo === null && (!inScope(workspace.auditScope)(note.path) || own?.roles.vaultFolder !== null);
    const { repo = null, obstacle = null } = own && isOwn ? { repo: own } : (placements[index] ?? {});
    const references = broken.filter(({ kind }) => (kind as string) !== 'statement');
    texts.push({ ...(await watcher.read({ note, repo, obstacle })), path, references });
    await workspace.pace('Reading blocks', index, files.length);
  }
  return { texts, unchecked: report.unchecked };
}
