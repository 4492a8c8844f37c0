import { unique } from '../../base/collections';
import type { Git } from './git';

/** Those of some paths that git ignores, whether or not they exist. A folder is given with a trailing slash. */
export async function findIgnored(git: Git, paths: readonly string[]): Promise<Set<string>> {
  // The `./` keeps git from reading a leading colon or quote as its own syntax.
  const input = unique(paths).flatMap((path) => (/[\p{Cc}"\\]/u.test(path) ? [] : `./${path}`));
  if (input.length === 0) return new Set();
  const output = await git.text(['check-ignore', '--no-index', '--stdin'], { input, mayFindNothing: true });
  return new Set(output.split('\n').map((line) => line.replace(/^\.\//, '')));
}
