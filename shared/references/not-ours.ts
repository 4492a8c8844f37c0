import { join, posix } from 'node:path';
import { contentKey } from '../base/cache';
import { unique } from '../base/collections';
import { isInside, tidyPath } from '../base/globs';
import { eachPaced } from '../base/pace';
import { optionalText, realPath, statOf } from '../base/paths';
import { declaresOwnNames, isData } from '../repo/code/file-kinds';
import { submodulesOf } from '../repo/git/checkout';
import { findIgnored } from '../repo/git/ignored';
import type { Repo } from '../repo/git/repo';
import { isStored, readContents } from '../repo/git/revision';
import { oncePerState } from './repo-view';

/** The files that programs read and write, as opposed to those that they are made of. */
const DATA_NAME = /^\.[\w.-]+$|\.config\.[cm]?[jt]s$|\.(?:md|txt|jsonc?|jsonl|ya?ml|toml|ini|db|log|csv)$/;
/** A path in a string, or the file that a shell is told to write. */
const QUOTED_PATH = /["'`}]([\w/-]*\.[\w./-]{2,80})["'`]| >>? ?([\w/-]*\.[\w./-]{2,80})(?=[\s"])/g;

/** What a project is called, in lower case. Such a name can look like a file's, as `chart.js` does. */
export function projectNames(repo: Repo): Set<string> {
  const published = ['package.json', 'pyproject.toml', 'Cargo.toml'].flatMap(
    (manifest) => /(?:"name":|^name =)\s*"(.*?)"/m.exec(optionalText(join(repo.root, manifest)))?.[1] || [],
  );
  const names = [repo.name, ...published, ...repo.remotes().map(({ name }) => name)];
  return new Set(names.map((name) => name.toLowerCase()));
}

/** Whether a file belongs to a skill that was installed from elsewhere: it came with a licence, or a lock file lists it. */
export function isInstalledSkill(root: string, path: string): boolean {
  const [folder, name] = /^\.[\w-]+\/skills\/([^/]+)(?=\/)/.exec(path) ?? [];
  if (folder === undefined) return false;
  if (['LICENSE', 'LICENSE.txt', 'LICENSE.md'].some((file) => statOf(join(root, folder, file)))) return true;
  const isListedIn = (lock: string, entry: string): boolean => optionalText(join(root, lock)).includes(entry);
  return isListedIn('skills-lock.json', `"${name}":`) || isListedIn('apm.lock.yaml', `- ${folder}/`);
}

/** Gives a test for the paths in a submodule, or in a former folder of its name, from which it was presumably made. */
export async function submoduleTest(repo: Repo): Promise<(path: string) => boolean> {
  const tree = await repo.headTree();
  // A repo that was added by mistake inside another is a submodule that .gitmodules does not list.
  const submodules = unique([...submodulesOf(repo.checkout), ...(tree.submodules?.keys() ?? [])]);
  const files = submodules.length === 0 ? [] : [...tree.keys()];
  const hasFolder = (path: string, name: string): boolean => `/${path}/`.includes(`/${name}/`);
  const names = submodules
    .map((folder) => posix.basename(folder))
    .filter((name) => !files.some((file) => hasFolder(file, name)));
  return (path) =>
    submodules.some((folder) => isInside(path, folder)) || names.some((name) => hasFolder(path, name));
}

/** Those of some absent paths that the repo is not meant to hold: ignored, generated, or in a submodule. */
export async function findUntracked(repo: Repo, paths: readonly string[]): Promise<Set<string>> {
  if (paths.length === 0) return new Set();
  const isInSubmodule = await submoduleTest(repo);
  const isElsewhere = (path: string): boolean => repo.roles.isGenerated(path) || isInSubmodule(path);
  // git refuses to answer for a path that leads through a symlink.
  const isBehindLink = (path: string): boolean => realPath(join(repo.root, path)) !== join(repo.root, path);
  const asked: string[] = [];
  await eachPaced(unique(paths), 'Checking paths', repo.pace, (path) => {
    if (!isElsewhere(path) && !isBehindLink(path)) asked.push(path);
  });
  // Asked about `a/`, git takes a blank line that ends in CRLF for a match, so a file inside stands for the folder.
  const inside = (folder: string): string => `${folder}/any`;
  const ignored = await findIgnored(
    repo.git,
    asked.flatMap((path) => [path, inside(path)]),
  );
  return new Set(
    paths.filter(
      (path) => isElsewhere(path) || ignored.has(path) || (!/\.\w+$/.test(path) && ignored.has(inside(path))),
    ),
  );
}

/** Whether a name or a path is that of a data file, or lies in a tool's own folder such as `.shop/`. */
export function isDataName(name: string): boolean {
  return DATA_NAME.test(name) || /^\.(?!github\/)\w[\w-]*\//.test(name);
}

/**
 * The names and paths of the data files that the code has in its strings. A tool's manual tells of the files that the tool
 * reads and writes in its users' projects, and that stays true when the tool's own repo no longer has one.
 */
export const findDataNamesInCode = oncePerState(async (view): Promise<ReadonlySet<string>> => {
  const { repo, surroundings } = view;
  const { files } = (await view.present()).revision;
  const ids = [...files].flatMap(([path, id]) =>
    declaresOwnNames(path) && (!isData(path) || path === 'package.json') && !/(?:^|\/)\./.test(path)
      ? id
      : [],
  );
  const table = surroundings.cache.table<string[]>('data-names', repo.checkout.commonDir);
  const key = contentKey(...ids);
  const names = new Set(table.get(key));
  if (table.has(key)) return names;
  const unread = await readContents(repo, ids, (_id, bytes) => {
    for (const [, quoted, written = ''] of bytes.toString('latin1').matchAll(QUOTED_PATH)) {
      const path = tidyPath(quoted ?? written);
      for (const name of [...path.split('/'), path]) if (isDataName(name)) names.add(name);
    }
  });
  if (unread.size === 0 && ids.every(isStored)) table.set(key, [...names]);
  return names;
});
