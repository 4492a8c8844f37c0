import { someOf } from '../base/text';
import type { GitFailure } from './git';
import type { Repo } from './repo';
import type { Mapping } from './repos';

/** Why git could not answer, and the remedy. */
export interface Obstacle {
  readonly code: 'repo_unavailable' | 'git_unavailable' | 'shallow_clone';
  readonly message: string;
  readonly hint: string;
}

export function failed({ code, message, hint }: GitFailure): Obstacle {
  return { code, message, hint };
}

export function tooShallow(repo: Repo): Obstacle {
  return {
    code: 'shallow_clone',
    message: `${repo.name} is a shallow clone, and its history does not reach back far enough`,
    hint: `Run git fetch --unshallow in ${repo.name}.`,
  };
}

export function lacksContent(repo: Repo): Obstacle {
  return {
    code: 'git_unavailable',
    message: `${repo.name} is a partial clone, and lacks the earlier content of a source`,
    hint: `Pin the source with obsx creation verify, or run git fetch --refetch --no-filter in ${repo.name}.`,
  };
}

export function lacksNotes(repo: Repo): Obstacle {
  return {
    code: 'git_unavailable',
    message: `${repo.name} is a partial clone, and lacks earlier versions of the notes`,
    hint: `Run git fetch --refetch --no-filter in ${repo.name}.`,
  };
}

export function notFound({ name, path }: Mapping): Obstacle {
  return {
    code: 'repo_unavailable',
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
    message: `a note does not say which repo it is about (${someOf(known.map(({ name }) => name))})`,
    hint: 'Give it a source_repo, or a project of that name.',
  };
}

export const NO_REPO: Obstacle = {
  code: 'repo_unavailable',
  message: 'there is no repo to check it against',
  hint: 'Pass --repo PATH, set "repos" in .obsx/config.json, or give the note a source_repo.',
};
