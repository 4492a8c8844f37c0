import type { Workspace } from '../workspace';
import { GuardError } from '../../base/errors';
import { oneLine } from '../../base/text';
import type { Obstacle } from '../../repo/git/obstacle';
import { mergeBase } from '../../repo/git/refs';
import type { Repo } from '../../repo/git/repo';
import { requireRevision } from '../../repo/git/repo';

/** Where the change that `--since` asks about began. */
export interface Start {
  /** The revision, as it was typed. */
  readonly ref: string;
  readonly repo: Repo;
  /** The commit at which HEAD left it. Null before a repo's first commit, when everything is new. */
  readonly commit: string | null;
}

/** What a report that is limited by `--since` says about that limit. */
export interface Since {
  readonly ref: string;
  readonly repo: string;
  readonly commit: string | null;
  /** How many warnings were left out, because they are older or are only about age. */
  readonly older: number;
  /** The files that those warnings are in. */
  readonly older_in: readonly string[];
}

/** The commit at which HEAD left a revision, which is what a pull request is compared with. */
export async function requireMergeBase(repo: Repo, ref: string): Promise<string> {
  const base = await mergeBase(repo.git, await requireRevision(repo, ref));
  if (base !== null) return base;
  const hint = repo.isShallow
    ? 'This is a shallow clone: run git fetch --unshallow.'
    : 'Name the branch that this one started from.';
  throw new GuardError('UsageError', `HEAD and ${oneLine(ref, 80)} have no history in common`, hint);
}

export async function findStart(repo: Repo, ref: string): Promise<Start> {
  const isFirstCommit = ref === 'HEAD' && (await repo.refs()).head === null;
  return { ref, repo, commit: isFirstCommit ? null : await requireMergeBase(repo, ref) };
}

/** The repo whose change an audit is about. Inside a repo that holds nothing but the vault, it is that one. */
export function auditedRepo({ repos }: Workspace): Repo {
  const isInVaultRepo = repos.flagged.length === 0 && repos.current === repos.holder;
  return (isInVaultRepo && repos.holder) || repos.require();
}

export function describeSince({ ref, repo, commit }: Start, olderPaths: readonly string[]): Since {
  return { ref, repo: repo.name, commit, older: olderPaths.length, older_in: [...new Set(olderPaths)] };
}

/** Such an obstacle may hide what the change broke, so it is never put down as an older warning. */
export function mayHideNews({ code, cause }: Pick<Obstacle, 'code' | 'cause'>): boolean {
  if (code === 'review_unreadable') return true;
  return /^(?:git_\w+|shallow_clone|partial_clone|repo_untrusted|repo_unreadable)$/.test(cause ?? '');
}
