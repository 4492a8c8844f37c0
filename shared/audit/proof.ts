import { groupBy, unique } from '../base/collections';
import { GitFailure, orFailure } from '../git/git';
import type { Commit } from '../git/history';
import { readLandings } from '../git/landing';
import type { Landing } from '../git/landing';
import { failed, NO_REPO, tooShallow } from '../git/obstacle';
import type { Obstacle } from '../git/obstacle';
import type { Repo } from '../git/repo';
import type { Note } from '../notes/note';
import { parsePullRequest } from '../notes/identifiers';
import type { PullRequest } from '../notes/identifiers';
import type { Proof, Trace } from '../rules/completion';
import type { Placement } from './placement';

export interface Traced extends Proof {
  /** Why a trace is `unchecked`. */
  readonly obstacle: Obstacle | null;
}

export interface Claimant {
  readonly note: Note;
  readonly placement: Placement;
}

const BEST_FIRST: readonly Landing['kind'][] = ['landed', 'shallow', 'reverted', 'notes_only'];

/** `other/repo#42` is not this repo's #42. The owner is not compared, as a fork has another. */
function pullRequestFilter(repo: Repo): (pr: PullRequest | null) => number[] {
  const isOurs = (name: string | null): boolean => {
    if (name === null) return true;
    const hosted = repo.remotes().filter(({ host }) => host !== null);
    return hosted.length === 0 || hosted.some((remote) => remote.name.toLowerCase() === name.toLowerCase());
  };
  return (pr) => (pr && isOurs(pr.repo) ? [pr.number] : []);
}

function untraced({ placement }: Claimant, obstacle: Obstacle | null): Traced {
  return placement.missingFrom === null
    ? { obstacle }
    : { commit: { kind: 'absent', repo: placement.missingFrom }, obstacle };
}

async function traceIn(repo: Repo, claimants: readonly Claimant[]): Promise<Traced[]> {
  const ours = pullRequestFilter(repo);
  const numbersOf = ({ note }: Claimant): number[] => ours(parsePullRequest(note.fields.pr ?? ''));
  const shas = unique(claimants.flatMap(({ placement }) => placement.sha ?? []));
  const pullRequests = unique(claimants.flatMap(numbersOf));
  if (shas.length + pullRequests.length === 0)
    return claimants.map((one) => ({ ...untraced(one, one.placement.obstacle), pr: { kind: 'no_trace' } }));
  const history = await repo.history({ commits: shas, pullRequests });
  const commitsOf = (list: readonly string[]): Commit[] =>
    list.flatMap((sha) => history.commits.get(sha) ?? []);
  const mergesOf = (numbers: readonly number[]): Commit[] =>
    numbers.flatMap((number) => history.mergesOf(number));
  const landings = await readLandings(repo, history, [...commitsOf(shas), ...mergesOf(pullRequests)]);
  const best = (commits: readonly Commit[]): Landing | undefined =>
    commits
      .flatMap((commit) => landings.get(commit) ?? [])
      .sort((a, b) => BEST_FIRST.indexOf(a.kind) - BEST_FIRST.indexOf(b.kind))[0];

  return claimants.map((claimant) => {
    const { placement, note } = claimant;
    let { obstacle } = placement;
    const traceOf = (landing: Landing | undefined): Trace | undefined => {
      if (landing?.kind !== 'shallow') return landing;
      obstacle ??= tooShallow(repo);
      return { kind: 'unchecked' };
    };
    const commit = traceOf(best(commitsOf([placement.sha ?? '']))) ?? untraced(claimant, null).commit;
    const unseen = note.fields.pr !== null && repo.isShallow ? ({ kind: 'shallow' } as const) : undefined;
    const pr = traceOf(best(mergesOf(numbersOf(claimant))) ?? unseen) ?? { kind: 'no_trace' };
    return { commit, pr, obstacle };
  });
}

/** What git says of each note's commit and PR. */
export async function traceEvidence(claimants: readonly Claimant[]): Promise<Map<Note, Traced>> {
  const traced = new Map<Note, Traced>();
  for (const claimant of claimants) {
    const { repo, obstacle } = claimant.placement;
    if (!repo) traced.set(claimant.note, untraced(claimant, obstacle ?? NO_REPO));
  }
  const byRepo = groupBy(claimants, ({ placement }) => placement.repo);
  await Promise.all(
    [...byRepo].map(async ([repo, group]) => {
      const traces = await orFailure(traceIn(repo, group));
      group.forEach((claimant, index) => {
        const trace = traces instanceof GitFailure ? untraced(claimant, failed(traces)) : traces[index];
        if (trace) traced.set(claimant.note, trace);
      });
    }),
  );
  return traced;
}
