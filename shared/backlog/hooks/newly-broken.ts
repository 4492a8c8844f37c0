import type { Workspace } from '../../engine/workspace';
import type { Repo } from '../../repo/git/repo';
import { maybeUncommitted } from '../../repo/git/uncommitted';
import type { CheckReport } from '../../engine/check-files';
import type { Diagnostic } from '../../references/diagnostic';
import { checkAgentsFirst } from '../../engine/agents-first';
import { checkSince } from '../../engine/since/check-since';
import { newlyBroken } from '../../engine/since/new-references';
import { isFolder } from '../../base/paths';
import { join } from 'node:path';
import { REVIEWS_FOLDER } from '../../review/store';

/** How a repo stood when a conversation started. */
export interface StartingPoint {
  readonly head: string | null;
  /** The commit of each local branch, by its full name. */
  readonly branches: Readonly<Record<string, string>>;
  /** The fingerprint of each reference that was broken then, or that the agent has been told of since. */
  readonly known: readonly string[];
  /** The completions that were there then, or at the last stop, as `readCompletions` gives them. */
  readonly closed?: readonly string[];
}

export interface NewlyBroken extends Pick<CheckReport, 'broken' | 'unchecked'> {
  /** The fingerprint of each reference that is broken now, whether new or old. Null where nothing was checked. */
  readonly present: readonly string[] | null;
}

export async function readStartingPoint(repo: Repo): Promise<StartingPoint> {
  const [{ head }, listing] = await Promise.all([
    repo.refs(),
    repo.git.text(['for-each-ref', '--format=%(refname) %(objectname)', 'refs/heads']),
  ]);
  const branches = [...listing.matchAll(/^(\S+) (\w+)$/gm)].map(
    ([, name = '', sha = '']) => [name, sha] as const,
  );
  return { head, branches: Object.fromEntries(branches), known: [] };
}

/**
 * The commit that the conversation's work is measured from. If the agent has switched to a branch that was there
 * already, what that branch had broken is not the agent's doing.
 */
export async function baseOf(repo: Repo, start: StartingPoint | null): Promise<string | null> {
  const recorded = start?.branches[`refs/heads/${repo.branch() ?? ''}`] ?? start?.head;
  const [{ head }] = await Promise.all([repo.refs(), repo.loadCommits(recorded ? [recorded] : [])]);
  return repo.commit(recorded ?? '') ?? head;
}

/** The references that were broken after the starting point or, without one, by the uncommitted changes. */
export async function findNewlyBroken(
  workspace: Workspace,
  repo: Repo,
  start: StartingPoint | null,
): Promise<NewlyBroken> {
  const since = await baseOf(repo, start);
  // A new file breaks no reference, but it can reopen a reviewed list.
  const withUntracked = [repo, workspace.vault].some(({ root }) => isFolder(join(root, REVIEWS_FOLDER)));
  const isUntouched = async (): Promise<boolean> =>
    since === (await repo.refs()).head && (await maybeUncommitted(repo, { withUntracked })).size === 0;
  if (since === null || (await isUntouched())) return { broken: [], unchecked: [], present: null };
  const { files, ...report } = await checkAgentsFirst(workspace, repo, async (only) => {
    const checked = await checkSince(workspace, { ref: since, repo, commit: since }, { only });
    return { ...checked.report, files: checked.files };
  });
  const all = files.flatMap(({ broken }) => broken).filter(({ acknowledged }) => !acknowledged);
  const isNew = new Set(report.broken);
  // What is older than the conversation goes first, so that it is what the known fingerprints are taken to mean.
  const untold = newlyBroken(
    all.toSorted((a, b) => Number(isNew.has(a)) - Number(isNew.has(b))),
    (start?.known ?? []).map((fingerprint) => ({ fingerprint })),
  );
  return {
    broken: untold.filter((one) => isNew.has(one)),
    unchecked: report.unchecked,
    present: all.map(({ fingerprint }) => fingerprint),
  };
}

/** The references that the next commit breaks. `indexFile` is the index that git stages it in, if not the usual one. */
export async function findBrokenByStaged(
  workspace: Workspace,
  repo: Repo,
  indexFile?: string,
): Promise<readonly Diagnostic[]> {
  const { head } = await repo.refs();
  if (head === null) return [];
  const start = { ref: 'HEAD', repo, commit: head };
  return (await checkSince(workspace, start, { after: { kind: 'index', indexFile } })).report.broken;
}
