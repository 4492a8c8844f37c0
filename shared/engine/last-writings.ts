import { lastChanges } from '../repo/git/last-changes';
import type { LastChange } from '../repo/git/last-changes';
import type { Repo } from '../repo/git/repo';

/** For each tracked note, the last commit in which someone wrote in it. The parser is loaded only to compare versions. */
export function lastWritings(repo: Repo, paths: readonly string[]): Promise<Map<string, LastChange>> {
  return lastChanges(repo, paths, async () => (await import('./same-words')).sayTheSame);
}
