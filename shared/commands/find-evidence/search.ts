import { unique } from '../../base/collections';
import type { Workspace } from '../../audit/workspace';
import type { Commit } from '../../git/history';
import { mergedPullRequest } from '../../git/messages';
import type { Repo } from '../../git/repo';
import type { Note } from '../../notes/note';
import { WHOLE_VAULT } from '../../vault/listing';
import { Clues } from './clues';
import type { Clue } from './clues';
import type { Life, Lives } from './lives';
import { workIn } from './work';

export type How = 'names_id' | 'turned_done' | 'both';

/** A commit that changes code, was not reverted, and is tied to a note. */
export interface Match {
  readonly repo: Repo;
  readonly commit: Commit;
  readonly how: How;
  readonly isLanded: boolean;
  /** It is older than the last time that the note went from done back to open. */
  readonly isBeforeReopening: boolean;
}

/** Lower is better. */
function rank({ named, turnedDone, isForOthers }: Clue): number {
  if (named === 'subject') return turnedDone ? 0 : 1;
  if (turnedDone) return named ? 2 : isForOthers ? 5 : 3;
  return 4;
}

/** Among equals: what came before the note was closed, then a PR before its parts, then the newest. */
function bestFirst(clues: readonly Clue[], { closings }: Life): Clue[] {
  const closedAt = closings.size > 0 ? Math.max(...[...closings].map(({ time }) => time)) : Infinity;
  const lateness = ({ commit }: Clue): number => Math.max(0, commit.time - closedAt);
  const isPart = ({ commit }: Clue): number => Number(mergedPullRequest(commit.message) === null);
  return [...clues].sort(
    (a, b) =>
      rank(a) - rank(b) ||
      lateness(a) - lateness(b) ||
      isPart(a) - isPart(b) ||
      b.commit.time - a.commit.time,
  );
}

/** Each note's matches in one repo, best first, from a fixed handful of git processes. */
export async function searchRepo(
  workspace: Workspace,
  repo: Repo,
  notes: readonly Note[],
  { byNote, former }: Lives,
): Promise<Map<Note, Match[]>> {
  const [history, stored] = await Promise.all([
    repo.history({ since: -Infinity }),
    workspace.notes.all(WHOLE_VAULT),
  ]);
  const asked = new Set(notes.map(({ path }) => path));
  const others = stored.filter(({ path }) => !asked.has(path));
  const clues = new Clues(history, byNote.values(), [...notes, ...others, ...former]);
  const cases = notes.flatMap((note) => {
    const life = byNote.get(note);
    return life ? { note, life, clues: clues.about(note, life) } : [];
  });
  const commits = unique(cases.flatMap((one) => one.clues.map(({ commit }) => commit)));
  const work = await workIn(workspace, repo, history, commits, byNote.values());

  const matchesOf = (all: readonly Clue[], life: Life): Match[] => {
    const sound = all
      .filter(({ commit }) => work.has(commit))
      .map((clue) => ({ ...clue, turnedDone: clue.turnedDone && !work.get(clue.commit)?.isHousekeeping }))
      .filter(({ named, turnedDone }) => named !== null || turnedDone);
    return bestFirst(sound, life).map(({ commit, named, turnedDone }) => ({
      repo,
      commit,
      how: !turnedDone ? 'names_id' : named ? 'both' : 'turned_done',
      isLanded: !!work.get(commit)?.isLanded,
      isBeforeReopening: commit.time <= (life.reopening?.time ?? -Infinity),
    }));
  };
  return new Map(cases.map((one) => [one.note, matchesOf(one.clues, one.life)]));
}
