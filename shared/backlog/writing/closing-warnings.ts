import { unique } from '../../base/collections';
import { oneLine, plural, someOf } from '../../base/text';
import { GitFailure, orFailure } from '../../repo/git/git';
import type { Repo } from '../../repo/git/repo';
import { readRevision, WORK_TREE } from '../../repo/git/revision';
import { acceptanceBoxes } from '../../document/notes/boxes';
import type { Note } from '../../document/notes/note';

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

/** The code files that differ from a commit, new ones included, if that commit is HEAD. */
async function findUncommittedCode(repo: Repo, sha: string): Promise<string[]> {
  if ((await repo.refs()).head !== sha) return [];
  const { committed, files } = await readRevision(repo, WORK_TREE);
  return unique([...files.keys(), ...committed.keys()]).filter(
    (path) => files.get(path) !== committed.get(path) && repo.counts(path),
  );
}

/** Whoever gives HEAD while code is uncommitted has often forgotten to commit the work. */
export async function uncommittedWarnings(repo: Repo | null, sha: string | null): Promise<string[]> {
  const files = repo && sha !== null ? await orFailure(findUncommittedCode(repo, sha)) : [];
  if (files instanceof GitFailure || files.length === 0) return [];
  return [
    `the commit is HEAD, and there are uncommitted changes to ${oneLine(someOf(files))}; if they are the work, commit them first`,
  ];
}
