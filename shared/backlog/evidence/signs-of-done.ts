import { contentKey } from '../../base/cache';
import { unique } from '../../base/collections';
import type { Note } from '../../document/notes/note';
import { readSessions } from '../../document/notes/session';
import type { Workspace } from '../../engine/workspace';
import { GitFailure, orFailure } from '../../repo/git/git';
import type { Assessment } from '../audit/assessment';
import type { Boxes } from '../../document/notes/boxes';
import type { Suggestion } from '../state/suggestion';

/** What speaks for an open item being finished already. */
export interface SignsOfDone {
  readonly suggestions: readonly Suggestion[];
  readonly boxes: Boxes;
  /** Why history could not be searched to its end, or null. */
  readonly obstacle: string | null;
}

async function searchForSigns(workspace: Workspace, notes: readonly Note[]): Promise<SignsOfDone[]> {
  const [{ searchHistory }, { NOTE_HISTORY_COMMITS, suggestFromSearch }, { acceptanceBoxes }] =
    await Promise.all([import('./matches'), import('./suggestions'), import('../../document/notes/boxes')]);
  const search = await searchHistory(workspace, notes, { maxCommits: NOTE_HISTORY_COMMITS });
  const suggested = await suggestFromSearch(workspace, notes, search);
  return notes.map((note) => {
    const { obstacle } = search.resultFor(note);
    return {
      suggestions: suggested.get(note) ?? [],
      boxes: acceptanceBoxes(note),
      obstacle: !obstacle || obstacle.cause === 'no_repo' ? null : obstacle.message,
    };
  });
}

/** Stands for all that the search depends on, apart from the item itself. It is null where git cannot say. */
async function historyKey(workspace: Workspace, items: readonly Assessment[]): Promise<string | null> {
  const { repos, settings, vault, notes, scope } = workspace;
  const searched = unique([...repos.known, ...items.flatMap(({ facts }) => facts.placement.repo ?? [])]);
  const tips = await orFailure(
    Promise.all(searched.map(async (repo) => [repo.name, repo.isShallow, await repo.refs()])),
  );
  if (tips instanceof GitFailure) return null;
  const names = (await notes.all(scope)).map(({ path, id, title }) => [path, id, title]);
  const sessionsOnItems = (await readSessions(vault, notes))
    .map(({ note }) => note.text)
    .filter((text) => text.includes('backlog_item:'));
  return contentKey(JSON.stringify([tips, settings, names, sessionsOnItems]));
}

/** Searches history for the work on some open items. That takes longer than an audit, so the answers are cached. */
export async function findSignsOfDone(
  workspace: Workspace,
  items: readonly Assessment[],
): Promise<Map<Note, SignsOfDone>> {
  if (items.length === 0) return new Map();
  const table = workspace.cache.table<SignsOfDone>('signs-of-done', workspace.vault.root);
  const history = await historyKey(workspace, items);
  const keyOf = ({ path, text }: Note): string => contentKey(history ?? '', path, text);
  const signs = new Map<Note, SignsOfDone>();
  for (const { note } of items) {
    const cached = table.get(keyOf(note));
    if (cached) signs.set(note, cached);
  }
  const unknown = items.flatMap(({ note }) => (signs.has(note) ? [] : note));
  const found = unknown.length > 0 ? await searchForSigns(workspace, unknown) : [];
  unknown.forEach((note, index) => {
    const one = found[index] as SignsOfDone;
    signs.set(note, one);
    if (history !== null && one.obstacle === null && !workspace.host.signal?.aborted)
      table.set(keyOf(note), one);
  });
  workspace.cache.save();
  return signs;
}
