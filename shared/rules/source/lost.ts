import { posix } from 'node:path';
import { globBase, isGlob } from '../../base/globs';
import type { Source } from '../../repo/code/locate';
import { followMoves } from '../../references/moves';
import type { Past, RepoView } from '../../references/repo-view';

/** What history says about a source whose file or folder is not there. */
export interface LostSource {
  /** False when no commit ever had it, as with a typing error or an entry such as `RFC 6749`. */
  readonly hasExisted: boolean;
  readonly movedTo: string | null;
}

function hasExisted({ log, former }: Past, { path, pattern, isLink }: Source): boolean {
  // A wikilink names a note in any folder.
  if (former.has(path) || (isLink && former.endingIn(posix.basename(path)).length > 0)) return true;
  return isGlob(path) && [...log.paths].some(pattern.test);
}

/** Looks up in history what became of each of these sources. A glob goes where its folder went. */
export async function traceLostSources(
  view: RepoView | null,
  sources: readonly Source[],
): Promise<Map<Source, LostSource>> {
  if (!view || sources.length === 0) return new Map();
  const past = await view.past();
  const placeOf = ({ path }: Source): string =>
    isGlob(path) && !past.former.has(path) ? globBase(path) : path;
  const moves = await followMoves(view, sources.map(placeOf));
  return new Map(
    sources.map((source) => {
      const move = moves.get(placeOf(source));
      const movedTo = move?.isCertain ? move.to + source.path.slice(placeOf(source).length) : null;
      return [source, { hasExisted: hasExisted(past, source), movedTo }];
    }),
  );
}
