import { unique } from '../../base/collections';
import { mapPaced } from '../../base/pace';
import { GitFailure, orFailure } from '../../repo/git/git';
import type { Commit } from '../../repo/git/history';
import { subjectOf } from '../../repo/git/messages';
import type { Repo } from '../../repo/git/repo';
import { DAY } from '../../document/notes/dates';
import type { Note } from '../../document/notes/note';
import { TIES, tieOf } from '../state/tie';
import type { Connection } from '../state/tie';
import { findWorkCommits, mayHoldWork } from './commit-work';
import { Connections } from './connections';
import type { VaultContext } from './context';
import { itemDates } from './item-dates';
import { searchHistory } from './matches';
import type { Search } from './matches';
import type { NoteHistories } from './note-history';
import { CommitRanking } from './ranking';
import type { Match } from './search';
import { Subjects } from './subjects';
import { HOW, whyLikely } from './wording';
import type { Suggestion } from '../state/suggestion';

interface Scored {
  readonly suggestion: Suggestion;
  readonly score: number;
}

const MAX_SUGGESTIONS = 3;
/** Someone is waiting for the answer, so the notes' own files are followed only this many commits back. */
export const NOTE_HISTORY_COMMITS = 2000;
/** More commits than are shown are looked at closely, because some turn out to be reverted. */
const SPARE_CANDIDATES = 5;
/** The score of `CommitRanking` from which a commit whose subject is like the title is probably the work. */
const PROBABLE_SCORE = 1.5;
/** A commit is left out when the best one scores this many times as much. */
const FAR_BEHIND = 3;
const OTHER_ITEM_FACTOR = 0.5;

/**
 * The score from which a commit is worth a look. A done item surely has a commit. Most open ones have none, and
 * the longer the history, the more alike some commit is by chance.
 */
function lowestScore({ stage }: Note, signs: Connection, commitCount: number): number {
  const byChance = stage === 'done' || signs.isInSession ? 0 : Math.min(0.9, Math.log(commitCount) / 8);
  return Math.max(byChance, tieOf(signs, false) === 'none' ? 0.6 : 0);
}

function describe(
  repo: Repo,
  { sha, message }: Commit,
): Pick<Suggestion, 'source_commit' | 'source_repo' | 'subject'> {
  return { source_commit: sha, source_repo: repo.name, subject: subjectOf(message) };
}

/** Whoever verified an open note after a commit saw that the commit had not finished it. */
export function isSinceLastCheck({ stage, fields }: Note, { time }: Commit): boolean {
  const isChecked = stage === 'open' && fields.timeKey === 'last_verified_at';
  return !isChecked || time >= (fields.time?.earliest ?? 0) - DAY;
}

function fromMatch(note: Note, { repo, commit, how, isLanded }: Match): Suggestion {
  return {
    ...describe(repo, commit),
    why: `${HOW[how]}${isLanded ? '' : ', and has not landed'}`,
    tie: how === 'turned_done' ? how : 'names_id',
    probable: isLanded && isSinceLastCheck(note, commit),
  };
}

/** The commits of one repo that look like the work on each note, best first. */
async function findLookalikes(
  context: VaultContext,
  repo: Repo,
  notes: readonly Note[],
  histories: NoteHistories,
  limit: number,
): Promise<Map<Note, Scored[]>> {
  const [history, subjects] = await Promise.all([repo.history({ since: -Infinity }), Subjects.read(repo)]);
  const latest = subjects.commits
    .flatMap(({ sha }) => history.commits.get(sha) ?? [])
    .filter((commit) => mayHoldWork(history, commit));
  const connections = await Connections.read(context, repo, notes, latest, histories);
  const ranking = await CommitRanking.of(connections, latest, context.pace);
  const leaders = await mapPaced(notes, 'Looking for likely commits', context.pace, (note) => {
    const own = histories.of(note);
    const ranked = ranking
      .rank(note, itemDates(note, own))
      .filter(({ commit }) => commit.time > (own.reopening?.time ?? -Infinity));
    return { note, ranked: ranked.slice(0, limit + SPARE_CANDIDATES) };
  });
  const commits = unique(leaders.flatMap(({ ranked }) => ranked.map(({ commit }) => commit)));
  const work = await findWorkCommits(context, repo, history, commits, connections.filesOf);

  const suggest = (note: Note, commit: Commit, likeness: number): Scored[] => {
    // What names the item was found by the search, or belongs to another item with the same id.
    const connection = { ...connections.between(note, commit), namedIn: null };
    const tie = tieOf(connection, false);
    // A file that is too busy to tie a commit, or is one of very many, still speaks for a suggestion.
    const named = connections.namedCode(note);
    const files = connections.filesOf(commit).code.map(({ path }) => path);
    const signs = {
      ...connection,
      changesNamed: unique([...connection.changesNamed, ...files.filter((path) => named.includes(path))]),
    };
    const score = likeness * (connection.isForOtherItems ? OTHER_ITEM_FACTOR : 1);
    if (!work.has(commit.sha) || score < lowestScore(note, signs, latest.length)) return [];
    const isLanded = history.landed.has(commit);
    const isAlike = connection.titleWords.length > 1 && score >= PROBABLE_SCORE;
    const probable = isAlike && isLanded && !connection.filesItem && isSinceLastCheck(note, commit);
    const why = `${whyLikely(signs)}${isLanded ? '' : ', and has not landed'}`;
    return [{ suggestion: { ...describe(repo, commit), why, tie, probable }, score }];
  };
  return new Map(
    await mapPaced(leaders, 'Weighing commits', context.pace, ({ note, ranked }): [Note, Scored[]] => [
      note,
      ranked.flatMap(({ commit, score }) => suggest(note, commit, score)),
    ]),
  );
}

/** The same as `suggestCommits`, for a caller that has searched history for these notes already. */
export async function suggestFromSearch(
  context: VaultContext,
  notes: readonly Note[],
  { resultFor, searched }: Search,
  limit = MAX_SUGGESTIONS,
): Promise<Map<Note, Suggestion[]>> {
  const lookalikes: Map<Note, Scored[]>[] = [];
  for (const [repo, histories] of searched) {
    const group = notes.filter((note) => resultFor(note).repos.includes(repo));
    const found =
      group.length > 0 && (await orFailure(findLookalikes(context, repo, group, histories, limit)));
    if (found && !(found instanceof GitFailure)) lookalikes.push(found);
  }
  const suggestionsFor = (note: Note): Suggestion[] => {
    const matches = resultFor(note).matches.filter(({ isBeforeReopening }) => !isBeforeReopening);
    const others = lookalikes
      .flatMap((found) => found.get(note) ?? [])
      .sort((a, b) => b.score - a.score || TIES.indexOf(a.suggestion.tie) - TIES.indexOf(b.suggestion.tie))
      .filter(({ score }, _index, [best]) => score * FAR_BEHIND >= (best?.score ?? 0))
      .map(({ suggestion }) => suggestion)
      .filter(({ source_commit: sha }) => !matches.some(({ commit }) => commit.sha === sha));
    return [...matches.map((match) => fromMatch(note, match)), ...others]
      .slice(0, limit)
      .map((one) =>
        context.repos.areSeveral ? { ...one, why: `is in ${one.source_repo}; ${one.why}` } : one,
      );
  };
  return new Map(notes.map((note) => [note, suggestionsFor(note)]));
}

/**
 * For each note, open or done, the commits that probably did its work, best first. No commit is suggested
 * for being recent. Where git cannot say, there are none.
 */
export async function suggestCommits(
  context: VaultContext,
  notes: readonly Note[],
  limit = MAX_SUGGESTIONS,
): Promise<Map<Note, Suggestion[]>> {
  const search = await searchHistory(context, notes, { maxCommits: NOTE_HISTORY_COMMITS });
  return suggestFromSearch(context, notes, search, limit);
}
