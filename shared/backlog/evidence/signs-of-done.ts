import { contentKey } from '../../base/cache';
import { unique } from '../../base/collections';
import type { Note } from '../../document/notes/note';
import { readSessions } from '../../document/notes/session';
import type { Workspace } from '../../engine/workspace';
import { GitFailure, orFailure } from '../../repo/git/git';
import type { Assessment } from '../audit/assessment';
import type { Suggestion } from '../state/suggestion';

/** What speaks for an open item being finished already. */
export interface SignsOfDone {
  readonly suggestions: readonly Suggestion[];
  /** Why history could not be searched to its end, or null. */
  readonly obstacle: string | null;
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

/** Searching history takes longer than an audit, so each item's answer is cached until a ref or a note changes. */
async function searchCached(
  workspace: Workspace,
  question: string,
  items: readonly Assessment[],
  search: (items: readonly Assessment[]) => Promise<Map<Note, SignsOfDone>>,
): Promise<Map<Note, SignsOfDone>> {
  if (items.length === 0) return new Map();
  const table = workspace.cache.table<SignsOfDone>(question, workspace.vault.root);
  const history = await historyKey(workspace, items);
  const keyOf = ({ path, text }: Note): string => contentKey(history ?? '', path, text);
  const signs = new Map<Note, SignsOfDone>();
  for (const { note } of items) {
    const cached = table.get(keyOf(note));
    if (cached) signs.set(note, cached);
  }
  const unknown = items.filter(({ note }) => !signs.has(note));
  const found = unknown.length > 0 ? await search(unknown) : null;
  for (const { note } of unknown) {
    const one = found?.get(note) ?? { suggestions: [], obstacle: null };
    signs.set(note, one);
    if (history !== null && one.obstacle === null && !workspace.host.signal?.aborted)
      table.set(keyOf(note), one);
  }
  workspace.cache.save();
  return signs;
}

/** The commits that may have done some open items. */
export function findSignsOfDone(
  workspace: Workspace,
  items: readonly Assessment[],
): Promise<Map<Note, SignsOfDone>> {
  return searchCached(workspace, 'signs-of-done', items, async (unknown) =>
    (await import('./work-on-items')).searchForSigns(workspace, unknown),
  );
}

/** For those of some open items that are probably done, the commit that did them. It suits a whole backlog. */
export async function findProbableWork(
  workspace: Workspace,
  items: readonly Assessment[],
): Promise<Map<Note, Suggestion>> {
  const signs = await searchCached(workspace, 'probable-work', items, async (unknown) =>
    (await import('./work-on-items')).searchWhereMentioned(workspace, unknown),
  );
  return new Map(
    [...signs].flatMap(([note, { suggestions }]) => {
      const commit = suggestions.find(({ probable }) => probable);
      return commit ? [[note, commit] as const] : [];
    }),
  );
}
