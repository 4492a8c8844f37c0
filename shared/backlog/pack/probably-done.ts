import type { Workspace } from '../../engine/workspace';
import { contentKey } from '../../base/cache';
import { plural } from '../../base/text';
import type { Suggestion } from '../evidence/suggestions';
import { suggestionLine } from '../evidence/wording';
import { GitFailure, orFailure } from '../../repo/git/git';
import type { Note } from '../../document/notes/note';
import type { PackInputs } from './pack-inputs';
import { inert } from './pack-lines';

/** What speaks for an open item being finished already. */
export interface SignsOfDone {
  /** Why it is probably done, or null when too little speaks for that. */
  readonly reason: string | null;
  readonly suggestions: readonly Suggestion[];
  /** Why history could not be searched to its end, or null. */
  readonly obstacle: string | null;
}

async function searchForSigns(workspace: Workspace, notes: readonly Note[]): Promise<SignsOfDone[]> {
  const [{ searchHistory }, { NOTE_HISTORY_COMMITS, suggestFromSearch }, { acceptanceBoxes }] =
    await Promise.all([
      import('../evidence/matches'),
      import('../evidence/suggestions'),
      import('../../document/notes/boxes'),
    ]);
  const search = await searchHistory(workspace, notes, { maxCommits: NOTE_HISTORY_COMMITS });
  const suggested = await suggestFromSearch(workspace, notes, search);
  return notes.map((note) => {
    const suggestions = suggested.get(note) ?? [];
    const commit = suggestions.find(({ probable }) => probable);
    const { ticked, total } = acceptanceBoxes(note);
    const reasons = [
      ...(commit ? [inert(suggestionLine(commit), 260)] : []),
      ...(total > 0 && ticked === total ? [`every box is ticked (${plural(total, 'box', 'boxes')})`] : []),
    ];
    const { obstacle } = search.resultFor(note);
    const isKnown = !obstacle || obstacle.cause === 'no_repo';
    return { reason: reasons.join('; ') || null, suggestions, obstacle: isKnown ? null : obstacle.message };
  });
}

/** Stands for all that the search depends on, apart from the item itself. It is null where git cannot say. */
async function historyKey(
  { repos, settings }: Workspace,
  { assessments, sessions }: PackInputs,
): Promise<string | null> {
  const tips = await orFailure(
    Promise.all(repos.known.map(async (repo) => [repo.name, repo.isShallow, await repo.refs()])),
  );
  if (tips instanceof GitFailure) return null;
  const items = assessments.map(({ note }) => [note.path, note.id, note.title]);
  const sessionsOnItems = sessions
    .map(({ note }) => note.text)
    .filter((text) => text.includes('backlog_item:'));
  return contentKey(JSON.stringify([tips, settings, items, sessionsOnItems]));
}

/** Searches history for the work on some open items. That takes longer than an audit, so the answers are cached. */
export async function findSignsOfDone(
  workspace: Workspace,
  inputs: PackInputs,
  notes: readonly Note[],
): Promise<Map<Note, SignsOfDone>> {
  if (notes.length === 0) return new Map();
  const table = workspace.cache.table<SignsOfDone>('signs-of-done', workspace.vault.root);
  const history = await historyKey(workspace, inputs);
  const keyOf = ({ path, text }: Note): string => contentKey(history ?? '', path, text);
  const signs = new Map<Note, SignsOfDone>();
  for (const note of notes) {
    const cached = table.get(keyOf(note));
    if (cached) signs.set(note, cached);
  }
  const unknown = notes.filter((note) => !signs.has(note));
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
