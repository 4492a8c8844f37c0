import { changesIn, stepOf } from './diffs';
import type { FileChange } from './diffs';
import { GitFailure, orFailure } from './git';
import type { Commit } from './history';
import type { Repo } from './repo';

const MARKDOWN = ['--', ':(icase)*.md'];

const changesByRepo = new WeakMap<Repo, Map<string, FileChange[]>>();

function inComposedForm(change: FileChange): FileChange {
  const { path, movedFrom } = change;
  return { ...change, path: path.normalize('NFC'), movedFrom: movedFrom?.normalize('NFC') ?? null };
}

/** The Markdown files that each commit changed, with their renames, in the order of the commits. */
export async function readMarkdownChanges(repo: Repo, commits: readonly Commit[]): Promise<FileChange[][]> {
  const known = changesByRepo.get(repo) ?? new Map<string, FileChange[]>();
  changesByRepo.set(repo, known);
  const asked = commits.filter(({ sha }) => !known.has(sha));
  const steps = asked.map(stepOf);
  const alike = await orFailure(changesIn(repo.git, steps, ['-M', '-l2000', ...MARKDOWN]));
  // Where contents are missing, as in a partial clone, files that moved unchanged can still be followed.
  const changes =
    alike instanceof GitFailure ? await changesIn(repo.git, steps, ['-M100%', ...MARKDOWN]) : alike;
  asked.forEach(({ sha }, index) => known.set(sha, changes[index]?.map(inComposedForm) ?? []));
  return commits.map(({ sha }) => known.get(sha) ?? []);
}
