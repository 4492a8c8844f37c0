import { groupBy } from '../../base/collections';
import { versionsIn } from '../../references/entry-history';
import { readManifestChanges } from '../../references/manifest-changes';
import { isManifest } from '../../references/manifests';
import { oncePerLog } from '../../references/repo-view';
import type { LoggedChange } from '../../repo/git/change-log';
import { workspacesIn } from './present';
import { hasScripts, loadScripts, PACKAGE_NAME } from './scripts';
import type { Scripts } from './scripts';
import type { Workspace } from './workspaces';

export interface ScriptHistory {
  /** The changes that made or removed a manifest, took a script out of it or renamed its package. Newest first. */
  readonly changesTo: (path: string) => readonly LoggedChange[];
  /** The versions on both sides of those. */
  readonly scripts: Scripts;
  readonly workspaces: readonly Workspace[];
  /** False when this clone lacks a version of a manifest. */
  readonly isComplete: boolean;
}

function isTelling({ before, after }: LoggedChange, scripts: Scripts): boolean {
  const now = scripts.get(after ?? '');
  const keepsAll = (old: ReadonlyMap<string, string> | undefined): boolean =>
    !!old &&
    old.get(PACKAGE_NAME) === now?.get(PACKAGE_NAME) &&
    [...old.keys()].every((name) => now?.has(name));
  return !now || before.length === 0 || !before.every((id) => keepsAll(scripts.get(id)));
}

export const readScriptHistory = oncePerLog(async (view): Promise<ScriptHistory> => {
  const { log } = await view.past();
  const findTelling = async (): Promise<{ places: [sha: string, path: string][]; isComplete: boolean }> => {
    const all = [
      ...(await readManifestChanges(view)).filter(({ path }) => hasScripts(path)),
      ...log.paths
        .filter((path) => hasScripts(path) && !isManifest(path))
        .flatMap((path) => log.changesTo(path).filter(({ commit }) => commit.sha)),
    ];
    const versions = versionsIn(all);
    const scripts = await loadScripts(view, versions);
    return {
      places: all
        .filter((one) => isTelling(one, scripts))
        .map(({ commit, path }) => [commit.sha ?? '', path]),
      isComplete: versions.every(([id]) => scripts.has(id)),
    };
  };
  const { places, isComplete } = await view.repo.remember(
    'script-changes',
    [log.head?.sha ?? ''],
    findTelling,
    (found) => found.isComplete,
  );
  const changes = [
    ...log.uncommitted.changes.filter(({ path }) => hasScripts(path)),
    ...places.flatMap(([sha, path]) => log.changeIn(sha, path) ?? []),
  ];
  const versions = versionsIn(changes);
  const scripts = await loadScripts(view, versions);
  const byPath = groupBy(changes, ({ path }) => path);
  return {
    changesTo: (path) => byPath.get(path) ?? [],
    scripts,
    workspaces: workspacesIn(versions, scripts),
    isComplete: isComplete && versions.every(([id]) => scripts.has(id)),
  };
});
