import { dirname, join } from 'node:path';
import { getOrAdd, groupBy } from '../base/collections';
import { statOf } from '../base/paths';
import { GitFailure, orFailure } from '../repo/git/git';
import { failed, NO_REPO } from '../repo/git/obstacle';
import type { Obstacle } from '../repo/git/obstacle';
import { addDocumentSignals } from './document-signals';
import { isSurelyPath } from '../rules/path/tokens';
import { ABSENT, excused, HOLDS, isBreakage } from '../references/outcome';
import type { Citation, Outcome, Outcomes } from '../references/outcome';
import type { Reference } from '../references/reference';
import type { RepoView } from '../references/repo-view';
import type { ReadSubject, Surroundings } from '../references/subject';
import { allRules } from '../rules';

/** For a reference that git gave no answer on. A file that is on disk is still known to be there. */
function withoutGit({ subject, reference }: Citation, obstacle: Obstacle, vaultRoot: string): Outcome {
  const { kind, target, isMoot, isPlanned, isTentative } = reference;
  const bases = [dirname(subject.file), vaultRoot, ...(subject.repo ? [subject.repo.root] : [])];
  if (kind === 'path' && bases.some((base) => statOf(join(base, target)))) return HOLDS;
  const isPlainWord = isTentative && obstacle.cause === 'no_repo';
  const claimsNothing = isMoot || isPlanned || isPlainWord || (kind === 'path' && !isSurelyPath(target));
  return claimsNothing ? ABSENT : { status: 'unchecked', obstacle };
}

/** A tentative reference may be another reading of a text. Where both readings are broken, the earlier rule's stands. */
function dropRepeats(outcomes: Outcomes): void {
  const byPlace = new Map<ReadSubject, Map<number, Reference>>();
  for (const [citation, outcome] of outcomes) {
    if (!isBreakage(outcome)) continue;
    const { subject, reference } = citation;
    const taken = getOrAdd(byPlace, subject, () => new Map<number, Reference>());
    const offsets = Array.from(
      { length: reference.end - reference.start },
      (_, step) => reference.start + step,
    );
    const earlier = offsets.map((offset) => taken.get(offset)).find(Boolean);
    if (earlier && (earlier.isTentative || reference.isTentative))
      outcomes.set(citation, excused('reported-already'));
    else for (const offset of offsets) taken.set(offset, reference);
  }
}

/** Checks the references in the text of some notes about one repo. Without a repo, only links can be checked. */
export async function checkMentions(
  surroundings: Surroundings,
  view: RepoView | null,
  citations: readonly Citation[],
): Promise<Outcomes> {
  const outcomes: Outcomes = new Map();
  if (citations.length === 0) return outcomes;
  const present = view && (await orFailure(view.present()));
  const scene = { surroundings, view, present: present instanceof GitFailure ? null : present };
  const vaultRoot = surroundings.vault.root;
  await surroundings.pace('Checking references', 0, 0);
  const byKind = groupBy(citations, ({ reference }) => reference.kind);
  const steps = allRules().flatMap(([kind, rule]) => {
    const some = byKind.get(kind);
    return some ? { some, run: () => rule.resolve(some, scene, outcomes) } : [];
  });
  for (const { some, run } of steps) {
    await surroundings.pace('Checking references', 0, 0);
    const result = await orFailure(Promise.resolve(run()));
    if (typeof result === 'function') {
      steps.push({ some, run: result });
      continue;
    }
    const why = ({ obstacle }: ReadSubject): Obstacle =>
      result instanceof GitFailure ? failed(result) : (obstacle ?? NO_REPO);
    for (const citation of some)
      if (!outcomes.has(citation))
        outcomes.set(citation, withoutGit(citation, why(citation.subject), vaultRoot));
  }
  dropRepeats(outcomes);
  await addDocumentSignals(outcomes, view);
  return outcomes;
}
