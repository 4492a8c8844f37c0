import type { Workspace } from '../../engine/workspace';
import { isContainedIn } from '../../repo/git/containment';
import { GitFailure, orFailure } from '../../repo/git/git';
import type { Repo } from '../../repo/git/repo';
import { RepoView } from '../../references/repo-view';

/** The state of one repo that triage judges. */
export interface DefaultBranch {
  readonly name: string;
  readonly tip: string;
  readonly view: RepoView;
}

/** The local default branch counts, unless the remote one is merely ahead of it. Null in a repo without commits. */
async function readDefaultBranch(workspace: Workspace, repo: Repo): Promise<DefaultBranch | null> {
  const { landed, defaultBranch: name } = await repo.refs();
  const [local, remote] = landed;
  if (local === undefined) return null;
  const history = remote === undefined ? null : await repo.history({ commits: landed });
  const commit = history?.commits.get(local);
  const tip = history && commit && remote && isContainedIn(history, commit, remote) ? remote : local;
  return { name, tip, view: new RepoView(repo, workspace, [], { kind: 'commit', sha: tip }, []) };
}

/** A repo that git cannot read, or that has no commits, is left out. */
export async function readDefaultBranches(
  workspace: Workspace,
  repos: Iterable<Repo>,
): Promise<Map<Repo, DefaultBranch>> {
  const branches = new Map<Repo, DefaultBranch>();
  for (const repo of new Set(repos)) {
    const branch = await orFailure(readDefaultBranch(workspace, repo));
    if (branch && !(branch instanceof GitFailure)) branches.set(repo, branch);
  }
  return branches;
}
