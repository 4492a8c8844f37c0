import { getOrAdd, groupBy, unique } from '../base/collections';
import { GitFailure, orFailure } from '../repo/git/git';
import { failed, NO_REPO, notFound, tooShallow, whichRepo } from '../repo/git/obstacle';
import type { Obstacle } from '../repo/git/obstacle';
import { repoWithCommit } from '../repo/git/repo';
import type { Repo } from '../repo/git/repo';
import type { Repos } from '../repo/git/repos';
import { projectOf } from '../document/notes/note';
import type { Note } from '../document/notes/note';
import { parseCommit } from '../document/notes/identifiers';
import { placeBySources } from './source-repos';

/** Which repo a note is about, and whether that repo has its `source_commit`. */
export interface Placement {
  readonly repo: Repo | null;
  /** The full SHA of its `source_commit`, when that was found. */
  readonly sha: string | null;
  /** The names of the repos that certainly lack its `source_commit`. A shallow clone cannot be certain of that. */
  readonly missingFrom: string | null;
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

type Failures = Map<Repo, Obstacle>;

async function lookUp(repo: Repo, prefixes: readonly string[], failures: Failures): Promise<void> {
  // The refs are read at the same time, because reading the history, which comes next, needs them.
  const outcome = await orFailure(Promise.all([repo.loadCommits(prefixes), repo.refs()]));
  if (outcome instanceof GitFailure) failures.set(repo, failed(outcome));
}

function findCommit(
  candidates: readonly Repo[],
  prefix: string,
  failures: Failures,
): Omit<Placement, 'repo'> & { repo?: Repo } {
  const repo = repoWithCommit(candidates, prefix);
  if (repo) return { repo, sha: repo.commit(prefix), missingFrom: null, obstacle: null };
  const [obstacle = null] = candidates.flatMap(
    (one) => failures.get(one) ?? (one.isShallow ? tooShallow(one) : []),
  );
  return {
    sha: null,
    missingFrom: obstacle ? null : candidates.map(({ name }) => name).join(' or '),
    obstacle,
  };
}

function placeNamed(repos: Repos, name: string, prefix: string | null, failures: Failures): Placement {
  const mapping = repos.named(name);
  const { repo } = mapping;
  if (repo && prefix) return { repo, ...findCommit([repo], prefix, failures) };
  return { repo, sha: null, missingFrom: null, obstacle: repo ? null : notFound(mapping) };
}

function placeUnnamed(repos: Repos, prefix: string | null, failures: Failures): Placement {
  const {
    fallback: repo,
    known,
    broken: [broken],
  } = repos;
  if (prefix === null) {
    const shouldHaveRepo = !repo && (broken !== undefined || known.length > 0);
    return {
      repo,
      sha: null,
      missingFrom: null,
      obstacle: shouldHaveRepo ? (broken ? notFound(broken) : whichRepo(known)) : null,
    };
  }
  const found = findCommit(known, prefix, failures);
  if (found.sha !== null || (!broken && known.length > 0)) return { repo, ...found };
  // The repo that cannot be opened may be the one that has it.
  return { repo, sha: null, missingFrom: null, obstacle: broken ? notFound(broken) : NO_REPO };
}

/** The repo's name and the commit that a note gives. Notes that give the same ones share one lookup. */
interface Lookup {
  readonly name: string | null;
  readonly prefix: string | null;
}

/** The name of a note's repo. When nothing else tells which repo that is, it is the one named like the note's project. */
function nameFor(repos: Repos, note: Note): string | null {
  const { repo, commit } = note.fields;
  const isOpenQuestion = repo === null && commit === null && !repos.fallback;
  return isOpenQuestion ? (repos.ofProject(projectOf(note))?.name ?? null) : repo;
}

function lookupsFor(repos: Repos, notes: readonly Note[]): Lookup[] {
  const byName = new Map<string | null, Map<string | null, Lookup>>();
  return notes.map((note) => {
    const name = nameFor(repos, note);
    const { commit } = note.fields;
    const lookups = getOrAdd(byName, name, () => new Map<string | null, Lookup>());
    return getOrAdd(lookups, commit, () => ({ name, prefix: commit === null ? null : parseCommit(commit) }));
  });
}

/** Finds the repo and the commit of each note, in the order of the notes. All commits of one repo are looked up at once. */
export async function placeNotes(repos: Repos, notes: readonly Note[]): Promise<readonly Placement[]> {
  const lookups = lookupsFor(repos, notes);
  const failures: Failures = new Map();
  const withCommit = unique(lookups).filter(
    (lookup): lookup is Lookup & { prefix: string } => lookup.prefix !== null,
  );
  const firstTries = groupBy(withCommit, ({ name }) =>
    name === null ? (repos.known[0] ?? null) : repos.named(name).repo,
  );
  await Promise.all(
    [...firstTries].map(([repo, group]) =>
      lookUp(
        repo,
        group.map(({ prefix }) => prefix),
        failures,
      ),
    ),
  );
  const notInFirstRepo = withCommit
    .filter(({ name, prefix }) => name === null && !repos.known[0]?.commit(prefix))
    .map(({ prefix }) => prefix);
  if (notInFirstRepo.length > 0)
    await Promise.all(repos.known.slice(1).map((repo) => lookUp(repo, notInFirstRepo, failures)));

  const placed = new Map<Lookup, Placement>();
  const place = ({ name, prefix }: Lookup): Placement =>
    name === null ? placeUnnamed(repos, prefix, failures) : placeNamed(repos, name, prefix, failures);
  return placeBySources(
    repos,
    notes,
    lookups.map((lookup) => getOrAdd(placed, lookup, () => place(lookup))),
  );
}
