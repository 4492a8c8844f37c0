import { groupBy } from '../../shared/base/collections';
import { compareText } from '../../shared/base/text';
import type { Finding } from '../../shared/backlog/state/finding';
import { newlyBroken } from '../engine/urgency';
import { isWrongFromStart } from '../ui/wording';
import type { Diagnostic } from '../../shared/references/diagnostic';

/** The references that one commit broke, in all notes. */
export interface Breakage {
  readonly key: string;
  /** The commit, or `uncommitted`, or `missing` for references to what never existed. */
  readonly origin: string;
  readonly repo: string | null;
  readonly commit: Diagnostic['removed_in'];
  readonly references: readonly Diagnostic[];
}

function originOf(reference: Diagnostic): string {
  return reference.removed_by ?? (isWrongFromStart(reference) ? 'missing' : 'uncommitted');
}

/** Uncommitted changes first, then the newest commit, and what never existed last. */
export function breakagesOf(findings: readonly Finding[]): Breakage[] {
  const breakages = [...groupBy(findings, ({ source_repo: repo }) => repo)].flatMap(([repo, ofRepo]) => {
    const wrong = ofRepo.flatMap((finding) => newlyBroken(finding, 'wrong'));
    return [...groupBy(wrong, originOf)].map(([origin, references]) => ({
      key: `${origin} ${repo}`,
      origin,
      repo,
      commit: references[0]?.removed_in,
      references,
    }));
  });
  const placeOf = ({ origin }: Breakage): number => ({ uncommitted: -1, missing: 1 })[origin] ?? 0;
  return breakages.sort(
    (a, b) => placeOf(a) - placeOf(b) || compareText(b.commit?.date ?? '', a.commit?.date ?? ''),
  );
}
