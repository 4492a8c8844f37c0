import type { Workspace } from '../../engine/workspace';
import { GitFailure, orFailure } from '../../repo/git/git';
import { listCommits } from '../../repo/git/history';
import { subjectOf } from '../../repo/git/messages';
import type { Repo } from '../../repo/git/repo';
import { parseCommit } from '../../document/notes/identifiers';

export interface NewCommit {
  readonly repo: string;
  readonly sha: string;
  readonly subject: string;
}

export interface Progress {
  readonly repo: Repo;
  /** Newest first. */
  readonly commits: readonly NewCommit[];
  /** The commit to compare HEAD with; null when there is none. */
  readonly start: string | null;
}

/** `name@sha` for each of the named repos that has a HEAD. */
export async function currentHeads({ repos }: Workspace, names: readonly string[]): Promise<string[]> {
  const heads = names.map(async (name) => {
    const { repo } = repos.workedIn(name);
    const refs = repo && (await orFailure(repo.refs()));
    return refs && !(refs instanceof GitFailure) && refs.head ? [`${name}@${refs.head}`] : [];
  });
  return (await Promise.all(heads)).flat();
}

async function progressIn(repo: Repo, recorded: string | null, time: number): Promise<Progress> {
  const [{ head }] = await Promise.all([repo.refs(), repo.loadCommits(recorded ? [recorded] : [])]);
  const known = repo.commit(recorded ?? '');
  if (!head || known === head) return { repo, commits: [], start: null };
  const commits = known
    ? await listCommits(repo.git, [head, `^${known}`])
    : await listCommits(repo.git, [head], [`--max-age=${Math.floor(time / 1000)}`]);
  return {
    repo,
    commits: commits.map(({ sha, message }) => ({ repo: repo.name, sha, subject: subjectOf(message) })),
    start: known ?? commits.at(-1)?.parents[0] ?? null,
  };
}

/** The commits made since the recorded heads. Where a head was not recorded or is lost, those made since `time`. */
export async function progressSince(
  { repos }: Workspace,
  names: readonly string[],
  heads: readonly string[],
  time: number,
): Promise<{ progress: Progress[]; warnings: string[] }> {
  const progress: Progress[] = [];
  const warnings: string[] = [];
  for (const name of names) {
    const { repo } = repos.workedIn(name);
    const recorded = parseCommit(
      heads.find((head) => head.startsWith(`${name}@`))?.slice(name.length + 1) ?? '',
    );
    const found = repo && (await orFailure(progressIn(repo, recorded, time)));
    if (found && !(found instanceof GitFailure)) progress.push(found);
    else warnings.push(`the commits of ${name} are not known: ${found?.message ?? 'the repo was not found'}`);
  }
  return { progress, warnings };
}
