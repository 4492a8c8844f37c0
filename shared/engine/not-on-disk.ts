import { readEntryStats } from '../base/disk';
import { eachPaced } from '../base/pace';
import { pathWithin, statOf } from '../base/paths';
import { unreadableNote } from '../document/notes/note';
import type { Note } from '../document/notes/note';
import { GitFailure, orFailure } from '../repo/git/git';
import type { Repo } from '../repo/git/repo';
import { readTexts, WORK_TREE } from '../repo/git/revision';
import type { Candidate } from './discover';
import type { Workspace } from './workspace';

/** Reads from git the files that nobody deleted, and that a sparse checkout or a partial clone keeps off the disk. */
export async function readNotOnDisk(
  { notes, readRevision, pace }: Workspace,
  repo: Repo | null,
  candidates: readonly Candidate[],
): Promise<Map<Candidate, Note>> {
  if (!repo) return new Map();
  const absent: Candidate[] = [];
  await eachPaced(candidates, 'Finding files', pace, (one) => {
    if (pathWithin(repo.root, one.file) !== null && !statOf(one.file)) absent.push(one);
  });
  const unreadable = (candidate: Candidate, cause: string): [Candidate, Note] => [
    candidate,
    unreadableNote(candidate.notePath, '', `the file is not on disk, and ${cause}`, null),
  ];
  const read = async (): Promise<[Candidate, Note][]> => {
    const { files } = await readRevision(repo, WORK_TREE);
    // A symlink that leads nowhere is on disk itself, and its content in git is only its target.
    const kept = absent.filter(({ path, file }) => files.has(path) && !readEntryStats(file));
    const texts = await readTexts(
      repo,
      kept.flatMap(({ path }) => files.get(path) ?? []),
    );
    return kept.map((candidate) => {
      const text = texts.get(files.get(candidate.path) ?? '');
      return text === undefined
        ? unreadable(candidate, 'this clone lacks its content')
        : [candidate, notes.parse(candidate.notePath, text)];
    });
  };
  const found = await orFailure(read());
  return new Map(found instanceof GitFailure ? absent.map((one) => unreadable(one, found.message)) : found);
}
