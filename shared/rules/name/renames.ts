import { unique } from '../../base/collections';
import type { Past, RepoView } from '../../references/repo-view';
import { codeChanges } from '../../repo/code/declaration-history';
import type { DeclarationChange } from '../../repo/code/declaration-history';
import { findNames } from '../../repo/code/find-names';
import { findNameSuccessors } from './successors';
import type { NameSuccessor } from './successors';

const MAX_RENAMES = 5;
const FEW_FILES = 10;

/**
 * For each rename whose new name is absent too, the removal of that one. It mostly went from a file that the
 * rename changed, so the other commits are searched only if it did not end there.
 */
async function findLaterRemovals(
  { log, declarations }: Past,
  renames: readonly (readonly [DeclarationChange, NameSuccessor])[],
): Promise<Map<DeclarationChange, DeclarationChange>> {
  const searches = renames.map(([rename, { name }]) => {
    const seen = log.ancestorsOf(rename.commit);
    const changed = codeChanges(rename.commit).map(({ path }) => path);
    const paths = changed.length <= FEW_FILES ? changed : [rename.path];
    const inFiles = new Set(paths.flatMap((path) => log.changesTo(path)).map(({ commit }) => commit.index));
    const removals = (): DeclarationChange[] =>
      declarations.changesTo(name).filter(({ after, commit }) => after === null && !seen.has(commit));
    const endInFiles = (): DeclarationChange | undefined => {
      const last = removals().find(({ path }) => paths.includes(path));
      return last?.isMoved ? undefined : last;
    };
    return { rename, name, seen, inFiles, removals, endInFiles };
  });
  await declarations.load(
    searches.map(({ name, seen, inFiles }) => ({
      name,
      seen: { has: (commit) => !inFiles.has(commit.index) || seen.has(commit) },
    })),
  );
  await declarations.load(searches.filter(({ endInFiles }) => !endInFiles()));
  return new Map(
    searches.flatMap(({ rename, removals, endInFiles }) => {
      const last = endInFiles() ?? removals()[0];
      return last ? [[rename, last]] : [];
    }),
  );
}

/** The name that each removed one has now, through any number of renames. */
export async function followRenames(
  view: RepoView,
  past: Past,
  removals: readonly DeclarationChange[],
): Promise<Map<DeclarationChange, NameSuccessor>> {
  const { revision } = await view.present();
  const arrived = new Map<DeclarationChange, NameSuccessor>();
  let trails = unique(removals).map((first) => ({ first, last: first, isCertain: true }));
  for (let step = 0; step < MAX_RENAMES && trails.length > 0; step++) {
    const successors = await findNameSuccessors(view, past, unique(trails.map(({ last }) => last)));
    const names = unique([...successors.values()].flatMap((successor) => successor?.name ?? []));
    const files = await findNames(view.repo, revision, names, view.surroundings.cache);
    const isInCode = ({ name }: NameSuccessor): boolean => !!files.get(name)?.length;
    const later = await findLaterRemovals(
      past,
      [...successors].flatMap(([rename, next]) => (next && !isInCode(next) ? [[rename, next] as const] : [])),
    );
    trails = trails.flatMap((trail) => {
      const next = successors.get(trail.last);
      if (!next) return [];
      const isCertain = trail.isCertain && next.isCertain;
      if (isInCode(next)) arrived.set(trail.first, { name: next.name, isCertain });
      const last = later.get(trail.last);
      return last ? { first: trail.first, last, isCertain } : [];
    });
  }
  return arrived;
}
