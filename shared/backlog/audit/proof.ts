import { groupBy, unique } from '../../base/collections';
import { branchRecordOf } from '../evidence/branch-record';
import type { VaultContext } from '../evidence/context';
import { ownPullRequest } from '../evidence/pull-requests';
import type { Rewrite } from '../evidence/rewritten';
import type { OfferedCommit } from '../evidence/ties';
import { GitFailure, orFailure } from '../../repo/git/git';
import type { Commit, History } from '../../repo/git/history';
import { readLandings } from '../../repo/git/landing';
import type { Landing } from '../../repo/git/landing';
import { failed, NO_REPO, tooShallow } from '../../repo/git/obstacle';
import type { Obstacle } from '../../repo/git/obstacle';
import type { Repo } from '../../repo/git/repo';
import type { Note } from '../../document/notes/note';
import type { Proof, Trace } from '../state/completion';
import type { Placement } from '../../engine/placement';

export interface Traced extends Proof {
  /** Why a trace is `unchecked`. */
  readonly obstacle: Obstacle | null;
}

/** A done note that gives a commit or a PR. */
export interface Claimant {
  readonly note: Note;
  readonly placement: Placement;
}

/** A commit that stands for a note's `source_commit` or `source_pr`, and what became of it. */
interface Lead extends OfferedCommit {
  readonly landing: Landing;
}

const BEST_FIRST: readonly Landing['kind'][] = ['landed', 'shallow', 'reverted', 'notes_only', 'empty'];

function untraced({ placement }: Claimant, obstacle: Obstacle | null): Traced {
  return placement.missingFrom === null
    ? { obstacle }
    : { commit: { kind: 'absent', repo: placement.missingFrom, foundIn: placement.foundIn }, obstacle };
}

/** What took the place of the recorded commits that are lost, or are left on a branch that will never land. */
async function readRewrites(
  context: VaultContext,
  repo: Repo,
  claimants: readonly Claimant[],
  leadOf: (claimant: Claimant) => Lead | undefined,
): Promise<Map<Note, Rewrite>> {
  const claims = claimants.flatMap((claimant) => {
    const [record, lead] = [branchRecordOf(claimant.note), leadOf(claimant)];
    const isLost = !lead || lead.landing.kind === 'unmerged';
    return record && isLost ? { note: claimant.note, record, original: lead?.commit ?? null } : [];
  });
  if (claims.length === 0) return new Map();
  return (await import('../evidence/rewritten')).findRewrites(context, repo, claims);
}

/** Gives the lead for a note and a commit, once the landings of all the commits are read. */
async function readLeads(
  repo: Repo,
  history: History,
  shas: readonly string[],
): Promise<(note: Note, sha: string | null) => Lead | undefined> {
  const commits = unique(shas).flatMap((sha) => history.commits.get(sha) ?? []);
  const landings =
    commits.length > 0 ? await readLandings(repo, history, commits) : new Map<Commit, Landing>();
  return (note, sha) => {
    const given = history.commits.get(sha ?? '');
    const landing = given && landings.get(given);
    if (!given || !landing) return undefined;
    const commit = (landing.kind === 'landed' && history.commits.get(landing.sha)) || given;
    return { note, commit, original: commit === given ? undefined : given, landing };
  };
}

async function traceIn(context: VaultContext, repo: Repo, claimants: readonly Claimant[]): Promise<Traced[]> {
  const shas = unique(claimants.flatMap(({ placement }) => placement.sha ?? []));
  const pullRequests = unique(claimants.flatMap(({ note }) => ownPullRequest(repo, note) ?? []));
  if (shas.length + pullRequests.length === 0 && !claimants.some(({ note }) => branchRecordOf(note)))
    return claimants.map((one) => ({ ...untraced(one, one.placement.obstacle), pr: { kind: 'no_trace' } }));

  let history = await repo.history({ commits: shas, pullRequests });
  const mergesOf = (number: number | null): string[] =>
    number === null ? [] : history.mergesOf(number).map(({ sha }) => sha);
  const given = await readLeads(repo, history, [...shas, ...pullRequests.flatMap(mergesOf)]);
  const rewrites = await readRewrites(context, repo, claimants, ({ note, placement }) =>
    given(note, placement.sha),
  );
  const replacements = [...rewrites.values()].flatMap((rewrite) =>
    rewrite.kind === 'found' ? rewrite.sha : [],
  );
  const prLeads = claimants.map(
    ({ note }) =>
      mergesOf(ownPullRequest(repo, note))
        .flatMap((sha) => given(note, sha) ?? [])
        .sort((a, b) => BEST_FIRST.indexOf(a.landing.kind) - BEST_FIRST.indexOf(b.landing.kind))[0],
  );
  if (replacements.length > 0)
    history = await repo.history({ commits: [...shas, ...replacements], pullRequests });
  const replaced = await readLeads(repo, history, replacements);
  const commitLeads = claimants.map(({ note, placement }): Lead | undefined => {
    const rewrite = rewrites.get(note);
    const lead = rewrite?.kind === 'found' && replaced(note, rewrite.sha);
    return lead ? { ...lead, arrival: rewrite.arrival } : given(note, placement.sha);
  });

  const standing = [...commitLeads, ...prLeads]
    .filter((lead) => lead !== undefined)
    .filter(({ landing }) => landing.kind === 'landed' || landing.kind === 'unmerged');
  const ties =
    standing.length > 0
      ? await (await import('../evidence/ties')).readTies(context, repo, history, standing)
      : null;

  return claimants.map((claimant, index) => {
    let { obstacle } = claimant.placement;
    const unchecked = (cause: Obstacle): Trace => {
      obstacle ??= cause;
      return { kind: 'unchecked' };
    };
    const traceOf = (lead: Lead): Trace => {
      const { landing } = lead;
      if (landing.kind === 'shallow') return unchecked(tooShallow(repo));
      const tied = ties?.get(lead);
      if (!tied || (landing.kind !== 'landed' && landing.kind !== 'unmerged')) return landing;
      const { tie, predatesItem } = tied;
      if (tie === 'none' && tied.obstacle && landing.kind === 'landed') return unchecked(tied.obstacle);
      return { ...landing, tie, predatesItem };
    };
    const [commitLead, prLead, rewrite] = [commitLeads[index], prLeads[index], rewrites.get(claimant.note)];
    const lost =
      rewrite?.kind === 'unchecked' ? unchecked(rewrite.obstacle) : untraced(claimant, null).commit;
    const commit = commitLead ? traceOf(commitLead) : lost;
    const isUnseen = !prLead && claimant.note.fields.pr !== null && repo.isShallow;
    const pr: Trace = prLead
      ? traceOf(prLead)
      : isUnseen
        ? unchecked(tooShallow(repo))
        : { kind: 'no_trace' };
    return { commit, pr, obstacle };
  });
}

/** What git says of each note's commit and PR, and what ties them to the note. */
export async function traceEvidence(
  context: VaultContext,
  claimants: readonly Claimant[],
): Promise<Map<Note, Traced>> {
  const traced = new Map<Note, Traced>();
  for (const claimant of claimants) {
    const { repo, obstacle } = claimant.placement;
    if (!repo) traced.set(claimant.note, untraced(claimant, obstacle ?? NO_REPO));
  }
  const byRepo = groupBy(claimants, ({ placement }) => placement.repo);
  await Promise.all(
    [...byRepo].map(async ([repo, group]) => {
      const traces = await orFailure(traceIn(context, repo, group));
      group.forEach((claimant, index) => {
        const trace = traces instanceof GitFailure ? untraced(claimant, failed(traces)) : traces[index];
        if (trace)
          traced.set(claimant.note, context.repos.areSeveral ? { ...trace, repo: repo.name } : trace);
      });
    }),
  );
  return traced;
}
