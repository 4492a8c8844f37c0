import { getOrAdd, unique } from '../base/collections';
import type { Baseline } from '../repo/code/baselines';
import type { Tree } from '../repo/git/contents';
import type { Repo } from '../repo/git/repo';
import type { ChangedPath, Named } from '../references/drift';

/** Gives a function that tells which of the files and folders that a note names differ from its baseline. */
export function changedPathFinder(
  repo: Repo,
  { headFiles, files }: { readonly headFiles: Tree; readonly files: Tree },
  changedBeforeHead: readonly string[],
): (named: Named, baseline: Baseline) => ChangedPath[] {
  const sinceHead = [...headFiles.keys(), ...files.keys()].filter(
    (path) => headFiles.get(path) !== files.get(path),
  );
  const everChanged = unique([...changedBeforeHead, ...sinceHead]).filter(repo.counts);
  const byFolder = new Map<string, string[]>();
  const changedIn = (folder: string): string[] =>
    getOrAdd(byFolder, folder, () => everChanged.filter((path) => path.startsWith(`${folder}/`)));
  return (named, baseline) => {
    const differs = (path: string): boolean => baseline.idOf(path) !== (files.get(path) ?? null);
    return [
      ...named.files.filter(differs).map((path) => ({ path, isNew: baseline.idOf(path) === null })),
      ...named.folders
        .filter((folder) => baseline.sha === null || changedIn(folder).some(differs))
        .map((folder) => ({ path: `${folder}/`, isNew: false })),
    ];
  };
}
