import { join, posix } from 'node:path';
import { getOrAdd } from '../../base/collections';
import { isInside, tidyPath } from '../../base/globs';
import { eachPaced } from '../../base/pace';
import { statOf } from '../../base/paths';
import { matchesOf } from '../../base/text';
import { ABSENT, HOLDS } from '../../references/outcome';
import type { Citation, Outcomes } from '../../references/outcome';
import type { Present, RepoView } from '../../references/repo-view';
import type { ReadSubject } from '../../references/subject';
import { baseFinder, endOf, readingsOf } from './forms';
import type { Reading } from './forms';
import { isSurelyPath } from './tokens';

/** A path that today's files do not settle, so that history has to. */
export interface OpenPath {
  readonly citation: Citation;
  /** The path without what only leads to the repo. */
  readonly end: string;
  /** The exact readings that lead to no file, and that the author may have meant. */
  readonly readings: readonly Reading[];
  /** It leads to some file now, though perhaps not to the one that was meant. */
  readonly leadsToAnother: boolean;
}

/** A text may say where its paths start: "Paths below are relative to `packages/core/`." */
const STATED_FOLDER = /\b(?:relative to|paths\b[^.`\n]{0,40} (?:under|from|within))(?: the)?\s`([^`\n]+)`/gi;

/** Gives a test for what is there although the index of files lacks it: behind a symlink, or above a submodule. */
function unlistedTest({ repo }: RepoView, { files, revision }: Present): (path: string) => boolean {
  const submodules = [...(revision.committed.submodules?.keys() ?? [])];
  const hasFileAbove = (path: string): boolean => {
    const folder = posix.dirname(path);
    return folder !== '.' && (files.file(folder) !== null || hasFileAbove(folder));
  };
  return (path) =>
    submodules.some((submodule) => isInside(submodule, path)) ||
    (hasFileAbove(path) && statOf(join(repo.root, path)) !== null);
}

/** Records the paths that plainly hold or claim nothing, and returns the others. */
export async function settleByPresent(
  citations: readonly Citation[],
  view: RepoView,
  outcomes: Outcomes,
): Promise<OpenPath[]> {
  const present = await view.present();
  const { files } = present;
  const [basesAbove, isUnlisted] = [baseFinder(files), unlistedTest(view, present)];
  const bases = new Map<ReadSubject, readonly Omit<Reading, 'path'>[]>();
  const basesOf = (subject: ReadSubject): readonly Omit<Reading, 'path'>[] =>
    getOrAdd(bases, subject, () => {
      const own = view.pathOf(subject);
      const stated = matchesOf(subject.note.text, STATED_FOLDER).map(([, folder = '']) => tidyPath(folder));
      return [
        ...stated.filter((base) => files.has(base)).map((base) => ({ base, isInPackage: false })),
        ...basesAbove(own === null ? null : posix.dirname(own)),
      ];
    });

  const open: OpenPath[] = [];
  await eachPaced(citations, 'Checking paths', view.surroundings.pace, (citation) => {
    const { subject, reference } = citation;
    const end = endOf(reference.target, view.repo);
    const all = readingsOf(reference, basesOf(subject), view.repo);
    const found = all.findIndex(({ path }) => files.has(path));
    if (found === -1 && all.some(({ path }) => isUnlisted(path))) return void outcomes.set(citation, HOLDS);

    const fits = found === -1 ? files.endingIn(end) : [all[found]?.path ?? ''];
    const [only] = fits;
    if (only !== undefined)
      outcomes.set(citation, fits.length === 1 ? { status: 'holds', path: files.file(only) ?? only } : HOLDS);
    else if (reference.isMoot || !isSurelyPath(reference.target)) outcomes.set(citation, ABSENT);

    // In `web/README.md`, `src/a.ts` meant `web/src/a.ts` if there was one, even if the root has a `src/a.ts` too.
    const readings = found === -1 ? all : all.slice(0, found).filter(({ isInPackage }) => isInPackage);
    const leadsToAnother = only !== undefined;
    const mayHaveMeantOther = !leadsToAnother || (readings.length > 0 && !reference.saysMade);
    if (mayHaveMeantOther && !reference.isMoot) open.push({ citation, end, readings, leadsToAnother });
  });
  return open;
}
