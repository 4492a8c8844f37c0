import { join } from 'node:path';
import { eachPaced } from '../../shared/base/pace';
import { statOf } from '../../shared/base/paths';
import { isCode } from '../../shared/repo/code/file-kinds';
import { GitFailure, orFailure } from '../../shared/repo/git/git';
import type { Repo } from '../../shared/repo/git/repo';
import { maybeUncommitted } from '../../shared/repo/git/uncommitted';

/** A text that changes with each uncommitted edit of the code in some repos. Null when git gives no answer. */
export async function readUncommittedStamp(repos: readonly Repo[]): Promise<string | null> {
  const lines: string[] = [];
  for (const repo of repos) {
    const paths = await orFailure(maybeUncommitted(repo, { withUntracked: true }));
    if (paths instanceof GitFailure) return null;
    await eachPaced([...paths], 'Looking for uncommitted changes', repo.pace, (path) => {
      const file = join(repo.root, path);
      const stat = statOf(file);
      // Obsidian reports the edits of notes, so for them it only counts whether they are there.
      const isNote = repo.roles.isVaultFile(path) && !isCode(path);
      lines.push([file, ...(isNote ? [!!stat] : [stat?.mtimeMs, stat?.size])].join(' '));
    });
  }
  return lines.join('\n');
}
