import { groupBy, unique } from '../base/collections';
import { GitFailure, orFailure } from '../repo/git/git';
import { ambiguousProject, failed, NO_REPO, notFound, tooShallow, whichRepo } from '../repo/git/obstacle';
import type { Obstacle } from '../repo/git/obstacle';
import { repoWithCommit } from '../repo/git/repo';
import type { Repo } from '../repo/git/repo';
import type { Mapping, Repos } from '../repo/git/repos';
import type { Note } from '../document/notes/note';
import { parseCommit } from '../document/notes/identifiers';
import { placeBySources } from './source-repos';
import { reposOfProject } from './project-repos';

/** Which repo a note is about, and whether that repo has its `source_commit`. */
export interface Placement {
  readonly repo: Repo | null;
  /**
   * What gave the repo. `evidence` is the commit of a done note that has no repo otherwise, and `default` also stands
   * for a note to which nothing gave one.
   */
  readonly by: 'source_repo' | 'commit' | 'project' | 'sources' | 'evidence' | 'default';
  /** The full SHA of its `source_commit`, when that was found. */
  readonly sha: string | null;
  /** The names of the repos that certainly lack its `source_commit`. A shallow clone cannot be certain of that. */
  readonly missingFrom: string | null;
  /** Another repo that has the commit which this one lacks. */
  readonly foundIn?: string;
  /** Why there is no repo, or why the commit could not be looked for. */
  readonly obstacle: Obstacle | null;
  /** For a note that names no repo, the one repo that has each of its sources, by the entry as it was typed. */
  readonly sourceRepos?: ReadonlyMap<string, Repo>;
}

/** The repo in which one of a note's sources is looked for. */
export function repoOfSource(
  { repo, sourceRepos }: Pick<Placement, 'repo' | 'sourceRepos'>,
  typed: string,
): Repo | null {
  return sourceRepos?.get(typed) ?? repo;
}

/** Whether only this repo can hold the work on the note. A default, or a commit that may be the wrong one, leaves that open. */
export function hasOwnRepo({ by }: Pick<Placement, 'by'>): boolean {
  return by !== 'default' && by !== 'evidence';
}

/** What a note says about its repo. */
interface Clues {
  /** The repo of its `source_repo`, or else those of its project. */
  readonly mappings: readonly Mapping[];
  readonly by: 'source_repo' | 'project';
  readonly commit: string | null;
  readonly isDone: boolean;
  /** Its `baseline_commit`, where nothing else tells several repos apart. */
  readonly baseline: string | null;
}

function cluesOf(repos: Repos, note: Note): Clues {
  const { repo: name, commit, baselineCommit } = note.fields;
  const mappings = name === null ? reposOfProject(repos, note) : [repos.named(name)];
  const needsBaseline = commit === null && mappings.length !== 1 && repos.areSeveral;
  return {
    mappings,
    by: name === null ? 'project' : 'source_repo',
    commit: commit === null ? null : parseCommit(commit),
    isDone: note.stage === 'done',
    baseline: needsBaseline && baselineCommit !== null ? parseCommit(baselineCommit) : null,
  };
}

/** The repos in which a note's commit is looked for, the likeliest first. Forks share their early commits. */
function candidatesFor(repos: Repos, { mappings }: Clues): Repo[] {
  return unique([...mappings.flatMap(({ repo }) => repo ?? []), ...repos.known]);
}

type Failures = ReadonlyMap<Repo, Obstacle>;

/** Asks each note's likeliest repo for its commit, and the other repos only for those that are not found there. */
async function lookUpCommits(repos: Repos, all: readonly Clues[]): Promise<Failures> {
  const failures = new Map<Repo, Obstacle>();
  const lookUp = (questions: readonly { repo: Repo; prefix: string }[]): Promise<unknown> =>
    Promise.all(
      [...groupBy(questions, ({ repo }) => repo)].map(async ([repo, group]) => {
        // The refs are read at the same time, because reading the history, which comes next, needs them.
        const prefixes = group.map(({ prefix }) => prefix);
        const outcome = await orFailure(Promise.all([repo.loadCommits(prefixes), repo.refs()]));
        if (outcome instanceof GitFailure) failures.set(repo, failed(outcome));
      }),
    );
  const wanted = all.flatMap((clues) => {
    const prefix = clues.commit ?? clues.baseline;
    const [repo, ...others] = prefix === null ? [] : candidatesFor(repos, clues);
    return repo && prefix !== null ? { repo, others, prefix } : [];
  });
  await lookUp(wanted);
  await lookUp(
    wanted.flatMap(({ repo, others, prefix }) =>
      repo.commit(prefix) ? [] : others.map((other) => ({ repo: other, prefix })),
    ),
  );
  return failures;
}

/** Why some repos do not give a commit: they lack it, or one of them cannot tell. */
function whyMissing(
  searched: readonly Repo[],
  failures: Failures,
): Pick<Placement, 'missingFrom' | 'obstacle'> {
  const [obstacle = null] = searched.flatMap(
    (one) => failures.get(one) ?? (one.isShallow ? tooShallow(one) : []),
  );
  return { missingFrom: obstacle ? null : searched.map(({ name }) => name).join(' or '), obstacle };
}

const NO_COMMIT = { sha: null, missingFrom: null, obstacle: null } as const;

function placeIn(repos: Repos, mapping: Mapping, { by, commit }: Clues, failures: Failures): Placement {
  const { repo } = mapping;
  if (!repo) return { ...NO_COMMIT, repo, by, obstacle: notFound(mapping) };
  const sha = commit === null ? null : repo.commit(commit);
  if (commit === null || sha !== null) return { ...NO_COMMIT, repo, by, sha };
  const foundIn = repoWithCommit(repos.known, commit)?.name;
  return { repo, by, sha, foundIn, ...whyMissing([repo], failures) };
}

function placeByDefault(repos: Repos, { commit, isDone }: Clues, failures: Failures): Placement {
  const { fallback: repo, known } = repos;
  const [broken] = repos.broken;
  const placement = { ...NO_COMMIT, repo, by: 'default' } as const;
  const unplaced = repo || known.length === 0 ? null : whichRepo(known);
  if (commit === null)
    return { ...placement, obstacle: broken && !repo && !repos.areSeveral ? notFound(broken) : unplaced };
  // The repo that cannot be opened may be the one that has the commit.
  if (broken || known.length === 0) return { ...placement, obstacle: broken ? notFound(broken) : NO_REPO };
  const { missingFrom, obstacle } = whyMissing(known, failures);
  return { ...placement, missingFrom, obstacle: obstacle ?? (isDone ? null : unplaced) };
}

function place(repos: Repos, clues: Clues, failures: Failures): Placement {
  const { mappings, by, commit, baseline, isDone } = clues;
  const own = mappings.length === 1 ? mappings[0] : undefined;
  // The commit of a done note is its evidence, which has to come from its project's repo.
  if (own && (by === 'source_repo' || isDone)) return placeIn(repos, own, clues, failures);
  const prefix = commit ?? baseline;
  const repo = prefix === null ? undefined : repoWithCommit(candidatesFor(repos, clues), prefix);
  if (repo)
    return {
      ...NO_COMMIT,
      repo,
      by: isDone && commit !== null ? 'evidence' : 'commit',
      sha: repo.commit(commit ?? ''),
    };
  if (own) return placeIn(repos, own, clues, failures);
  return mappings.length > 0
    ? { ...NO_COMMIT, repo: null, by, obstacle: ambiguousProject(mappings) }
    : placeByDefault(repos, clues, failures);
}

/**
 * Finds the repo and the commit of each note, in the order of the notes. A note belongs to its `source_repo`, else
 * to the repo that has its commit, else to that of its project, else to the one that has its sources, and only then
 * to the default. All commits of one repo are looked up at once.
 */
export async function placeNotes(repos: Repos, notes: readonly Note[]): Promise<readonly Placement[]> {
  const clues = notes.map((note) => cluesOf(repos, note));
  const failures = await lookUpCommits(repos, clues);
  return placeBySources(
    repos,
    notes,
    clues.map((one) => place(repos, one, failures)),
  );
}

export async function placeNote(repos: Repos, note: Note): Promise<Placement> {
  const [placement] = await placeNotes(repos, [note]);
  if (!placement) throw new Error(`${note.path} was not placed`);
  return placement;
}
