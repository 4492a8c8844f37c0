import { getOrAdd } from '../../base/collections';
import { GitFailure, orFailure } from '../../repo/git/git';
import { failed, NO_REPO, notFound, tooShallow } from '../../repo/git/obstacle';
import type { Obstacle } from '../../repo/git/obstacle';
import type { Repo } from '../../repo/git/repo';
import type { Note } from '../../document/notes/note';
import { repoOfNotes } from './context';
import type { VaultContext } from './context';
import { readNoteHistories } from './note-history';
import type { HowFarBack, NoteHistories } from './note-history';
import { searchRepo } from './search';
import type { Match } from './search';
import { hasOwnRepo, placeNotes } from '../../engine/placement';
import type { Placement } from '../../engine/placement';

/** What a search of history found for one note. */
export interface SearchResult {
  /** Best first. */
  readonly matches: Match[];
  /** The repos in which the item may have been done. */
  readonly repos: readonly Repo[];
  /** Why there may be more than was found. */
  obstacle: Obstacle | null;
}

export interface Search {
  readonly resultFor: (note: Note) => SearchResult;
  /** The repos that could be searched, each with the histories of the notes. */
  readonly searched: ReadonlyMap<Repo, NoteHistories>;
}

/**
 * A note that has a repo of its own is searched only there. Any other may have been done in any repo that was
 * given, but not in one that merely is the current folder, or backs the vault up.
 */
function startSearch({ repos }: VaultContext, placement: Placement): SearchResult {
  const { repo, obstacle } = placement;
  const isOwn = hasOwnRepo(placement);
  if (isOwn && !repo) return { matches: [], repos: [], obstacle };
  const searched =
    isOwn && repo ? [repo] : repos.known.filter((one) => repos.given.includes(one) || one.roles.vaultFolder);
  const [missing] = isOwn ? [] : repos.broken;
  const shallow = searched.find(({ isShallow }) => isShallow);
  const none = searched.length > 0 ? null : NO_REPO;
  return {
    matches: [],
    repos: searched,
    obstacle: missing ? notFound(missing) : shallow ? tooShallow(shallow) : none,
  };
}

/** Finds the commits that name each note or turned it done. A failure of git is an obstacle, and not an error. */
export async function searchHistory(
  context: VaultContext,
  notes: readonly Note[],
  howFarBack?: HowFarBack,
): Promise<Search> {
  const placements = await placeNotes(context.repos, notes);
  const results = new Map(
    notes.map((note, index) => [note, startSearch(context, placements[index] as Placement)]),
  );
  const resultFor = (note: Note): SearchResult =>
    results.get(note) ?? { matches: [], repos: [], obstacle: null };
  const byRepo = new Map<Repo, Note[]>(context.repos.known.map((repo) => [repo, []]));
  for (const note of notes) {
    for (const repo of resultFor(note).repos) getOrAdd(byRepo, repo, () => []).push(note);
  }
  const historiesByHolder = new Map<Repo | null, Promise<NoteHistories>>();
  const searched = new Map<Repo, NoteHistories>();
  const search = async (repo: Repo, group: readonly Note[]): Promise<void> => {
    const holder = repoOfNotes(context, repo);
    const histories = await getOrAdd(historiesByHolder, holder, () =>
      readNoteHistories(context, holder, notes, howFarBack),
    );
    for (const [note, matches] of await searchRepo(context, repo, group, histories)) {
      resultFor(note).matches.push(...matches);
      resultFor(note).obstacle ??= histories.obstacle;
    }
    searched.set(repo, histories);
  };
  for (const [repo, group] of byRepo) {
    const outcome = group.length > 0 ? await orFailure(search(repo, group)) : null;
    if (outcome instanceof GitFailure) for (const note of group) resultFor(note).obstacle = failed(outcome);
  }
  return { resultFor, searched };
}
