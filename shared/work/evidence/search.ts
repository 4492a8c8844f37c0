import { posix } from 'node:path';
import { unique } from '../../base/collections';
import type { PathTest } from '../../base/globs';
import type { Workspace } from '../../freshness/workspace';
import { changesIn, stepOf } from '../../git/diffs';
import type { Commit, History } from '../../git/history';
import { landingsOf } from '../../git/landing';
import { mergedPullRequest } from '../../git/messages';
import type { Repo } from '../../git/repo';
import type { Note } from '../../notes/note';
import { inScope, isMarkdown, WHOLE_VAULT } from '../../vault/listing';
import { Clues } from './clues';
import type { Clue } from './clues';
import { newLife, traceLives } from './lives';
import type { Life, Lives } from './lives';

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

/** A commit that changes more notes than this is housekeeping, whichever of them it turns done. */
export const MAX_NOTES_CHANGED = 4;

/** Today's settings do not cover notes named by `--include`, or the folders that notes were once kept in. */
function noteTest({ scope }: Workspace, { roles }: Repo, lives: Iterable<Life>): PathTest {
  const { vaultFolder, isVaultFile } = roles;
  if (vaultFolder === null) return () => false;
  const paths = new Set([...lives].flatMap((life) => [...life.paths]));
  const folders = new Set([...paths].map((path) => posix.dirname(path)).filter((folder) => folder !== '.'));
  const isAudited = inScope(scope);
  return (path) =>
    isMarkdown(path) &&
    (isVaultFile(path) ||
      paths.has(path) ||
      folders.has(posix.dirname(path)) ||
      (vaultFolder === '' && isAudited(path)));
}

interface Work {
  readonly isLanded: boolean;
  readonly isBulk: boolean;
}

/** Those of some commits that change code and stand. */
async function workIn(
  repo: Repo,
  history: History,
  commits: readonly Commit[],
  isNote: PathTest,
): Promise<Map<Commit, Work>> {
  const landed = commits.filter((commit) => history.landed.has(commit));
  const [landings, changes] = await Promise.all([
    landingsOf(repo, history, landed),
    changesIn(repo.git, commits.map(stepOf)),
  ]);
  const work = new Map<Commit, Work>();
  for (const [index, commit] of commits.entries()) {
    const paths = changes[index]?.map(({ path }) => path) ?? [];
    const landing = landings.get(commit);
    if ((landing && landing.kind !== 'landed') || !paths.some((path) => repo.counts(path) && !isNote(path)))
      continue;
    work.set(commit, { isLanded: !!landing, isBulk: paths.filter(isNote).length > MAX_NOTES_CHANGED });
  }
  return work;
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

/**
 * Each note's matches in one repo, best first, from a fixed handful of git processes.
 * `depth` limits how many commits back the notes' own files are followed.
 */
export async function searchRepo(
  workspace: Workspace,
  repo: Repo,
  notes: readonly Note[],
  depth = Infinity,
): Promise<Map<Note, Match[]>> {
  const [history, stored] = await Promise.all([
    repo.history({ since: -Infinity }),
    workspace.notes.all(WHOLE_VAULT),
  ]);
  const { byNote, former }: Lives =
    repo.roles.vaultFolder === null
      ? { byNote: new Map(notes.map((note) => [note, newLife(note)])), former: [] }
      : await traceLives(workspace, repo, [...history.commits.values()].slice(0, depth), notes);
  const asked = new Set(notes.map(({ path }) => path));
  const others = stored.filter(({ path }) => !asked.has(path));
  const clues = new Clues(history, byNote.values(), [...notes, ...others, ...former]);
  const cases = [...byNote].map(([note, life]) => ({ note, life, clues: clues.about(note, life) }));
  const commits = unique(cases.flatMap((one) => one.clues.map(({ commit }) => commit)));
  const work = await workIn(repo, history, commits, noteTest(workspace, repo, byNote.values()));

  const matchesOf = (all: readonly Clue[], life: Life): Match[] => {
    const sound = all
      .filter(({ commit }) => work.has(commit))
      .map((clue) => ({ ...clue, turnedDone: clue.turnedDone && !work.get(clue.commit)?.isBulk }))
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
