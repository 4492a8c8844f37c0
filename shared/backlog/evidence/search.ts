import { getOrAdd, groupBy, unique } from '../../base/collections';
import { eachPaced, mapPaced } from '../../base/pace';
import type { Pace } from '../../base/pace';
import { READING_COMMITS } from '../../base/progress';
import type { Commit, History } from '../../repo/git/history';
import { mergedPullRequest } from '../../repo/git/messages';
import type { Repo } from '../../repo/git/repo';
import type { Note } from '../../document/notes/note';
import { namesItem, turnedDoneByWork } from '../state/tie';
import type { Connection } from '../state/tie';
import { WHOLE_VAULT } from '../../vault/listing';
import { findWorkCommits, mayHoldWork } from './commit-work';
import { Connections, idsOfNotes } from './connections';
import type { VaultContext } from './context';
import { itemId } from './item-ids';
import { ItemNaming } from './naming';
import type { NoteHistories, NoteHistory } from './note-history';

export type How = 'names_id' | 'turned_done' | 'both';

/** A commit that changes code, was not reverted, and names an item or turned it done. */
export interface Match {
  readonly repo: Repo;
  readonly commit: Commit;
  readonly how: How;
  readonly isLanded: boolean;
  readonly isInHead: boolean;
  /** It is older than the last time that the note went from done back to open. */
  readonly isBeforeReopening: boolean;
}

interface Candidate {
  readonly commit: Commit;
  readonly connection: Connection;
}

/** Lower is better. */
function rank({ connection }: Candidate): number {
  const [isNamed, turnedDone] = [namesItem(connection), turnedDoneByWork(connection)];
  if (isNamed && connection.namedIn === 'subject') return turnedDone ? 0 : 1;
  if (turnedDone) return isNamed ? 2 : connection.isForOtherItems ? 5 : 3;
  return 4;
}

/**
 * Among equals, a commit from before the note was closed comes first, then one whose subject is like the
 * title, then a PR before its parts, then the newest.
 */
function bestFirst(candidates: readonly Candidate[], closedAt: number): Candidate[] {
  const lateness = ({ commit }: Candidate): number => Math.max(0, commit.time - closedAt);
  const isUnlike = ({ connection }: Candidate): number => Number(connection.titleWords.length === 0);
  const isPart = ({ commit }: Candidate): number => Number(mergedPullRequest(commit.message) === null);
  return candidates.toSorted(
    (a, b) =>
      rank(a) - rank(b) ||
      lateness(a) - lateness(b) ||
      isUnlike(a) - isUnlike(b) ||
      isPart(a) - isPart(b) ||
      b.commit.time - a.commit.time,
  );
}

/** The commits that name each id. */
async function commitsById(history: History, naming: ItemNaming, pace: Pace): Promise<Map<string, Commit[]>> {
  const byId = new Map<string, Commit[]>();
  await eachPaced([...history.commits.values()], READING_COMMITS, pace, (commit) => {
    for (const id of naming.namedBy(commit).places.keys()) getOrAdd(byId, id, () => []).push(commit);
  });
  return byId;
}

/** Each note's matches in one repo, best first, from a fixed handful of git processes. */
export async function searchRepo(
  context: VaultContext,
  repo: Repo,
  notes: readonly Note[],
  histories: NoteHistories,
): Promise<Map<Note, Match[]>> {
  const [history, stored] = await Promise.all([
    repo.history({ since: -Infinity }),
    context.notes.all(WHOLE_VAULT),
  ]);
  // Every note that has or had an id is needed, so that one item's commits are not taken for another's.
  const asked = new Set(notes.map(({ path }) => path));
  const everyNote = [
    ...notes,
    ...stored.filter(({ path }) => !asked.has(path)),
    ...(await histories.formerNotes()),
  ];
  const holders = groupBy(everyNote, itemId);
  const naming = new ItemNaming([...holders.keys(), ...idsOfNotes(notes, histories)]);
  const byId = await commitsById(history, naming, context.pace);

  const closingsOf = ({ closings }: NoteHistory): Commit[] =>
    [...closings].flatMap((sha) => history.commits.get(sha) ?? []);
  const namingCommits = (note: Note, { ids, titles, changedBy }: NoteHistory): Commit[] =>
    [...ids].flatMap((id) => {
      const isShared = holders.get(id)?.some((other) => other !== note && !titles.has(other.title));
      return (byId.get(id) ?? []).filter(({ sha }) => !isShared || changedBy.has(sha));
    });
  const commitsByNote = new Map(
    notes.map((note) => {
      const own = histories.of(note);
      const commits = unique([...namingCommits(note, own), ...closingsOf(own)]);
      return [note, commits.filter((commit) => mayHoldWork(history, commit))];
    }),
  );
  const commits = unique([...commitsByNote.values()].flat());
  const connections = await Connections.read(context, repo, notes, commits, histories, naming);
  const work = await findWorkCommits(context, repo, history, commits, connections.filesOf);

  const inHead = history.ancestors([history.refs.head ?? '']);
  const matchesOf = (note: Note): Match[] => {
    const own = histories.of(note);
    const closingTimes = closingsOf(own).map(({ time }) => time);
    const candidates = (commitsByNote.get(note) ?? [])
      .filter(({ sha }) => work.has(sha))
      .map((commit) => ({ commit, connection: connections.between(note, commit) }))
      .filter(({ connection }) => namesItem(connection) || turnedDoneByWork(connection));
    return bestFirst(candidates, closingTimes.length > 0 ? Math.max(...closingTimes) : Infinity).map(
      ({ commit, connection }) => ({
        repo,
        commit,
        how: !turnedDoneByWork(connection) ? 'names_id' : namesItem(connection) ? 'both' : 'turned_done',
        isLanded: history.landed.has(commit),
        isInHead: inHead.has(commit),
        isBeforeReopening: commit.time <= (own.reopening?.time ?? -Infinity),
      }),
    );
  };
  return new Map(
    await mapPaced(notes, 'Weighing commits', context.pace, (note) => [note, matchesOf(note)] as const),
  );
}
