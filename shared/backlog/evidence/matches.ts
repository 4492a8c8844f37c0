import { getOrAdd } from '../../base/collections';
import { GitFailure, orFailure } from '../../repo/git/git';
import { failed, NO_REPO, notFound, tooShallow } from '../../repo/git/obstacle';
import type { Obstacle } from '../../repo/git/obstacle';
import { repoWithCommit } from '../../repo/git/repo';
import type { Repo } from '../../repo/git/repo';
import { parseCommit } from '../../document/notes/identifiers';
import type { Note } from '../../document/notes/note';
import { repoOfNotes } from './context';
import type { VaultContext } from './context';
import { readNoteHistories } from './note-history';
import type { HowFarBack, NoteHistories } from './note-history';
import { searchRepo } from './search';
import type { Match } from './search';

/** What a search of history found for one note. */
export interface SearchResult {
  /** Best first. */
  readonly matches: Match[];
  /** Why there may be more than was found. */
  obstacle: Obstacle | null;
}

export interface Search {
  readonly resultFor: (note: Note) => SearchResult;
  /** The repos that could be searched, each with the histories of the notes. */
  readonly searched: ReadonlyMap<Repo, NoteHistories>;
}

/**
 * The repos in which an item may have been done. For a note that names none, that is any repo that was given.
 * A repo that merely is the current folder, or backs the vault up, has ids and commits of its own.
 */
export function reposOf({ repos }: VaultContext, { fields, stage }: Note): readonly Repo[] {
  // An open note's commit shows which repo it is about. A done note's may be the wrong one.
  const prefix = stage === 'open' && fields.repo === null ? parseCommit(fields.commit ?? '') : null;
  const own = prefix === null ? undefined : repoWithCommit(repos.known, prefix);
  if (own) return [own];
  return fields.repo === null
    ? repos.known.filter((repo) => repos.given.includes(repo) || repo.roles.vaultFolder)
    : [repos.named(fields.repo).repo].filter((repo) => repo !== null);
}

function obstacleTo(context: VaultContext, note: Note): Obstacle | null {
  const { repo: name } = note.fields;
  const mapping = name === null ? context.repos.broken[0] : context.repos.named(name);
  if (mapping && !mapping.repo) return notFound(mapping);
  const repos = reposOf(context, note);
  const shallow = repos.find(({ isShallow }) => isShallow);
  return shallow ? tooShallow(shallow) : repos.length > 0 ? null : NO_REPO;
}

/** Finds the commits that name each note or turned it done. A failure of git is an obstacle, and not an error. */
export async function searchHistory(
  context: VaultContext,
  notes: readonly Note[],
  howFarBack?: HowFarBack,
): Promise<Search> {
  const results = new Map<Note, SearchResult>();
  const resultFor = (note: Note): SearchResult =>
    getOrAdd(results, note, () => ({ matches: [], obstacle: obstacleTo(context, note) }));
  const byRepo = new Map<Repo, Note[]>(context.repos.known.map((repo) => [repo, []]));
  for (const note of notes) {
    for (const repo of reposOf(context, note)) getOrAdd(byRepo, repo, () => []).push(note);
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
