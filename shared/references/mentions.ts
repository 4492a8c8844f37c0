import { dirname, join } from 'node:path';
import { groupBy } from '../base/collections';
import { statOf } from '../base/paths';
import { GitFailure, orFailure } from '../git/git';
import { failed, NO_REPO } from '../git/obstacle';
import type { Obstacle } from '../git/obstacle';
import { dropChanceMatches } from './chance-matches';
import { isSurelyPath } from './extract/paths';
import { checkCommands } from './kinds/command';
import { checkLinks } from './kinds/link';
import { LinkTargets } from './kinds/link-targets';
import { checkNames } from './kinds/name';
import { checkPaths } from './kinds/path';
import { checkValues } from './kinds/value';
import { ABSENT, HOLDS } from './outcome';
import type { Citation, Outcome, Outcomes } from './outcome';
import type { ReferenceKind } from './reference';
import type { RepoView } from './repo-view';
import type { ReadSubject, Surroundings } from './subject';

/** For a reference that git gave no answer on. A file that is on disk is still known to be there. */
function withoutGit({ subject, reference }: Citation, obstacle: Obstacle, vaultRoot: string): Outcome {
  const { kind, target, exemption, isPlanned } = reference;
  const bases = [dirname(subject.file), vaultRoot, ...(subject.repo ? [subject.repo.root] : [])];
  if (kind === 'path' && bases.some((base) => statOf(join(base, target)))) return HOLDS;
  const claimsNothing = exemption || isPlanned || (kind === 'path' && !isSurelyPath(target));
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
  const targets = new LinkTargets(surroundings, view, present instanceof GitFailure ? null : present);
  const vaultRoot = surroundings.vault.root;
  const checks: Record<ReferenceKind, (some: readonly Citation[]) => Promise<void> | null> = {
    link: (some) => checkLinks(some, targets, surroundings, outcomes),
    // Anchors need the Markdown parser, which a run that the cache serves can otherwise do without.
    anchor: async (some) =>
      (await import('./kinds/anchor')).checkAnchors(some, targets, surroundings, outcomes),
    path: (some) => view && checkPaths(some, view, outcomes),
    command: (some) => view && checkCommands(some, view, outcomes),
    name: (some) => view && checkNames(some, view, outcomes),
    value: (some) => view && checkValues(some, view, outcomes),
  };
  await surroundings.pace('Checking references', 0, 0);
  const byKind = groupBy(citations, ({ reference }) => reference.kind);
  // The cheap kinds go first, so that a run which is cut short has as much as possible to say.
  for (const kind of Object.keys(checks) as ReferenceKind[]) {
    const some = byKind.get(kind);
    if (!some) continue;
    await surroundings.pace('Checking references', 0, 0);
    const failure = await orFailure(Promise.resolve(checks[kind](some)));
    const why = ({ obstacle }: ReadSubject): Obstacle =>
      failure instanceof GitFailure ? failed(failure) : (obstacle ?? NO_REPO);
    for (const citation of some)
      if (!outcomes.has(citation))
        outcomes.set(citation, withoutGit(citation, why(citation.subject), vaultRoot));
  }
  await dropChanceMatches(outcomes, view);
  return outcomes;
}
