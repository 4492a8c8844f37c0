import { pathWithin } from '../../base/paths';
import { ABSENT, excused, HOLDS } from '../../references/outcome';
import type { Breakage, Citation, Outcome, Outcomes } from '../../references/outcome';
import type { Surroundings } from '../../references/subject';
import { explainDeadLinks } from './dead';
import { neverHeldSignals } from './signals';
import { readingsOf } from './targets';
import type { LinkTargets, Trail } from './targets';

/** The path that a dead link names, or null if it lies outside the repo and the vault. */
function deadPath({ link, resolver }: Trail, targets: LinkTargets, vaultRoot: string): string | null {
  const [reading] = readingsOf(link, { ...resolver, filesAt: (place) => [place] });
  const place = reading?.file ?? link.target;
  // A link that only climbs too far, on its way to a path of this repo, is a fault.
  const overshot = /^(?:\.\.\/)+([^.].*\/.*)/.exec(link.target)?.[1] ?? '';
  return (
    targets.inRepo(place) ?? pathWithin(vaultRoot, place) ?? targets.present?.files.file(overshot) ?? null
  );
}

function missing(trail: Trail, path: string, targets: LinkTargets): Breakage {
  const { target, include } = trail.citation.reference;
  const what =
    include === undefined ? 'link to' : include === 'agent' || include === 'mdx' ? 'import of' : 'include of';
  return {
    status: 'missing',
    code: 'broken_link',
    target: path,
    message: `the ${what} ${target} leads nowhere`,
    signals: neverHeldSignals(trail, targets.present?.files),
  };
}

function holdsAt(path: string | null): Outcome {
  return path ? { status: 'holds', path } : HOLDS;
}

/** A link holds when its target is there. That needs no history, so a dead link is reported even without git. */
export async function checkLinks(
  citations: readonly Citation[],
  targets: LinkTargets,
  { vault, pace }: Surroundings,
  outcomes: Outcomes,
): Promise<void> {
  const dead: Trail[] = [];
  for (const [done, citation] of citations.entries()) {
    await pace('Checking links', done, citations.length);
    const trail = await targets.trailOf(citation);
    const found = await targets.find(trail);
    const path = found === null ? deadPath(trail, targets, vault.root) : null;
    if (found !== null) outcomes.set(citation, holdsAt(targets.inRepo(found)));
    else if (await targets.isDeclared(trail)) outcomes.set(citation, HOLDS);
    else if (path === null) outcomes.set(citation, excused('outside-repo'));
    else if (citation.reference.isMoot) outcomes.set(citation, ABSENT);
    else {
      outcomes.set(
        citation,
        citation.reference.isPlanned ? excused('planned') : missing(trail, path, targets),
      );
      dead.push(trail);
    }
  }
  if (targets.view && targets.present && dead.length > 0)
    await explainDeadLinks(dead, targets, targets.view, outcomes);
}
