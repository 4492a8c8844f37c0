import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { oneLine, plural, someOf } from '../../base/text';
import { normalised } from '../../code/version';
import { GitFailure, orFailure } from '../../git/git';
import type { Repo } from '../../git/repo';
import { maybeUncommitted } from '../../git/uncommitted';
import { acceptanceBoxes } from '../../notes/boxes';
import type { Note } from '../../notes/note';
import { blobIdOf } from '../../git/revision';

/** The warning names a few files, so no more than this many are read to find them. */
const MAX_FILES_READ = 200;

export function boxWarnings(note: Note): string[] {
  // Criteria that are written as a plain list have no boxes to tick.
  if (!/\[[ /]?\]/.test(note.text)) return [];
  const { ticked, total } = acceptanceBoxes(note);
  const open = total - ticked;
  if (open === 0) return [];
  return [
    `${open} of ${plural(total, 'acceptance box', 'acceptance boxes')} ${open === 1 ? 'is' : 'are'} not ticked`,
  ];
}

/** Some of the code files that differ from HEAD, new ones included. A file that was only touched does not. */
async function findUncommittedCode(repo: Repo): Promise<string[]> {
  const [tree, written, files] = await Promise.all([
    repo.headTree(),
    maybeUncommitted(repo),
    repo.workingFiles(),
  ]);
  const differs = async (path: string): Promise<boolean> => {
    const bytes = await readFile(join(repo.root, path)).catch(() => null);
    // A folder among the files is a submodule or another repo.
    if (!bytes) return tree.has(path);
    return ![bytes, normalised(bytes)].some((form) => blobIdOf(form) === tree.get(path));
  };
  const suspects = new Set([...written, ...files.filter((path) => !tree.has(path))]);
  const changed: string[] = [];
  for (const path of [...suspects].filter(repo.counts).slice(0, MAX_FILES_READ))
    if (await differs(path)) changed.push(path);
  return changed;
}

/** Whoever gives HEAD while code is uncommitted has often forgotten to commit the work. */
export async function uncommittedWarnings(repo: Repo | null, sha: string | null): Promise<string[]> {
  if (!repo || sha === null) return [];
  const isHead = async (): Promise<boolean> => (await repo.refs()).head === sha;
  const files = await orFailure(isHead().then((is) => (is ? findUncommittedCode(repo) : [])));
  if (files instanceof GitFailure || files.length === 0) return [];
  return [
    `the commit is HEAD, and there are uncommitted changes to ${oneLine(someOf(files))}; if they are the work, commit them first`,
  ];
}
