import { sha256 } from '../../base/sha256';
import { DIFF_TREE } from './change-store';
import { asInput } from './diffs';
import type { Step } from './diffs';
import type { Repo } from './repo';

export interface PatchId {
  /** Equal for steps that make the same change, wherever its lines stand: an edit nearby must not hide a rebase. */
  readonly change: string;
  /** For a change so small that another may have the same lines: equal when the lines beside it are, too. */
  readonly place: string | null;
}

const SMALL_PATCH_LINES = 8;
/** The languages in which indentation means nothing. In any other, such as Python or YAML, it is part of the change. */
const FREELY_INDENTED =
  /\.(?:[cm]?[jt]sx?|jsonc?|java|kts?|cs|c|cc|cpp|h|hpp|go|rs|php|rb|swift|dart|lua|sql|s?css|html?|xml)$/i;

/**
 * The files that make up a piece of work. The vault's own files are left out, because the note that records
 * the work is often added to its commit later. A change to nothing but those files keeps them.
 */
export function workFiles<File extends { readonly path: string }>(
  { roles }: Repo,
  files: readonly File[],
): readonly File[] {
  const code = files.filter(({ path }) => !roles.isVaultFile(path));
  return code.length > 0 ? code : files;
}

/** The same for steps that change the same files, and empty for a step that changes none. */
export function pathsKey(repo: Repo, files: readonly { readonly path: string }[]): string {
  return workFiles(repo, files)
    .map(({ path }) => path)
    .join('\0');
}

/** The path in a line such as `diff --git a/src/a.ts b/src/a.ts`, whose two paths are the same. */
function pathInHeader(patch: string): string {
  const both = patch.slice('diff --git '.length, patch.indexOf('\n'));
  const path = both.slice(0, (both.length - 1) / 2).replace(/^"?a\/|"$/g, '');
  return Buffer.from(path, 'latin1').toString();
}

function idOf(repo: Repo, patch: string): PatchId {
  const everyFile = patch
    .split(/(?<![^\n])(?=diff --git )/)
    .map((text) => ({ path: pathInHeader(text), text }));
  const files = workFiles(repo, everyFile).map(({ path, text }) => ({
    path,
    // Line numbers and blob ids change with every edit elsewhere in the file. A binary file has only its ids.
    text: text.replace(/^(?:@@ .*|index .*(?=\n(?!Binary)))\n|\r/gm, ''),
  }));
  const withContext = files.map(({ text }) => text).join('');
  const changedLines = files.map(({ path, text }) => {
    const lines = text.replace(/^(?:[ \\][^\n]*)?\n/gm, '');
    return FREELY_INDENTED.test(path) ? lines.replace(/[ \t]/g, '') : lines;
  });
  const isSmall = (withContext.match(/^[+-](?!\+\+ |-- )/gm)?.length ?? 0) <= SMALL_PATCH_LINES;
  return { change: sha256(changedLines.join('')), place: isSmall ? sha256(withContext) : null };
}

/** In the order of the steps. It takes one process, and keeps one patch at a time in memory. */
export async function readPatchIds(repo: Repo, steps: readonly Step[]): Promise<PatchId[]> {
  if (steps.length === 0) return [];
  const ids: PatchId[] = [];
  let patch: string[] | null = null;
  let unfinishedLine = '';
  const finishPatch = (): void => {
    if (patch) ids.push(idOf(repo, patch.join('')));
    patch = [];
  };
  const onChunk = (chunk: Buffer): boolean => {
    const text = chunk.toString('latin1');
    const end = text.lastIndexOf('\n') + 1;
    if (end > 0) {
      // Each patch follows a line that holds only the SHA of its commit.
      const pieces = (unfinishedLine + text.slice(0, end)).split(/(?<![^\n])[0-9a-f]{40,64}\n/);
      for (const [index, piece] of pieces.entries()) {
        if (index > 0) finishPatch();
        patch?.push(piece);
      }
      unfinishedLine = '';
    }
    unfinishedLine += text.slice(end);
    return false;
  };
  const args = [...DIFF_TREE, '-p', '-U1', '--no-renames', '--full-index'];
  await repo.git.run(args, { input: asInput(steps), onChunk });
  finishPatch();
  return ids;
}
