import { posix } from 'node:path';

export interface BoxCount {
  readonly open: number;
  readonly ticked: number;
}

/** So many ticked boxes make a long list. */
export const LONG_LIST = 10;

/** The folder of the feature or change that a file belongs to, as spec-kit, Kiro and OpenSpec lay them out. */
export function specFolderOf(path: string): string | null {
  const folder = /^(?:.*?\/)??(?:specs?|changes)\/[^/]+(?=\/)/.exec(path)?.[0];
  const isPartOfSpec = /\/.*\/(?:plan|design|spec|requirements|proposal|research|prd)\.md$/i.test(path);
  return folder ?? (isPartOfSpec ? posix.dirname(path) : null);
}

/**
 * Whether the work of a list of tasks has been done, so that the design beside it tells of the past. Lists are often
 * left with a few boxes open, such as a last test by hand. Half of a long list changes the code that it started from.
 */
export function isCarriedOut({ ticked, open }: BoxCount): boolean {
  return ticked > 0 && ticked >= open * (ticked >= LONG_LIST ? 1 : 4);
}
