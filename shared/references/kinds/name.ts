import { posix } from 'node:path';
import { unique } from '../../base/collections';
import type { DeclarationChange } from '../../code/declaration-history';
import { findNames } from '../../code/find-names';
import type { CommitSet } from '../../git/ancestry';
import { projectNames } from '../not-ours';
import { ABSENT, goneOrMoved, HOLDS, uncheckedIn } from '../outcome';
import type { Citation, Outcomes } from '../outcome';
import type { Past, RepoView } from '../repo-view';
import { findNameSuccessors } from './name-successors';
import type { NameSuccessor } from './name-successors';

const MAX_RENAMES = 5;

/** Reads the declarations that changed in any commit which one of these sets lacks. */
export async function loadUnseen(
  { log, declarations }: Pick<Past, 'log' | 'declarations'>,
  seenSets: readonly CommitSet[],
): Promise<void> {
  const sets = unique(seenSets);
  await declarations.load(log.commits.filter((commit) => sets.some((seen) => !seen.has(commit))));
}

/** The name that each removed one has now, through any number of renames. */
async function followRenames(
  view: RepoView,
  { declarations }: Past,
  removals: readonly DeclarationChange[],
): Promise<Map<DeclarationChange, NameSuccessor>> {
  const { revision } = await view.present();
  const arrived = new Map<DeclarationChange, NameSuccessor>();
  let trails = unique(removals).map((first) => ({ first, last: first, isCertain: true }));
  for (let step = 0; step < MAX_RENAMES && trails.length > 0; step++) {
    const successors = await findNameSuccessors(view, unique(trails.map(({ last }) => last)));
    const names = unique([...successors.values()].flatMap((successor) => successor?.name ?? []));
    const files = await findNames(view.repo, revision, names, view.surroundings.cache);
    trails = trails.flatMap((trail) => {
      const next = successors.get(trail.last);
      if (!next) return [];
      const isCertain = trail.isCertain && next.isCertain;
      if (files.get(next.name)?.length) arrived.set(trail.first, { name: next.name, isCertain });
      const last = declarations.changesTo(next.name).find(({ after }) => after === null);
      return last && !arrived.has(trail.first) ? { first: trail.first, last, isCertain } : [];
    });
  }
  return arrived;
}

/**
 * A name holds when some code file uses it. It is broken only if the project itself had declared it, which leaves
 * out the names of other projects, of examples and of planned work.
 */
export async function checkNames(
  citations: readonly Citation[],
  view: RepoView,
  outcomes: Outcomes,
): Promise<void> {
  const [{ revision }, filesWithName] = await Promise.all([view.present(), view.filesWithName()]);
  // A module is named after its file.
  const modules = new Set(
    [...revision.files.keys()].flatMap((path) => [
      posix.basename(path).split('.')[0],
      posix.basename(posix.dirname(path)),
    ]),
  );
  const absent = citations.filter((citation) => {
    const { target, exemption, isPlanned } = citation.reference;
    if (filesWithName.get(target)?.length) outcomes.set(citation, HOLDS);
    else if (exemption || isPlanned) outcomes.set(citation, ABSENT);
    return !outcomes.has(citation);
  });
  if (absent.length === 0) return;

  const past = await view.past();
  await past.mentions.load(absent.map(({ subject }) => subject));
  const mentions = new Map(absent.map((one) => [one, past.mentions.of(one.subject, one.reference)]));
  await loadUnseen(
    past,
    [...mentions.values()].map(({ seen }) => seen),
  );
  const removals = new Map<Citation, DeclarationChange>();
  for (const [citation, { seen, isKnown }] of mentions) {
    const removal = past.declarations
      .changesTo(citation.reference.target)
      .find(({ commit, after }) => after === null && !seen.has(commit));
    const isInDoubt = !isKnown || [...past.declarations.incomplete].some((commit) => !seen.has(commit));
    if (removal && !(modules.has(removal.name) && removal.form === 'field')) removals.set(citation, removal);
    else outcomes.set(citation, isInDoubt ? uncheckedIn(view.repo) : ABSENT);
  }
  if (removals.size === 0) return;

  const ownNames = projectNames(view.repo);
  const successors = await followRenames(view, past, [...removals.values()]);
  for (const [citation, removal] of removals) {
    const { name, path, commit } = removal;
    const next = successors.get(removal);
    const words = goneOrMoved(name, next ? { ...next, text: next.name } : null, 'was renamed to');
    const message = next ? words.message : `${name} left ${path}, and the repo`;
    outcomes.set(
      citation,
      ownNames.has(name.toLowerCase())
        ? ABSENT
        : { code: 'cited_name_gone', target: path, removedBy: commit, ...words, message },
    );
  }
}
