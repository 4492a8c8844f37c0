import { someOf } from '../../base/text';
import type { FailureCause, GitFailure } from './failure';
import type { Repo } from './repo';
import type { Mapping } from './repos';

export type ObstacleCause =
  | FailureCause
  | 'repo_not_found'
  | 'which_repo'
  | 'no_repo'
  | 'shallow_clone'
  | 'partial_clone'
  | 'unpinned_source'
  | 'too_long';

/** Why a check could not be made, which is nearly always that git could not answer, and the remedy. */
export interface Obstacle {
  readonly code:
    | 'repo_unavailable'
    | 'git_unavailable'
    | 'shallow_clone'
    | 'too_long'
    | 'empty_note'
    | 'review_unreadable';
  /** Finer than the code, for a surface that words the remedy itself. */
  readonly cause?: ObstacleCause;
  readonly message: string;
  readonly hint: string;
}

export function failed({ code, cause, message, hint }: GitFailure): Obstacle {
  return { code, cause, message, hint };
}

export function tooShallow(repo: Repo): Obstacle {
  return {
    code: 'shallow_clone',
    cause: 'shallow_clone',
    message: `${repo.name} is a shallow clone, and its history does not reach back far enough`,
    hint: `Run git fetch --unshallow in ${repo.name}.`,
  };
}

/** How to get the files that a partial clone has left out. */
export function fetchingHint({ name }: Repo): string {
  return `Run git fetch --refetch --no-filter in ${name}; before git 2.36, clone it again without --filter.`;
}

export function lacksContent(repo: Repo): Obstacle {
  return {
    code: 'git_unavailable',
    cause: 'partial_clone',
    message: `${repo.name} is a partial clone, and lacks the earlier content of a source`,
    hint: `${fetchingHint(repo)} Or pin the source with obsx verify.`,
  };
}

export function lacksNotes(repo: Repo): Obstacle {
  return {
    code: 'git_unavailable',
    cause: 'partial_clone',
    message: `${repo.name} is a partial clone, and lacks earlier versions of the notes`,
    hint: fetchingHint(repo),
  };
}

export function notFound({ name, path }: Mapping): Obstacle {
  return {
    code: 'repo_unavailable',
    cause: 'repo_not_found',
    message:
      path === null
        ? `no repo named ${name} was found`
        : `${name} is mapped to ${path}, which is no git repo`,
    hint: `Pass --repo ${name}=PATH, or set its path under "repos" in .obsx/config.json.`,
  };
}

export function whichRepo(known: readonly Repo[]): Obstacle {
  return {
    code: 'repo_unavailable',
    cause: 'which_repo',
    message: `a note does not say which repo it is about (${someOf(known.map(({ name }) => name))})`,
    hint: 'Give it a source_repo, or a project that "repos" in .obsx/config.json names. A note about no code takes staleness_policy: ttl.',
  };
}

export function ambiguousProject(mappings: readonly Mapping[]): Obstacle {
  return {
    code: 'repo_unavailable',
    cause: 'which_repo',
    message: `a note's project matches several repos (${someOf(mappings.map(({ name }) => name))})`,
    hint: `Give it a source_repo, or give just one repo the project's name under "repos" in .obsx/config.json.`,
  };
}

export const NO_REPO: Obstacle = {
  code: 'repo_unavailable',
  cause: 'no_repo',
  message: 'there is no repo to check it against',
  hint: 'Pass --repo PATH, set "repos" in .obsx/config.json, or give the note a source_repo.',
};

/** Whether a note should have a repo, and that repo is missing or cannot be told from the others. */
export function lacksItsRepo(obstacle: Obstacle | null): boolean {
  return obstacle?.cause === 'repo_not_found' || obstacle?.cause === 'which_repo';
}
