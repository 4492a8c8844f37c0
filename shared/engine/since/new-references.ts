import { groupBy } from '../../base/collections';
import type { Diagnostic } from '../../references/diagnostic';

/**
 * The one meaning of "new": a fingerprint that stands more often than before. Where it stood before too, those on
 * lines that did not change are the old ones.
 */
export function newlyBroken(
  now: readonly Diagnostic[],
  before: readonly (Pick<Diagnostic, 'fingerprint'> & { readonly line_text?: string })[],
): Diagnostic[] {
  const known = groupBy(before, ({ fingerprint }) => fingerprint);
  const old = new Set(
    [...groupBy(now, ({ fingerprint }) => fingerprint)].flatMap(([fingerprint, same]) => {
      const earlier = known.get(fingerprint) ?? [];
      const oldLines = new Set(earlier.map(({ line_text: line }) => line?.trim()));
      const isEdited = ({ line_text: line }: Diagnostic): number => Number(!oldLines.has(line.trim()));
      return same.toSorted((a, b) => isEdited(a) - isEdited(b)).slice(0, earlier.length);
    }),
  );
  return now.filter((diagnostic) => !old.has(diagnostic));
}
