import { getOrAdd, groupBy, unique } from '../base/collections';
import { GitFailure, orFailure } from '../git/git';
import { failed, NO_REPO, notFound, tooShallow, whichRepo } from '../git/obstacle';
import type { Obstacle } from '../git/obstacle';
import type { Repo } from '../git/repo';
import type { Repos } from '../git/repos';
import { projectOf } from '../notes/note';
import type { Note } from '../notes/note';
import { parseCommit } from '../notes/identifiers';
import { placeBySources } from './source-repos';

/** Which repo a note is about, and whether that repo has its `source_commit`. */
export interface Placement {
  readonly repo: Repo | null;
  /** The full SHA, when it was found. */
  readonly sha: string | null;
  /** Set when complete clones were searched and do not have it. */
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
  // Whatever is found, its history will be asked for next, and that starts from the refs.
  const outcome = await orFailure(Promise.all([repo.loadCommits(prefixes), repo.refs()]));
  if (outcome instanceof GitFailure) failures.set(repo, failed(outcome));
}

function search(
  candidates: readonly Repo[],
  prefix: string,
  failures: Failures,
): Omit<Placement, 'repo'> & { repo?: Repo } {
  const repo = candidates.find((candidate) => candidate.commit(prefix));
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
  if (repo && prefix) return { repo, ...search([repo], prefix, failures) };
  return { repo, sha: null, missingFrom: null, obstacle: repo ? null : notFound(mapping) };
}

function placeUnnamed(repos: Repos, prefix: string | null, failures: Failures): Placement {
  const {
    fallback: repo,
    known,
    broken: [broken],
  } = repos;
  if (prefix === null) {
    const isAmiss = !repo && (broken !== undefined || known.length > 0);
    return {
      repo,
      sha: null,
      missingFrom: null,
      obstacle: isAmiss ? (broken ? notFound(broken) : whichRepo(known)) : null,
    };
  }
  const found = search(known, prefix, failures);
  if (found.sha !== null || (!broken && known.length > 0)) return { repo, ...found };
  // The repo that cannot be opened may be the one that has it.
  return { repo, sha: null, missingFrom: null, obstacle: broken ? notFound(broken) : NO_REPO };
}

/** A repo's name and a commit, which many notes may share. */
interface Ask {
  readonly name: string | null;
  readonly prefix: string | null;
}

/** Where nothing else tells a note's repo, its project does. */
function nameFor(repos: Repos, note: Note): string | null {
  const { repo, commit } = note.fields;
  const isOpenQuestion = repo === null && commit === null && !repos.fallback;
  return isOpenQuestion ? (repos.ofProject(projectOf(note))?.name ?? null) : repo;
}

function asksOf(repos: Repos, notes: readonly Note[]): Ask[] {
  const byName = new Map<string | null, Map<string | null, Ask>>();
  return notes.map((note) => {
    const name = nameFor(repos, note);
    const { commit } = note.fields;
    const asks = getOrAdd(byName, name, () => new Map<string | null, Ask>());
    return getOrAdd(asks, commit, () => ({ name, prefix: commit === null ? null : parseCommit(commit) }));
  });
}

/** In the order of the notes. One lookup for each repo that is needed. */
export async function placeNotes(repos: Repos, notes: readonly Note[]): Promise<readonly Placement[]> {
  const asks = asksOf(repos, notes);
  const failures: Failures = new Map();
  const withCommit = unique(asks).filter((ask): ask is Ask & { prefix: string } => ask.prefix !== null);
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
  const strays = withCommit
    .filter(({ name, prefix }) => name === null && !repos.known[0]?.commit(prefix))
    .map(({ prefix }) => prefix);
  if (strays.length > 0)
    await Promise.all(repos.known.slice(1).map((repo) => lookUp(repo, strays, failures)));

  const placed = new Map<Ask, Placement>();
  const place = ({ name, prefix }: Ask): Placement =>
    name === null ? placeUnnamed(repos, prefix, failures) : placeNamed(repos, name, prefix, failures);
  return placeBySources(
    repos,
    notes,
    asks.map((ask) => getOrAdd(placed, ask, () => place(ask))),
  );
}
