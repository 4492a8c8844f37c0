import { lstatSync } from 'node:fs';
import type { Repo } from './repo';

const ENTRY = /^(\S) (\d+) (\w+) \d\t([^\0]+)\0.*\n +mtime: (\d+):(\d+)\n.*\n.*\n +size: (\d+)/gm;
const SUBMODULE = '160000';
/** The tag of a file that a sparse checkout leaves out. */
const LEFT_OUT = 'S';

function isAsStaged(file: string, seconds: number, nanoseconds: number, size: number): boolean {
  try {
    const stat = lstatSync(file);
    return Math.abs(stat.mtimeMs - (seconds * 1000 + nanoseconds / 1e6)) < 0.001 && stat.size === size;
  } catch {
    return false;
  }
}

/**
 * The tracked files that may not be as HEAD has them: staged, or written since git last looked. `git status`
 * and `git diff` would say so too, but they run the clean filters that the repo's config names.
 */
export async function maybeUncommitted(repo: Repo, { withUntracked = false } = {}): Promise<Set<string>> {
  const untracked = withUntracked ? ['--others', '--exclude-standard'] : [];
  const [head, output] = await Promise.all([
    repo.headTree(),
    repo.git.text(['ls-files', '-t', '--stage', '--debug', '-z', ...untracked]),
  ]);
  const paths = new Set(head.keys());
  // git lists the untracked files first, each as `? PATH`.
  let at = 0;
  for (; output.startsWith('? ', at); at = output.indexOf('\0', at) + 1)
    paths.add(output.slice(at + 2, output.indexOf('\0', at)));
  const index = output.slice(at);
  for (const [, tag, mode, id, path = '', seconds, nanoseconds, size] of index.matchAll(ENTRY)) {
    if (mode === SUBMODULE) continue;
    const isUntouched =
      tag === LEFT_OUT ||
      isAsStaged(`${repo.root}/${path}`, Number(seconds), Number(nanoseconds), Number(size));
    if (isUntouched && id === head.get(path)) paths.delete(path);
    else paths.add(path);
    const pause = repo.pace('Looking for uncommitted changes', 0, 0);
    if (pause) await pause;
  }
  return paths;
}
