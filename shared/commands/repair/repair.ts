import type { Workspace } from '../../audit/workspace';
import { GuardError } from '../../base/errors';
import { oneLine } from '../../base/text';
import { replaceSpans } from '../../markdown/span';
import { extractReferences } from '../../references/extract/extract';
import { keepEdit, repairEdits } from '../../references/repair';
import type { Change } from '../../vault/vault';
import { checkFiles } from '../check/check';
import type { BrokenLine, CheckedFile, CheckReport } from '../check/check';
import { changeOf } from '../common/note-change';

export interface Repaired {
  readonly repaired: readonly BrokenLine[];
  /** What is still broken afterwards. */
  readonly left: readonly BrokenLine[];
  /** What `--keep` settled. */
  readonly kept: readonly BrokenLine[];
  readonly unchecked: CheckReport['unchecked'];
}

function checkKeep(keep: readonly string[], paths: readonly string[], files: readonly CheckedFile[]): void {
  if (paths.length === 0)
    throw new GuardError(
      'UsageError',
      '--keep needs the note or the file that has the mention',
      'To keep it in the whole project, add it to "keep" in .obsx/config.json.',
    );
  for (const text of keep) {
    if (text.trim() === '' || /-->|[\r\n]/.test(text))
      throw new GuardError(
        'UsageError',
        '--keep must be one line of text, without "-->"',
        'Give the mention as check shows it.',
      );
    if (!files.some(({ note }) => note.text.includes(text)))
      throw new GuardError(
        'UsageError',
        `"${oneLine(text, 120)}" is not in ${oneLine(paths.join(', '))}`,
        'Give the mention as check shows it.',
      );
  }
}

function withKeepComments({ note }: CheckedFile, keep: readonly string[]): string {
  const { kept } = extractReferences(note.text, note.bodyStart);
  const added = [...new Set(keep)].filter(
    (mention) => note.text.includes(mention) && !kept.includes(mention),
  );
  return added.reduce((text, mention) => replaceSpans(text, [keepEdit(text, mention)]), note.text);
}

/** Repairs what moved or, with `keep`, only adds the comments. It renews nothing, as nobody has read the notes. */
export async function planRepair(
  workspace: Workspace,
  { paths = [], keep = [] }: { readonly paths?: readonly string[]; readonly keep?: readonly string[] },
): Promise<{ data: Repaired; plan: Change[] }> {
  const { report, files } = await checkFiles(workspace, { paths });
  if (keep.length > 0) checkKeep(keep, paths, files);
  const repaired = new Set<unknown>();
  const plan = files.flatMap((file) => {
    const { note, broken } = file;
    if (keep.length > 0) return changeOf(note, withKeepComments(file, keep));
    // Until a merge is resolved, it is not known which of its lines will stay.
    const edits = repairEdits(note.text, note.damage?.code === 'merge_markers' ? [] : broken);
    for (const reference of edits.keys()) repaired.add(reference);
    return changeOf(note, replaceSpans(note.text, [...edits.values()].flat()));
  });
  const isKept = ({ text }: BrokenLine): boolean => keep.includes(text);
  const data = {
    repaired: report.broken.filter((one) => repaired.has(one)),
    left: report.broken.filter((one) => !repaired.has(one) && !isKept(one)),
    kept: report.broken.filter(isKept),
    unchecked: report.unchecked,
  };
  return { data, plan };
}
