import { getOrAdd, groupBy } from '../base/collections';
import { changesIn, patchIds, stepOf } from './diffs';
import type { FileChange, PatchId, Step } from './diffs';
import { GitFailure, orFailure } from './git';
import { listCommits } from './history';
import type { Commit, History } from './history';
import { revertedBy, subjectOf } from './messages';
import type { Repo } from './repo';

/** How many commits further along its branch a commit's squash is looked for. */
const MAX_DESCENDANTS = 100;

const pathsKey = (changes: readonly FileChange[]): string => changes.map(({ path }) => path).join('\0');
const exactKey = (changes: readonly FileChange[]): string => JSON.stringify(changes);

/** A commit's work, as its own step or as that of its whole branch. */
export interface Work {
  readonly commit: Commit;
  readonly step: Step;
}

/** For each piece of work, the commits among `candidates` that make the same change. */
export async function sameChanges(
  repo: Repo,
  works: readonly Work[],
  candidates: readonly Commit[],
): Promise<Commit[][]> {
  if (works.length === 0) return [];
  const steps = works.map(({ step }) => step);
  const all = [...steps, ...candidates.map(stepOf)];
  const changes = await changesIn(repo.git, all);
  // Patches are costly, so only steps that touch the same files as another side's are compared.
  const groups = groupBy(all.keys(), (index) => pathsKey(changes[index] ?? []) || null);
  const rivals = [...groups.values()]
    .filter((group) => (group[0] ?? 0) < steps.length && (group.at(-1) ?? 0) >= steps.length)
    .flat();
  const ids = await orFailure(
    patchIds(
      repo.git,
      rivals.flatMap((index) => all[index] ?? []),
    ),
  );
  // Without file contents, as in a partial clone, only a change between the very same blobs is seen.
  const idOf = (index: number, at: number): PatchId | undefined =>
    ids instanceof GitFailure ? { change: exactKey(changes[index] ?? []), place: null } : ids[at];
  const keys = new Map(rivals.map((index, at) => [index, idOf(index, at)]));
  const landed = groupBy(
    candidates.map((commit, index) => ({ commit, id: keys.get(steps.length + index) })),
    ({ id }) => id?.change ?? null,
  );
  return works.map(({ commit: { message } }, index) => {
    const wanted = keys.get(index);
    // A resolved conflict changes the lines beside a change, but not what its message says.
    return (landed.get(wanted?.change ?? '') ?? [])
      .filter(({ commit, id }) => id?.place === wanted?.place || commit.message.includes(subjectOf(message)))
      .map(({ commit }) => commit);
  });
}

/** A squash of a branch past such a commit no longer holds the work. */
function undoes({ message }: Commit, work: Commit): boolean {
  const said = revertedBy(message);
  return (
    !!said &&
    (said.commits.some((sha) => work.sha.startsWith(sha)) || said.subject === subjectOf(work.message))
  );
}

/** The newest landed commit that each unlanded one builds on. */
function forkPoints(unlanded: readonly Commit[], history: History): Map<string, Commit> {
  const forks = new Map<string, Commit>();
  const order = new Map([...history.commits.values()].map((commit, index) => [commit, index]));
  for (const commit of unlanded.toReversed()) {
    const [newest] = commit.parents
      .flatMap((sha) => forks.get(sha) ?? history.commits.get(sha) ?? [])
      .filter((fork) => history.landed.has(fork))
      .sort((a, b) => (order.get(a) ?? 0) - (order.get(b) ?? 0));
    if (newest) forks.set(commit.sha, newest);
  }
  return forks;
}

/**
 * The landed commit that stands for each of some unlanded ones: its rebased twin, or the squash of
 * its branch up to it or up to a later commit.
 */
export async function landedEquivalents(
  repo: Repo,
  history: History,
  commits: readonly Commit[],
): Promise<Map<Commit, Commit>> {
  const equivalents = new Map<Commit, Commit>();
  if (commits.length === 0) return equivalents;
  const revisions = [...commits.map(({ sha }) => sha), ...history.refs.landed.map((sha) => `^${sha}`)];
  const unlanded = await listCommits(repo.git, revisions, ['--topo-order', '--branches', '--remotes']);
  const forks = forkPoints(unlanded, history);
  const children = new Map<string, Commit[]>();
  for (const child of unlanded)
    for (const parent of child.parents) getOrAdd(children, parent, () => []).push(child);

  const tries = commits.flatMap((commit) => {
    const branch = new Set([commit.sha]);
    for (const sha of branch) {
      for (const child of branch.size < MAX_DESCENDANTS ? (children.get(sha) ?? []) : [])
        if (!undoes(child, commit)) branch.add(child.sha);
    }
    const squashes = [...branch].flatMap((to) => (forks.has(to) ? { from: forks.get(to)?.sha, to } : []));
    return [stepOf(commit), ...squashes].map((step) => ({ commit, step }));
  });
  const oldestFork = commits.reduce(
    (time, { sha }) => Math.min(time, forks.get(sha)?.time ?? Infinity),
    Infinity,
  );
  const candidates = [...history.landed].filter(({ time }) => time >= oldestFork);
  const matches = await sameChanges(repo, tries, candidates);

  const known = new Map<Commit, Set<Commit>>();
  for (const [index, { commit }] of tries.entries()) {
    if (equivalents.has(commit) || !matches[index]?.length) continue;
    // A twin in the commit's own past is an earlier, different piece of work.
    const past = getOrAdd(known, commit, () => history.ancestors([commit.sha]));
    const twin = matches[index].filter((match) => !past.has(match)).sort((a, b) => a.time - b.time)[0];
    if (twin) equivalents.set(commit, twin);
  }
  return equivalents;
}
