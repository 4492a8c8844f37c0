import { groupBy } from '../../shared/base/collections';
import { compareText } from '../../shared/base/text';
import type { Finding } from '../../shared/backlog/state/finding';
import { newlyBroken } from '../engine/urgency';
import { isWrongFromStart } from '../ui/wording';
import type { Diagnostic } from '../../shared/references/diagnostic';

/** The references that one commit broke, in all notes. */
export interface Breakage {
  /** The commit, or `uncommitted`, or `missing` for references to what never existed. */
  readonly key: string;
  readonly commit: Diagnostic['removed_in'];
  readonly references: readonly Diagnostic[];
}

function breakageKey(reference: Diagnostic): string {
  return reference.removed_by ?? (isWrongFromStart(reference) ? 'missing' : 'uncommitted');
}

/** Uncommitted changes first, then the newest commit, and what never existed last. */
export function breakagesOf(findings: readonly Finding[]): Breakage[] {
  const byKey = groupBy(findings.flatMap(newlyBroken), breakageKey);
  const placeOf = ({ key }: Breakage): number => ({ uncommitted: -1, missing: 1 })[key] ?? 0;
  return [...byKey]
    .map(([key, references]) => ({ key, commit: references[0]?.removed_in, references }))
    .sort((a, b) => placeOf(a) - placeOf(b) || compareText(b.commit?.date ?? '', a.commit?.date ?? ''));
}
