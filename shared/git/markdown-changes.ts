import { changesIn, stepOf } from './diffs';
import type { FileChange } from './diffs';
import { GitFailure, orFailure } from './git';
import type { Git } from './git';
import type { Commit } from './history';

const MARKDOWN = ['--', ':(icase)*.md'];

/** The Markdown files that each commit changed, with their renames, in the order of the commits. */
export async function markdownChanges(git: Git, commits: readonly Commit[]): Promise<FileChange[][]> {
  const steps = commits.map(stepOf);
  const changes = await orFailure(changesIn(git, steps, ['-M', '-l2000', ...MARKDOWN]));
  // Where contents are missing, as in a partial clone, unchanged files can still be followed.
  return changes instanceof GitFailure ? changesIn(git, steps, ['-M100%', ...MARKDOWN]) : changes;
}
