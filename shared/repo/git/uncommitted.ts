import { readConfig } from './config';
import type { Git } from './git';
import type { Repo } from './repo';

/**
 * Settings that turn off every filter which the config names, since git would run one to compare a file that was
 * written in the same second as the index. Null when a filter has a name that no setting can be given for.
 */
async function withoutFilters(git: Git): Promise<string[] | null> {
  const keys = (await readConfig(git)).flatMap(([key]) => (key.startsWith('filter.') ? key : []));
  if (keys.some((key) => key.includes('='))) return null;
  return keys.map((key) => `${key}=${key.endsWith('.required') ? 'false' : ''}`);
}

/** The paths that git does not know to be as HEAD has them. Null when it cannot be asked. */
async function listChanged(repo: Repo): Promise<string[] | null> {
  const [{ head }, config] = await Promise.all([repo.refs(), withoutFilters(repo.git)]);
  if (head === null || config === null) return null;
  const args = ['diff-index', '--name-only', '--no-renames', '--ignore-submodules', '-z', head, '--'];
  return (await repo.git.text(args, { config })).split('\0').slice(0, -1);
}

/**
 * The files that may not be as HEAD has them: staged, or written since git last looked. Unlike `git status`, this
 * runs no program of the repo's config and leaves the index alone.
 */
export async function maybeUncommitted(repo: Repo, { withUntracked = false } = {}): Promise<Set<string>> {
  const untracked = withUntracked ? ['--others', '--exclude-standard'] : [];
  const [changed, listing] = await Promise.all([
    listChanged(repo),
    repo.git.text(['ls-files', '-v', '--cached', '-z', ...untracked]),
  ]);
  // The tag `?` is for an untracked file, `h` for one that git was told to assume unchanged, and `S` for one that a
  // sparse checkout leaves out.
  const entries = listing.matchAll(changed ? /(?:^|\0)[?h] ([^\0]+)/g : /(?:^|\0)[^Ss] ([^\0]+)/g);
  const listed = Array.from(entries, ([, path = '']) => path);
  if (changed) return new Set([...changed, ...listed]);
  const indexed = new Set(listing.split('\0').map((entry) => entry.slice(2)));
  return new Set([...listed, ...[...(await repo.headTree()).keys()].filter((path) => !indexed.has(path))]);
}
