import { getOrAdd, groupBy } from '../../base/collections';
import { isContainedIn } from './containment';
import { readCommitChanges } from './diffs';
import { changesIn, stepOf } from './diffs';
import type { Step } from './diffs';
import { GitFailure, orFailure } from './git';
import { listCommits } from './history';
import type { Commit, History } from './history';
import { repeatsSubject, revertedBy, titleOf } from './messages';
import { pathsKey, readPatchIds, workFiles } from './patch-ids';
import type { PatchId } from './patch-ids';
import type { Repo } from './repo';

/** How many commits further along its branch a commit's squash is looked for. */
const MAX_DESCENDANTS = 100;

/** A commit's work, as its own step or as that of its whole branch. */
export interface Work {
  readonly commit: Commit;
  readonly step: Step;
}

/** For each piece of work, the commits among `candidates` that make the same change. */
export async function findSameChanges(
  repo: Repo,
  works: readonly Work[],
  candidates: readonly Commit[],
): Promise<Commit[][]> {
  if (works.length === 0) return [];
  const [workChanges, changesOf] = await Promise.all([
    changesIn(
      repo,
      works.map(({ step }) => step),
    ),
    readCommitChanges(repo, candidates),
  ]);
  const sought = works.map((work, index) => ({ ...work, files: workChanges[index] ?? [] }));
  const offered = candidates.map((commit) => ({ commit, step: stepOf(commit), files: changesOf(commit) }));

  // Patches are costly, so a step is read only if one on the other side changes the very same files.
  const sharingFiles = (side: typeof offered, other: typeof offered): typeof offered => {
    const keys = new Set(other.map(({ files }) => pathsKey(repo, files)));
    return side.filter(({ files }) => files.length > 0 && keys.has(pathsKey(repo, files)));
  };
  const rivals = sharingFiles(offered, sought);
  const compared = [...sharingFiles(sought, rivals), ...rivals];
  const patchIds = await orFailure(
    readPatchIds(
      repo,
      compared.map(({ step }) => step),
    ),
  );
  // Without file contents, as in a partial clone, only a change between the very same blobs is seen.
  const ids = new Map<Work, PatchId | undefined>(
    compared.map((one, index) => [
      one,
      patchIds instanceof GitFailure
        ? { change: JSON.stringify(workFiles(repo, one.files)), place: null }
        : patchIds[index],
    ]),
  );
  const byChange = groupBy(rivals, (rival) => ids.get(rival)?.change ?? null);
  return sought.map((work) => {
    const id = ids.get(work);
    // A resolved conflict changes the lines beside a small change, but not what its message says.
    const isInPlace = (rival: Work): boolean =>
      ids.get(rival)?.place === id?.place || repeatsSubject(rival.commit.message, work.commit.message);
    return (byChange.get(id?.change ?? '') ?? []).filter(isInPlace).map(({ commit }) => commit);
  });
}

/** Whether a commit reverts an earlier one of its branch, so that a squash past it no longer holds that work. */
function undoes({ message }: Commit, work: Commit): boolean {
  const said = revertedBy(message);
  if (!said) return false;
  return said.commits.some((sha) => work.sha.startsWith(sha)) || said.subject === titleOf(work.message);
}

/** The commits of the branches that have not landed, and where each left the default branch. */
export interface UnlandedBranches {
  /** By SHA, the newest landed commit that an unlanded one builds on. */
  readonly forkPoints: ReadonlyMap<string, Commit>;
  readonly children: ReadonlyMap<string, readonly Commit[]>;
}

export async function readUnlandedBranches(
  repo: Repo,
  history: History,
  commits: readonly Commit[],
): Promise<UnlandedBranches> {
  const revisions = [...commits.map(({ sha }) => sha), ...history.refs.landed.map((sha) => `^${sha}`)];
  const unlanded = await listCommits(repo.git, revisions, ['--topo-order', '--branches', '--remotes']);
  const order = new Map([...history.commits.values()].map((commit, index) => [commit, index]));
  const forkPoints = new Map<string, Commit>();
  const children = new Map<string, Commit[]>();
  for (const commit of unlanded.toReversed()) {
    const [newest] = commit.parents
      .flatMap((sha) => forkPoints.get(sha) ?? history.commits.get(sha) ?? [])
      .filter((fork) => history.landed.has(fork))
      .sort((a, b) => (order.get(a) ?? 0) - (order.get(b) ?? 0));
    if (newest) forkPoints.set(commit.sha, newest);
    for (const parent of commit.parents) getOrAdd(children, parent, () => []).push(commit);
  }
  return { forkPoints, children };
}

/** The changes as which a commit may have landed: its own, and its branch's up to it or up to a later commit. */
function waysToLand(commit: Commit, { forkPoints, children }: UnlandedBranches): Work[] {
  const tips = new Set([commit.sha]);
  for (const sha of tips) {
    for (const child of tips.size < MAX_DESCENDANTS ? (children.get(sha) ?? []) : [])
      if (!undoes(child, commit)) tips.add(child.sha);
  }
  const squashes = [...tips]
    .map((to) => ({ from: forkPoints.get(to)?.sha, to }))
    .filter(({ from, to }) => from !== undefined && (to !== commit.sha || from !== commit.parents[0]));
  return [stepOf(commit), ...squashes].map((step) => ({ commit, step }));
}

/** For those of some unlanded commits that were rebased or squashed, the landed commit that stands for each. */
export async function findLandedEquivalents(
  repo: Repo,
  history: History,
  commits: readonly Commit[],
): Promise<Map<Commit, Commit>> {
  const equivalents = new Map<Commit, Commit>();
  if (commits.length === 0) return equivalents;
  const branches = await readUnlandedBranches(repo, history, commits);
  const works = commits.flatMap((commit) => waysToLand(commit, branches));
  const oldestFork = commits.reduce(
    (time, { sha }) => Math.min(time, branches.forkPoints.get(sha)?.time ?? Infinity),
    Infinity,
  );
  const candidates = [...history.landed].filter(({ time }) => time >= oldestFork);
  const matches = await findSameChanges(repo, works, candidates);
  for (const [index, { commit }] of works.entries()) {
    if (equivalents.has(commit)) continue;
    // A twin in the commit's own past is an earlier, different piece of work.
    const twin = matches[index]
      ?.sort((a, b) => a.time - b.time)
      .find((match) => !isContainedIn(history, match, commit.sha));
    if (twin) equivalents.set(commit, twin);
  }
  return equivalents;
}
