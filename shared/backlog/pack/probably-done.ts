import { plural } from '../../base/text';
import type { Note } from '../../document/notes/note';
import type { SignsOfDone } from '../evidence/signs-of-done';
import { suggestionLine } from '../evidence/wording';
import { hasTick } from '../state/open-item';
import { inert } from './pack-lines';

/** Why an open item is probably done, or null when too little speaks for that. */
export async function whyProbablyDone(note: Note, { suggestions }: SignsOfDone): Promise<string | null> {
  // The Markdown parser is loaded only for a note that has a tick.
  const { ticked, total } = hasTick(note)
    ? (await import('../../document/notes/boxes')).acceptanceBoxes(note)
    : { ticked: 0, total: 0 };
  const commit = suggestions.find(({ probable }) => probable);
  const reasons = [
    ...(commit ? [inert(suggestionLine(commit), 260)] : []),
    ...(total > 0 && ticked === total ? [`every box is ticked (${plural(total, 'box', 'boxes')})`] : []),
  ];
  return reasons.join('; ') || null;
}
