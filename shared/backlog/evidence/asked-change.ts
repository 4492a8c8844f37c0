import { oneLine } from '../../base/text';
import type { Diagnostic } from '../../references/diagnostic';
import type { Assessment } from '../audit/assessment';
import type { Suggestion } from '../state/suggestion';
import { isAllAbout } from './words';

/** A line that told of a removal or a move before any commit had made it was asking for one. */
function isRequest({ signals }: Diagnostic): boolean {
  return signals.includes('says-removed') && !signals.includes('written-after');
}

/**
 * The commit that made the one removal or move which an item is about, whatever its message says. "Move `a.ts` into
 * its own package" is such an item, and a larger one that has this among its steps is not.
 */
export function askedChange({ note, finding }: Assessment): Suggestion | null {
  const line = finding.broken
    .filter(isRequest)
    .find(({ line_text: text, moved_to: place = '' }) => isAllAbout(note, [text, place]));
  if (!line?.removed_by || !line.removed_in || finding.source_repo === null) return null;
  return {
    source_commit: line.removed_by,
    source_repo: finding.source_repo,
    subject: line.removed_in.subject,
    why: `${line.status === 'moved' ? 'moves' : 'removes'} ${oneLine(line.text)}, as it asks`,
    tie: 'touches_named',
    probable: true,
  };
}

/** Puts that commit first, unless another is probably the work. */
export function withAskedChange(
  item: Assessment,
  suggestions: readonly Suggestion[] = [],
): readonly Suggestion[] {
  const asked =
    item.note.stage === 'open' && !suggestions.some(({ probable }) => probable) && askedChange(item);
  return asked
    ? [asked, ...suggestions.filter((one) => one.source_commit !== asked.source_commit)]
    : suggestions;
}
