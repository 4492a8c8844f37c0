import { isPlanPath, whyNotOurs } from '../../document/genre/paths';
import type { FirstMention } from '../../references/first-mentions';
import { existedAfter, removalsAt } from '../../references/moves';
import type { Citation } from '../../references/outcome';
import type { Past } from '../../references/repo-view';
import { lookBack } from '../../references/timing';
import type { LoggedChange } from '../../repo/git/change-log';
import type { OpenPath } from './present';

/** A file or folder that the repo once had, and that a reference may have meant. */
interface FormerPath {
  readonly path: string;
  /** Null when the reference gave only the end of the path. */
  readonly base: string | null;
}

/** The file or folder that a reference meant, and the change that took it away. */
export interface Loss extends FormerPath {
  readonly citation: Citation;
  readonly removal: LoggedChange;
  /** The other files that the reference fitted, which are all gone too. */
  readonly others: readonly string[];
  /** A task or a plan named it before it was made, and so may be asking for it. */
  readonly wasYetToBeMade?: boolean;
}

type Removed = FormerPath & { readonly removal: LoggedChange };

export function formerPathsOf(
  { citation, end, readings, leadsToAnother }: OpenPath,
  { former }: Past,
): FormerPath[] {
  const { place, target } = citation.reference;
  // Every project of its kind has a folder such as `vendor/`.
  if (!end.includes('/') && whyNotOurs(`${end}/`) === 'vendored') return [];
  // A word such as `example.org` is a file or a host, and is never taken for a folder of that name.
  const isFileOnly = !target.includes('/');
  const exact = readings.filter(({ path }) => (isFileOnly ? former.file(path) !== null : former.has(path)));
  // Outside a code span, two words around a slash are seldom the end of a folder's path. After a leading slash,
  // they are the address of a page.
  const mayBeFolder = target.endsWith('/') || (place === 'span' && !isFileOnly && !target.startsWith('/'));
  // Nobody names a fixture or a vendored file by the end of its path alone.
  const short = (leadsToAnother ? [] : former.endingIn(end)).filter(
    (path) => (mayBeFolder || former.file(path) !== null) && whyNotOurs(path.slice(0, -end.length)) === null,
  );
  return [
    ...exact,
    ...short.filter((path) => !exact.some((one) => one.path === path)).map((path) => ({ path, base: null })),
  ];
}

function newestOf(citation: Citation, removed: readonly Removed[]): Loss | null {
  const [newest, ...others] = removed.toSorted((a, b) => a.removal.commit.index - b.removal.commit.index);
  return newest ? { citation, ...newest, others: others.map(({ path }) => path) } : null;
}

/**
 * What was gone already when the line was committed. A whole path says enough for that to be reported however long
 * ago it went, but a name alone must have gone shortly before.
 */
function earlierLossOf(open: OpenPath, past: Past, mention: FirstMention): Loss | null {
  const { citation, end, leadsToAnother } = open;
  if (leadsToAnother || citation.reference.isPlanned) return null;
  const longBefore = lookBack(past.log, mention);
  const removed = formerPathsOf(open, past).flatMap((former) => {
    const [removal] = removalsAt(past, former.path);
    const isWhole = former.base !== null && end.includes('/');
    return removal && (isWhole || !longBefore.has(removal.commit)) ? { ...former, removal } : [];
  });
  const exact = removed.find(({ base }) => base !== null);
  return newestOf(citation, exact ? [exact] : removed);
}

/** What a reference has lost. It is `planned` where the line asked for a file that was made, and removed again later. */
export function lossOf(open: OpenPath, past: Past, mention: FirstMention): Loss | 'planned' | null {
  const { citation, leadsToAnother } = open;
  const { reference, subject } = citation;
  const { seen, commit } = mention;
  // "Create a file `a.txt`" tells the reader to make one of their own.
  if (reference.isPlanned && !subject.isTask && !reference.target.includes('/')) return null;
  const removedSince = formerPathsOf(open, past).flatMap((former) => {
    const removal = removalsAt(past, former.path).find((one) => !seen.has(one.commit));
    return removal ? { ...former, removal } : [];
  });
  if (removedSince.length === 0) return earlierLossOf(open, past, mention);

  const heldWhenWritten = removedSince.filter(
    ({ path }) =>
      existedAfter(past, path, seen) || (!!commit && existedAfter(past, path, past.log.ancestorsOf(commit))),
  );
  const exact = heldWhenWritten.find(({ base }) => base !== null);
  if (exact) return newestOf(citation, [exact]);
  if (leadsToAnother) return null;
  if (heldWhenWritten.length > 0) return newestOf(citation, heldWhenWritten);
  if (reference.isPlanned) return 'planned';
  if (!commit || !(subject.isTask || isPlanPath(subject.note.path))) return newestOf(citation, removedSince);
  // A plan's diagrams and short names are sketches, which many a later file may fit.
  const whole = removedSince.filter(({ base }) => base !== null && reference.place !== 'tree');
  const loss = /\w\/\w/.test(reference.target) ? newestOf(citation, whole) : null;
  return loss ? { ...loss, wasYetToBeMade: true } : 'planned';
}
