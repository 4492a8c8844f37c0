import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { isInside } from '../base/globs';
import { realPath, statOf } from '../base/paths';
import { submodulesOf } from '../git/checkout';
import { findIgnored } from '../git/ignored';
import type { Repo } from '../git/repo';
import { unique } from '../base/collections';

/** What a project is called, in lower case. Such a name can look like a file's, as `chart.js` does. */
export function projectNames(repo: Repo): Set<string> {
  const manifest = join(repo.root, 'package.json');
  const published = statOf(manifest)?.isFile()
    ? /"name":\s*"(.*?)"/.exec(readFileSync(manifest, 'utf8'))?.[1]
    : undefined;
  const names = [repo.name, published ?? '', ...repo.remotes().map(({ name }) => name)];
  return new Set(names.map((name) => name.toLowerCase()));
}

/** Those of some absent paths that the repo is not meant to hold: ignored, generated, or in a submodule. */
export async function findUntracked(repo: Repo, paths: readonly string[]): Promise<Set<string>> {
  if (paths.length === 0) return new Set();
  const submodules = submodulesOf(repo.checkout);
  const isElsewhere = (path: string): boolean =>
    repo.roles.isGenerated(path) || submodules.some((folder) => isInside(path, folder));
  // git refuses to answer for a path that leads through a symlink.
  const isBehindLink = (path: string): boolean => realPath(join(repo.root, path)) !== join(repo.root, path);
  const asked = unique(paths).filter((path) => !isElsewhere(path) && !isBehindLink(path));
  const ignored = await findIgnored(
    repo.git,
    asked.flatMap((path) => [path, `${path}/`]),
  );
  return new Set(
    paths.filter(
      (path) => isElsewhere(path) || ignored.has(path) || (!/\.\w+$/.test(path) && ignored.has(`${path}/`)),
    ),
  );
}
