import { dirname, join } from 'node:path';
import { getOrAdd, groupBy } from '../base/collections';
import { eachPaced } from '../base/pace';
import type { Pace } from '../base/pace';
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
import { allRules, RULES } from '../rules';
import type { Scene } from '../rules/rule';
import type { RuleKind } from '../base/kinds';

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
async function dropRepeats(outcomes: Outcomes, pace: Pace): Promise<void> {
  const byPlace = new Map<ReadSubject, Map<number, Reference>>();
  await eachPaced([...outcomes], 'Checking references', pace, ([citation, outcome]) => {
    if (!isBreakage(outcome)) return;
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
  });
}

/** Runs some rules in turn, and then the steps that they left for later. */
async function runInTurn(
  kinds: readonly RuleKind[],
  byKind: ReadonlyMap<string, readonly Citation[]>,
  scene: Scene,
): Promise<Outcomes> {
  const { pace, vault } = scene.surroundings;
  const outcomes: Outcomes = new Map();
  const steps = kinds.flatMap((kind) => {
    const some = byKind.get(kind);
    return some ? { some, run: () => RULES[kind].resolve(some, scene, outcomes) } : [];
  });
  for (const { some, run } of steps) {
    await pace('Checking references', 0, 0);
    const result = await orFailure(Promise.resolve(run()));
    if (typeof result === 'function') {
      steps.push({ some, run: result });
      continue;
    }
    const why = ({ obstacle }: ReadSubject): Obstacle =>
      result instanceof GitFailure ? failed(result) : (obstacle ?? NO_REPO);
    for (const citation of some)
      if (!outcomes.has(citation))
        outcomes.set(citation, withoutGit(citation, why(citation.subject), vault.root));
  }
  return outcomes;
}

/** Checks the references in the text of some notes about one repo. Without a repo, only links can be checked. */
export async function checkMentions(
  surroundings: Surroundings,
  view: RepoView | null,
  citations: readonly Citation[],
): Promise<Outcomes> {
  if (citations.length === 0) return new Map();
  const present = view && (await orFailure(view.present()));
  const scene = { surroundings, view, present: present instanceof GitFailure ? null : present };
  await surroundings.pace('Checking references', 0, 0);
  const byKind = groupBy(citations, ({ reference }) => reference.kind);
  const kindsThat = (searches: boolean): RuleKind[] =>
    allRules().flatMap(([kind, rule]) => (!!rule.searchesDeclarations === searches ? kind : []));
  // Each half often waits for git, and the other can work meanwhile.
  const [outcomes, ofDeclarations] = await Promise.all([
    runInTurn(kindsThat(false), byKind, scene),
    runInTurn(kindsThat(true), byKind, scene),
  ]);
  ofDeclarations.forEach((outcome, citation) => outcomes.set(citation, outcome));
  await dropRepeats(outcomes, surroundings.pace);
  await addDocumentSignals(outcomes, view);
  return outcomes;
}
