import { dirname, join } from 'node:path';
import { groupBy } from '../base/collections';
import { statOf } from '../base/paths';
import { GitFailure, orFailure } from '../repo/git/git';
import { failed, NO_REPO } from '../repo/git/obstacle';
import type { Obstacle } from '../repo/git/obstacle';
import { addDocumentSignals } from './document-signals';
import { isSurelyPath } from '../rules/path/tokens';
import { ABSENT, HOLDS } from '../references/outcome';
import type { Citation, Outcome, Outcomes } from '../references/outcome';
import type { RepoView } from '../references/repo-view';
import type { ReadSubject, Surroundings } from '../references/subject';
import { allRules } from '../rules';

/** For a reference that git gave no answer on. A file that is on disk is still known to be there. */
function withoutGit({ subject, reference }: Citation, obstacle: Obstacle, vaultRoot: string): Outcome {
  const { kind, target, isMoot, isPlanned } = reference;
  const bases = [dirname(subject.file), vaultRoot, ...(subject.repo ? [subject.repo.root] : [])];
  if (kind === 'path' && bases.some((base) => statOf(join(base, target)))) return HOLDS;
  const claimsNothing = isMoot || isPlanned || (kind === 'path' && !isSurelyPath(target));
  return claimsNothing ? ABSENT : { status: 'unchecked', obstacle };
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
  for (const [kind, rule] of allRules()) {
    const some = byKind.get(kind);
    if (!some) continue;
    await surroundings.pace('Checking references', 0, 0);
    const failure = await orFailure(Promise.resolve(rule.resolve(some, scene, outcomes)));
    const why = ({ obstacle }: ReadSubject): Obstacle =>
      failure instanceof GitFailure ? failed(failure) : (obstacle ?? NO_REPO);
    for (const citation of some)
      if (!outcomes.has(citation))
        outcomes.set(citation, withoutGit(citation, why(citation.subject), vaultRoot));
  }
  await addDocumentSignals(outcomes, view);
  return outcomes;
}
