import { DIFF_TREE } from '../../repo/git/change-store';
import { asInput, stepOf } from '../../repo/git/diffs';
import type { Commit } from '../../repo/git/history';
import type { Repo } from '../../repo/git/repo';
import { isMarkdown } from '../../base/paths';

/** Lines longer than this are minified or generated. */
const MAX_LINE_LENGTH = 1000;

/** For each commit, those of some names that stand on a line of code that it adds or removes. One process. */
export async function readChangedNames(
  repo: Repo,
  commits: readonly Commit[],
  names: ReadonlySet<string>,
): Promise<Map<string, Set<string>>> {
  const bySha = new Map<string, Set<string>>();
  if (commits.length === 0) return bySha;
  let found = new Set<string>();
  let isInCode = false;
  const readLine = (line: string): void => {
    if (line.startsWith('diff --git ')) {
      const path = / "?b\/(.*?)"?$/.exec(line)?.[1] ?? '';
      isInCode = repo.counts(path) && !isMarkdown(path);
    } else if (/^[0-9a-f]{40,64}$/.test(line)) bySha.set(line, (found = new Set()));
    else if (isInCode && /^[+-](?!\+\+ |-- )/.test(line) && line.length <= MAX_LINE_LENGTH)
      for (const word of line.match(/\w+/g) ?? []) if (names.has(word)) found.add(word);
  };
  let unfinishedLine = '';
  const onChunk = (chunk: Buffer): boolean => {
    const lines = (unfinishedLine + chunk.toString()).split('\n');
    unfinishedLine = lines.pop()?.slice(0, MAX_LINE_LENGTH + 1) ?? '';
    lines.forEach(readLine);
    return false;
  };
  await repo.git.run([...DIFF_TREE, '-p', '-U0', '--no-renames'], {
    input: asInput(commits.map(stepOf)),
    onChunk,
  });
  return bySha;
}
