import { join } from 'node:path';
import { pathWithin, realPath, statOf } from '../../base/paths';
import { GitFailure } from '../../repo/git/git';
import type { Repo } from '../../repo/git/repo';
import { firstMarkerLine } from '../../document/notes/conflicts';
import type { Note } from '../../document/notes/note';
import type { Workspace } from '../workspace';

/** git keeps one of these while it waits for a person to resolve a conflict. */
const SIGNS_OF_A_MERGE = ['MERGE_HEAD', 'REBASE_HEAD', 'CHERRY_PICK_HEAD', 'REVERT_HEAD'];

/** When git cannot answer during a merge, any marker may be real. */
async function readUnmergedTest({ git, checkout }: Repo): Promise<(path: string) => boolean> {
  try {
    const entries = (await git.text(['ls-files', '--unmerged', '-z'])).split('\0');
    const paths = new Set(entries.map((entry) => entry.slice(entry.indexOf('\t') + 1).normalize('NFC')));
    return (path) => paths.has(path.normalize('NFC'));
  } catch (error) {
    if (!(error instanceof GitFailure)) throw error;
    return () => SIGNS_OF_A_MERGE.some((name) => statOf(join(checkout.gitDir, name)));
  }
}

/**
 * Finds the notes whose merge markers lie inside a code fence and are real all the same, because git has the file
 * as unmerged. It gives the line of the first marker by the note's path, and starts git only if a note has such markers.
 */
export async function readUnmergedNotes(
  { repos, vault }: Workspace,
  notes: readonly Note[],
): Promise<Map<string, number>> {
  const repo = repos.holder;
  const unmerged = new Map<string, number>();
  if (!repo) return unmerged;
  let isUnmerged: ((path: string) => boolean) | undefined;
  for (const { path, text, damage } of notes) {
    const line = damage ? null : firstMarkerLine(text);
    const inRepo = line === null ? null : pathWithin(repo.root, realPath(join(vault.root, path)));
    if (line === null || inRepo === null) continue;
    isUnmerged ??= await readUnmergedTest(repo);
    if (isUnmerged(inRepo)) unmerged.set(path, line);
  }
  return unmerged;
}
