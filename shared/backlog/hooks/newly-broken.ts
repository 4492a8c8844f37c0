import type { Workspace } from '../../engine/workspace';
import { contentKey } from '../../base/cache';
import { headPointer } from '../../repo/git/checkout';
import type { Repo } from '../../repo/git/repo';
import { maybeUncommitted } from '../../repo/git/uncommitted';
import { checkFiles } from '../../engine/check-files';
import type { CheckReport } from '../../engine/check-files';
import type { Diagnostic } from '../../references/diagnostic';

/** How a repo stood when a conversation started. */
export interface StartingPoint {
  readonly head: string | null;
  /** The commit of each local branch, by its full name. */
  readonly branches: Readonly<Record<string, string>>;
  /** The `keyOf` each reference that was broken then, or that the agent has been told of since. */
  readonly known: readonly string[];
}

export type NewlyBroken = Pick<CheckReport, 'broken' | 'unchecked'>;

/** Identifies what is wrong and not where, so that it outlives an edit or a move of the note. */
export function keyOf({ kind, text, target }: Diagnostic): string {
  return contentKey(kind, text, target).slice(0, 12);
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
async function baseOf(repo: Repo, start: StartingPoint | null): Promise<string | null> {
  const recorded = start?.branches[headPointer(repo.checkout).replace('ref: ', '')] ?? start?.head;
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
  const isUntouched = async (): Promise<boolean> =>
    since === (await repo.refs()).head && (await maybeUncommitted(repo)).size === 0;
  if (since === null || (await isUntouched())) return { broken: [], unchecked: [] };
  const { broken, unchecked } = (await checkFiles(workspace, { repo, since })).report;
  const known = new Set(start?.known);
  return { broken: broken.filter((reference) => !known.has(keyOf(reference))), unchecked };
}

/** The references that the next commit breaks. `indexFile` is the index that git stages it in, if not the usual one. */
export async function findBrokenByStaged(
  workspace: Workspace,
  repo: Repo,
  indexFile?: string,
): Promise<NewlyBroken> {
  const { head } = await repo.refs();
  if (head === null) return { broken: [], unchecked: [] };
  return (await checkFiles(workspace, { repo, since: head, after: { kind: 'index', indexFile } })).report;
}
