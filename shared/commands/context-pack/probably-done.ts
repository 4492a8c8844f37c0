import type { Workspace } from '../../audit/workspace';
import { plural } from '../../base/text';
import { suggestCommits } from '../../evidence/suggestions';
import type { Suggestion } from '../../evidence/suggestions';
import { suggestionLine } from '../../evidence/wording';
import { acceptanceBoxes } from '../../notes/boxes';
import type { Note } from '../../notes/note';
import { inert } from './pack-lines';

/** What speaks for an open item being finished already. */
export interface SignsOfDone {
  /** Why it is probably done, or null when too little speaks for that. */
  readonly reason: string | null;
  readonly suggestions: readonly Suggestion[];
}

export async function findSignsOfDone(
  workspace: Workspace,
  notes: readonly Note[],
): Promise<Map<Note, SignsOfDone>> {
  const suggested = notes.length > 0 ? await suggestCommits(workspace, notes) : null;
  const signsOf = (note: Note): SignsOfDone => {
    const suggestions = suggested?.get(note) ?? [];
    const commit = suggestions.find(({ probable }) => probable);
    const { ticked, total } = acceptanceBoxes(note);
    const reasons = [
      ...(commit ? [inert(suggestionLine(commit), 260)] : []),
      ...(total > 0 && ticked === total ? [`every box is ticked (${plural(total, 'box', 'boxes')})`] : []),
    ];
    return { reason: reasons.join('; ') || null, suggestions };
  };
  return new Map(notes.map((note) => [note, signsOf(note)]));
}
