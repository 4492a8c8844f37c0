import { getOrAdd, groupBy, unique } from '../../base/collections';
import { isManifest, readManifest } from '../../references/manifests';
import { versionsIn } from '../../references/entry-history';
import type { RepoView } from '../../references/repo-view';
import { declaresOwnNames } from '../../repo/code/file-kinds';
import type { ChangeLog, LoggedChange, LoggedCommit } from '../../repo/git/change-log';
import { readContents } from '../../repo/git/revision';
import { packageKey } from './tokens';

/** The packages that one commit took out of each manifest. */
type Dropped = [path: string, packages: string[]][];

export interface DependencyHistory {
  /** By the package's key, newest first. */
  readonly removals: ReadonlyMap<string, readonly Pick<LoggedChange, 'commit' | 'path'>[]>;
  /** The commits of which this clone lacks a manifest. */
  readonly incomplete: readonly LoggedCommit[];
}

/** A package that went from one manifest to another was not dropped. A merge dropped only what all its parents had. */
function compare(
  changes: readonly LoggedChange[],
  packagesIn: (id: string | null) => readonly string[],
): Dropped {
  const kept = new Set(changes.flatMap(({ after }) => packagesIn(after)));
  return changes.flatMap(({ path, before: [first = null, ...others] }): Dropped => {
    const lost = packagesIn(first).filter(
      (name) => !kept.has(name) && others.every((id) => packagesIn(id).includes(name)),
    );
    return lost.length > 0 ? [[path, lost]] : [];
  });
}

const histories = new WeakMap<ChangeLog, DependencyHistory>();

/** What the project's own manifests have dropped. Those of its examples and fixtures show other projects. */
export async function readDependencyHistory(view: RepoView): Promise<DependencyHistory> {
  const { log } = await view.past();
  const history = histories.get(log) ?? (await readDropped(view, log));
  histories.set(log, history);
  return history;
}

async function readDropped({ repo, surroundings }: RepoView, log: ChangeLog): Promise<DependencyHistory> {
  const table = surroundings.cache.table<Dropped>('dropped-packages', repo.checkout.commonDir);
  const paths = [...log.paths].filter((path) => isManifest(path) && declaresOwnNames(path));
  const all = paths.flatMap((path) => log.changesTo(path));
  const versions = new Map(versionsIn(all.filter(({ commit: { sha } }) => sha === null || !table.has(sha))));
  const packages = new Map<string | null, string[]>();
  const keys = new Map<string, string>();
  const unread = await readContents(repo, versions.keys(), (id, bytes) => {
    const names = readManifest(bytes.toString(), versions.get(id) ?? '')?.dependencies ?? [];
    packages.set(id, unique(names.map((name) => getOrAdd(keys, name, () => packageKey(name)))));
  });

  const removals = new Map<string, Pick<LoggedChange, 'commit' | 'path'>[]>();
  const incomplete: LoggedCommit[] = [];
  for (const [commit, changes] of [...groupBy(all, (one) => one.commit)].sort(
    ([a], [b]) => a.index - b.index,
  )) {
    const { sha } = commit;
    const stored = sha === null ? undefined : table.get(sha);
    const whole = stored
      ? changes
      : changes.filter((one) => !versionsIn([one]).some(([id]) => unread.has(id)));
    const dropped = stored ?? compare(whole, (id) => packages.get(id) ?? []);
    if (whole.length < changes.length) incomplete.push(commit);
    else if (!stored && sha !== null && !repo.shallowEdge.has(sha)) table.set(sha, dropped);
    for (const [path, names] of dropped)
      for (const name of names) getOrAdd(removals, name, () => []).push({ commit, path });
  }
  return { removals, incomplete };
}
