import { newlyBroken } from '../engine/urgency';
import { countLines } from '../ui/wording';
import { breakagesOf } from './breakages';
import type { Entries } from './group';
import type { Group } from './groups';
import type { RowContent } from './row';
import type { RowContents } from './row-contents';

function listOf<T>(
  items: readonly T[],
  toRows: (item: T) => RowContent | RowContent[],
): Omit<Entries, 'action'> {
  return {
    shownCount: items.length,
    count: items.length,
    rows: (limit) => items.slice(0, limit).flatMap(toRows),
  };
}

/** A group lists commits, blocks or notes. The number in its heading counts what its title names. */
export function entriesOf({ key, findings }: Group, contents: RowContents): Omit<Entries, 'action'> {
  if (key !== 'wrong' && key !== 'false' && key !== 'reopened' && key !== 'likely')
    return listOf(findings, (finding) => contents.ofNote(finding));
  const diagnostics = findings.flatMap((finding) => newlyBroken(finding, key));
  const shownCount = countLines(diagnostics);
  if (key === 'likely') return { ...listOf(findings, (finding) => contents.ofDoubts(finding)), shownCount };
  if (key !== 'wrong') return listOf(diagnostics, (statement) => contents.ofBlock(statement));
  return { ...listOf(breakagesOf(findings), (breakage) => contents.ofBreakage(breakage)), shownCount };
}
