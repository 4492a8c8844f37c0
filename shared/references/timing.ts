import { getOrAdd } from '../base/collections';
import type { CommitSet } from '../repo/git/ancestry';
import type { ChangeLog, LoggedChange, LoggedCommit } from '../repo/git/change-log';
import type { SignalId } from '../signals/table';
import type { FirstMention, FirstMentions } from './first-mentions';
import type { Breakage, Citation } from './outcome';

/**
 * A squash puts a line into the commit that broke it, and a rebase puts it behind all that landed while its
 * branch was open. So the longer of these two is looked back.
 */
const COMMITS_TO_LOOK_BACK = 30;
const TIME_TO_LOOK_BACK = 14 * 24 * 60 * 60 * 1000;

const earlierSets = new WeakMap<FirstMention, CommitSet>();

/** The commits that lie well before a mention. What one of them removed, the line was never about. */
export function lookBack(log: ChangeLog, mention: FirstMention): CommitSet {
  return getOrAdd(earlierSets, mention, () => {
    let commit = mention.commit ?? log.head;
    const since = (commit?.time ?? 0) - TIME_TO_LOOK_BACK;
    for (let step = 0; commit && (step < COMMITS_TO_LOOK_BACK || commit.time > since); step++)
      commit = log.firstParent(commit);
    const earlier = commit && log.ancestorsOf(commit);
    return { has: (one) => !!earlier?.has(one) && mention.seen.has(one) };
  });
}

/** Of some removals, which are newest first: the newest that a mention had not seen, or else the newest of all. */
export function lastRemoval<Removal extends { readonly commit: LoggedCommit }>(
  removals: readonly Removal[],
  { seen }: FirstMention,
): Removal | undefined {
  return removals.find(({ commit }) => !seen.has(commit)) ?? removals[0];
}

export function timingSignals(removedBy: LoggedCommit, { seen }: FirstMention): SignalId[] {
  return seen.has(removedBy) ? ['written-after'] : [];
}

/** Whether a commit is among the last few, or was made in the last few days before HEAD. */
export function isRecent({ head }: ChangeLog, { index, time }: LoggedCommit): boolean {
  return !head || index - head.index < COMMITS_TO_LOOK_BACK || head.time - time < TIME_TO_LOOK_BACK;
}

/** Whether a reference, whose first mention is loaded, was written in a recent commit or in none. */
export function isNewLine(
  { log, mentions }: { readonly log: ChangeLog; readonly mentions: FirstMentions },
  { subject, reference }: Citation,
): boolean {
  const { commit } = mentions.of(subject, reference);
  return !commit || isRecent(log, commit);
}

/** How often a file, or the last file of a folder, has been removed. */
export function timesRemoved(changes: readonly LoggedChange[]): number {
  const present = new Set<string>();
  let times = 0;
  for (const { path, after } of changes.toSorted((a, b) => b.commit.index - a.commit.index)) {
    if (after !== null) present.add(path);
    else if (present.delete(path) && present.size === 0) times++;
  }
  return times;
}

/** How many of some commits, which are newest first, lie on one line. The same change on two branches counts once. */
export function timesInARow(log: ChangeLog, commits: readonly LoggedCommit[]): number {
  let last: LoggedCommit | undefined;
  let times = 0;
  for (const commit of commits) {
    if (commit === last || (last && !log.ancestorsOf(last).has(commit))) continue;
    last = commit;
    times++;
  }
  return times;
}

/** The one of some removals, which are newest first, that broke a mention, and what its breakage says of that. */
export function findCause<Removal extends Pick<LoggedChange, 'commit' | 'path'>>(
  log: ChangeLog,
  mention: FirstMention,
  removals: readonly Removal[],
): {
  removal: Removal;
  cause: Required<Pick<Breakage, 'target' | 'removedBy' | 'times' | 'signals'>>;
} | null {
  const earlier = lookBack(log, mention);
  const removal = lastRemoval(
    removals.filter(({ commit }) => !earlier.has(commit)),
    mention,
  );
  if (!removal) return null;
  const { path, commit } = removal;
  const again = removals.flatMap((one) =>
    one.path === path && !mention.seen.has(one.commit) ? one.commit : [],
  );
  const [times, signals] = [timesInARow(log, again), timingSignals(commit, mention)];
  return { removal, cause: { target: path, removedBy: commit, times, signals } };
}
