import { isFolder, resolveUserPath } from '../../shared/base/paths';
import { checkoutAround } from '../../shared/repo/git/checkout';

export type RepoPaths = Readonly<Record<string, string>>;

/** Null when the folder is in a repo. `path` is as the settings spell it. */
export function whyNoRepo(vaultRoot: string, path: string): string | null {
  const folder = resolveUserPath(vaultRoot, path);
  if (!isFolder(folder)) return `There is no folder ${folder}.`;
  return checkoutAround(folder) ? null : `${folder} is not in a git repo.`;
}

/**
 * Reads lines of "name = folder". A line with a mistake is left out, and its repo keeps the folder that it had.
 * A line that was stored before passes as it is: its folder may be on another device.
 */
export function parseRepos(
  lines: readonly string[],
  stored: RepoPaths,
  vaultRoot: string,
): { repos: RepoPaths; problems: string[] } {
  const repos = new Map<string, [name: string, path: string]>();
  const problems: string[] = [];
  const before = new Map(Object.entries(stored));
  for (const line of lines) {
    const [, name, path] = /^([^=]*[^=\s])\s*=\s*["']?(.+?)["']?$/.exec(line) ?? [];
    if (!name || !path) {
      problems.push(`"${line}" needs a name and a folder, like this: shop = ~/git/shop`);
    } else if (repos.has(name.toLowerCase())) {
      problems.push(`The name ${name} is given twice. Only its first line counts.`);
    } else {
      const problem = before.get(name) === path ? null : whyNoRepo(vaultRoot, path);
      const folder = problem === null ? path : before.get(name);
      if (problem !== null) problems.push(problem);
      if (folder !== undefined) repos.set(name.toLowerCase(), [name, folder]);
    }
  }
  // A line with a mistake may be meant for any repo, also under a new name, so no repo is removed meanwhile.
  for (const [name, path] of problems.length > 0 ? before : [])
    if (!repos.has(name.toLowerCase())) repos.set(name.toLowerCase(), [name, path]);
  return { repos: Object.fromEntries(repos.values()), problems };
}
