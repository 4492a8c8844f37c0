import { getOrAdd, groupBy, unique } from '../../base/collections';
import { readManifestChanges } from '../../references/manifest-changes';
import { isManifest, readManifest } from '../../references/manifests';
import { versionsIn } from '../../references/entry-history';
import { oncePerLog } from '../../references/repo-view';
import type { RepoView } from '../../references/repo-view';
import { declaresOwnNames } from '../../repo/code/file-kinds';
import type { LoggedChange, LoggedCommit } from '../../repo/git/change-log';
import { readContents } from '../../repo/git/revision';
import { packageKey } from './tokens';

/** The packages that one commit took out of each manifest. */
type Dropped = [path: string, packages: string[]][];

export interface DependencyHistory {
  /** By the package's key, newest first. */
  readonly removalsOf: (name: string) => Pick<LoggedChange, 'commit' | 'path'>[];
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

/** What some commits dropped, newest first, and those of which this clone lacks a manifest. Null stands for what is not committed. */
interface Findings {
  readonly dropped: [sha: string | null, Dropped][];
  readonly incomplete: (string | null)[];
}

async function findDropped(
  { repo, surroundings }: RepoView,
  all: readonly LoggedChange[],
): Promise<Findings> {
  const findings: Findings = { dropped: [], incomplete: [] };
  if (all.length === 0) return findings;
  const table = surroundings.cache.table<Dropped>('dropped-packages', repo.checkout.commonDir);
  const versions = new Map(versionsIn(all.filter(({ commit: { sha } }) => sha === null || !table.has(sha))));
  const packages = new Map<string | null, string[]>();
  const keys = new Map<string, string>();
  const unread = await readContents(repo, versions.keys(), (id, bytes) => {
    const names = readManifest(bytes.toString(), versions.get(id) ?? '')?.dependencies ?? [];
    packages.set(id, unique(names.map((name) => getOrAdd(keys, name, () => packageKey(name)))));
  });
  const isRead = (change: LoggedChange): boolean => !versionsIn([change]).some(([id]) => unread.has(id));
  for (const [{ sha }, changes] of [...groupBy(all, (one) => one.commit)].sort(
    ([a], [b]) => a.index - b.index,
  )) {
    const stored = sha === null ? undefined : table.get(sha);
    const whole = stored || unread.size === 0 ? changes : changes.filter(isRead);
    const dropped = stored ?? compare(whole, (id) => packages.get(id) ?? []);
    if (whole.length < changes.length) findings.incomplete.push(sha);
    else if (!stored && sha !== null && !repo.shallowEdge.has(sha)) table.set(sha, dropped);
    if (dropped.length > 0) findings.dropped.push([sha, dropped]);
  }
  return findings;
}

/** What the project's own manifests have dropped. Those of its examples and fixtures show other projects. */
export const readDependencyHistory = oncePerLog(readDropped);

async function readDropped(view: RepoView): Promise<DependencyHistory> {
  const { log } = await view.past();
  const isOwnManifest = (path: string): boolean => isManifest(path) && declaresOwnNames(path);
  const committed = async (): Promise<LoggedChange[]> =>
    (await readManifestChanges(view)).filter(({ path }) => declaresOwnNames(path));
  const parts = [
    await findDropped(
      view,
      log.uncommitted.changes.filter(({ path }) => isOwnManifest(path)),
    ),
    await view.repo.remember(
      'dropped-by-head',
      [log.head?.sha ?? ''],
      async () => findDropped(view, await committed()),
      ({ incomplete }) => incomplete.length === 0,
    ),
  ];
  const commitOf = (sha: string | null): LoggedCommit =>
    (sha === null ? null : log.find(sha)) ?? log.uncommitted;
  const drops = parts.flatMap(({ dropped }) =>
    dropped.flatMap(([sha, all]) =>
      all.flatMap(([path, names]) => names.map((name) => ({ sha, path, name }))),
    ),
  );
  const byName = groupBy(drops, ({ name }) => name);
  return {
    removalsOf: (name) => (byName.get(name) ?? []).map(({ sha, path }) => ({ commit: commitOf(sha), path })),
    incomplete: parts.flatMap(({ incomplete }) => incomplete.map(commitOf)),
  };
}
