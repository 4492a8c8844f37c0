import { posix } from 'node:path';
import { groupBy } from '../../base/collections';
import { isInside, tidyPath } from '../../base/globs';
import type { Citation, Outcomes } from '../../references/outcome';
import type { ReadSubject } from '../../references/subject';
import type { FileIndex } from '../../repo/code/file-index';
import type { Loss } from './losses';
import { packageOf } from './forms';

/**
 * When a project has moved into a package, a page may go on writing `src/a.ts` for `apps/shop/src/a.ts`. It shows that by
 * a path which only ever held from there. Gives those packages for each page that has lost a path.
 */
function findPageRoots(
  losses: readonly Loss[],
  outcomes: Outcomes,
  files: FileIndex,
): Map<ReadSubject, string[]> {
  const lost = new Set<Citation>(losses.map(({ citation }) => citation));
  const pages = new Set(losses.map(({ citation }) => citation.subject));
  const roots = [...outcomes].flatMap(([citation, outcome]) => {
    const { subject, reference } = citation;
    if (!pages.has(subject) || lost.has(citation) || reference.kind !== 'path') return [];
    const path = outcome.status === 'holds' && /\w\/\w/.test(reference.target) ? outcome.path : undefined;
    const root = path && packageOf(path, files);
    return root && path === `${root}/${tidyPath(reference.target)}` ? { subject, root } : [];
  });
  return new Map(
    [...groupBy(roots, ({ subject }) => subject)].map(([page, own]) => [page, own.map(({ root }) => root)]),
  );
}

/** How a lost path, whose file is now at another, stands to the packages that its page's paths start from. */
interface FromRoot {
  /** It is still right as it is typed, for a reader who starts from such a package. */
  readonly holds: boolean;
  /** Otherwise, the package that its new text should start from. */
  readonly root?: string;
}

export function pageRootFinder(
  losses: readonly Loss[],
  outcomes: Outcomes,
  files: FileIndex,
): (loss: Loss, to: string) => FromRoot {
  const roots = findPageRoots(losses, outcomes, files);
  return ({ base, path, citation: { subject, reference } }, to) => {
    // A path that names its package was not written from inside it.
    const mayStartAt = (root: string): boolean =>
      isInside(to, root) && !path.split('/').includes(posix.basename(root));
    const root = base === '' ? roots.get(subject)?.find(mayStartAt) : undefined;
    const holds = to === `${root}/${path}` && reference.place !== 'fence';
    return holds ? { holds } : { holds, root };
  };
}
