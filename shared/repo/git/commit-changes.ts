import { unique } from '../../base/collections';
import { changesIn, stepOf } from './diffs';
import type { FileChange } from './diffs';
import type { Commit } from './history';
import type { Repo } from './repo';

/** The files that a commit changed against its first parent, without renames. */
export type ChangesOf = (commit: Commit) => readonly FileChange[];

const changesByRepo = new WeakMap<Repo, Map<string, FileChange[]>>();

/** Asks git, in one process, about those of the commits that it was not asked about before. */
export async function readCommitChanges(repo: Repo, commits: Iterable<Commit>): Promise<ChangesOf> {
  const known = changesByRepo.get(repo) ?? new Map<string, FileChange[]>();
  changesByRepo.set(repo, known);
  const asked = unique(commits).filter(({ sha }) => !known.has(sha));
  const changes = await changesIn(repo.git, asked.map(stepOf));
  asked.forEach(({ sha }, index) => known.set(sha, changes[index] ?? []));
  return ({ sha }) => known.get(sha) ?? [];
}
