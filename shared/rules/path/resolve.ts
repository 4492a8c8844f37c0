import { posix } from 'node:path';
import { eachPaced } from '../../base/pace';
import { whyNotOurs } from '../../document/genre/paths';
import { isSurelyPath } from './tokens';
import type { FirstMention } from '../../references/first-mentions';
import { existedAfter, followMoves, removalsAt } from '../../references/moves';
import { findUntracked } from '../../references/not-ours';
import { ABSENT, goneOrMoved, HOLDS, uncheckedIn } from '../../references/outcome';
import type { Citation, Outcomes } from '../../references/outcome';
import { isPlanPath } from '../../document/genre/records';
import type { Past, Present, RepoView } from '../../references/repo-view';
import { baseFinder, endOf, inAuthorsForm, readingsOf } from './forms';
import type { Reading } from './forms';
import { findHarmfulLosses } from './losses';
import type { Loss } from './losses';

/** A path that history has to decide on. */
interface Doubt {
  readonly citation: Citation;
  readonly end: string;
  /** The exact readings that lead to no file, and that the author may have meant. */
  readonly readings: readonly Reading[];
  /** It leads to some file now, though perhaps not to the one that was meant. */
  readonly fitsAnother: boolean;
}

/** Settles the paths that plainly hold, and returns the others. */
async function findDoubts(
  citations: readonly Citation[],
  view: RepoView,
  { files }: Present,
  outcomes: Outcomes,
): Promise<Doubt[]> {
  const basesOf = baseFinder(files);
  const doubts: Doubt[] = [];
  await eachPaced(citations, 'Checking paths', view.surroundings.pace, (citation) => {
    const { subject, reference } = citation;
    const own = view.pathOf(subject);
    const all = readingsOf(reference, basesOf(own === null ? null : posix.dirname(own)), view.repo);
    const end = endOf(reference.target, view.repo);
    const found = all.findIndex(({ path }) => files.has(path));
    const fits = found === -1 ? files.endingIn(end) : [all[found]?.path ?? ''];
    const [only] = fits;
    if (only !== undefined)
      outcomes.set(citation, fits.length === 1 ? { status: 'holds', path: files.file(only) ?? only } : HOLDS);
    else if ((reference.exemption && !reference.saysMade) || !isSurelyPath(reference.target))
      outcomes.set(citation, ABSENT);
    const readings = found === -1 ? all : all.slice(0, found).filter(({ isInPackage }) => isInPackage);
    const isSettled =
      (fits.length > 0 && readings.length === 0) ||
      (reference.exemption && (!reference.saysMade || fits.length > 0));
    if (!isSettled) doubts.push({ citation, end, readings, fitsAnother: fits.length > 0 });
  });
  return doubts;
}

/** The paths that the repo once had, and that a reference may have meant. */
function candidatesOf(
  { citation: { reference }, end, readings, fitsAnother }: Doubt,
  { former }: Past,
): Pick<Loss, 'path' | 'base'>[] {
  // Every project of its kind has a folder such as `vendor/`.
  if (!end.includes('/') && whyNotOurs(`${end}/`) === 'vendored') return [];
  const exact = readings.filter(({ path }) => former.has(path));
  // Outside a code span, two words around a slash are seldom the end of a folder's path.
  // After a leading slash, they are the address of a page.
  const mayBeFolder =
    (reference.place === 'span' && !reference.target.startsWith('/')) || reference.target.endsWith('/');
  // Nobody names a fixture or a vendored file by the end of its path alone.
  const short = (fitsAnother ? [] : former.endingIn(end)).filter(
    (path) => (mayBeFolder || former.file(path) !== null) && whyNotOurs(path.slice(0, -end.length)) === null,
  );
  return [
    ...exact,
    ...short.filter((path) => !exact.some((one) => one.path === path)).map((path) => ({ path, base: null })),
  ];
}

function lossOf(doubt: Doubt, past: Past, { seen, commit }: FirstMention): Loss | null {
  const { citation, fitsAnother } = doubt;
  const { reference, subject } = citation;
  // "Create a file `a.txt`" tells the reader to make one of their own.
  if (reference.isPlanned && !subject.isTask && !reference.target.includes('/')) return null;
  const losses = candidatesOf(doubt, past).flatMap((candidate) => {
    const removal = removalsAt(past, candidate.path).find((one) => !seen.has(one.commit));
    const existed =
      !!removal &&
      (existedAfter(past, candidate.path, seen) ||
        (!!commit && existedAfter(past, candidate.path, past.log.ancestorsOf(commit))));
    return removal ? { removal, existed, ...candidate } : [];
  });
  const exact = losses.find(({ existed, base }) => existed && base !== null);
  if (exact) return { citation, ...exact, rivals: [] };
  if (fitsAnother) return null;
  // A task or a plan that named a file before it was made has been carried out, whatever became of the file since.
  const isAhead = reference.isPlanned || (!!commit && (subject.isTask || isPlanPath(subject.note.path)));
  const meant =
    isAhead || losses.some(({ existed }) => existed) ? losses.filter(({ existed }) => existed) : losses;
  const [last, ...rivals] = meant.sort((a, b) => a.removal.commit.index - b.removal.commit.index);
  return last ? { citation, ...last, rivals: rivals.map(({ path }) => path) } : null;
}

/** A short path that fitted several files is named as it was typed, since any of them may have been meant. */
function subjectOf({ citation, path, rivals }: Loss): string {
  return rivals.length === 0 ? path : `${citation.reference.target} (last at ${path})`;
}

/** A ticked box says that it made a file, and no commit has ever had a file of that name. */
function wasNeverMade(
  { citation: { reference }, end }: Doubt,
  { files }: Present,
  { former }: Past,
): boolean {
  const name = posix.basename(end);
  const isFile =
    isSurelyPath(reference.target) && reference.target.includes('/') && !reference.target.endsWith('/');
  return isFile && files.endingIn(name).length + former.endingIn(name).length === 0;
}

export async function checkPaths(
  citations: readonly Citation[],
  view: RepoView,
  outcomes: Outcomes,
): Promise<void> {
  const { repo } = view;
  const present = await view.present();
  const doubts = await findDoubts(citations, view, present, outcomes);
  if (doubts.length === 0) return;
  const past = await view.past();
  const suspects = doubts.filter(
    (doubt) => !doubt.citation.reference.saysMade && (repo.isShallow || candidatesOf(doubt, past).length > 0),
  );
  await past.mentions.load(suspects.map(({ citation }) => citation.subject));

  const losses: Loss[] = [];
  const unknown = new Set<Citation>();
  await eachPaced(suspects, 'Checking paths', view.surroundings.pace, (doubt) => {
    const mention = past.mentions.of(doubt.citation.subject, doubt.citation.reference);
    const loss = lossOf(doubt, past, mention);
    if (loss) losses.push(loss);
    else if (!mention.isKnown) unknown.add(doubt.citation);
  });
  const neverMade = doubts.filter(
    (doubt) => doubt.citation.reference.saysMade && wasNeverMade(doubt, present, past),
  );
  const [untracked, moves] = await Promise.all([
    findUntracked(repo, [...losses.map(({ path }) => path), ...neverMade.map(({ end }) => end)]),
    followMoves(
      view,
      losses.flatMap(({ path, rivals }) => [path, ...rivals]),
    ),
  ]);
  for (const { citation } of doubts)
    if (!outcomes.has(citation)) outcomes.set(citation, unknown.has(citation) ? uncheckedIn(repo) : ABSENT);

  const tracked = losses.filter(({ path }) => !untracked.has(path));
  for (const loss of await findHarmfulLosses(tracked, moves, view)) {
    const { citation, path, removal, rivals } = loss;
    const move = moves.get(path);
    const isCertain = !!move?.isCertain && rivals.every((rival) => moves.get(rival)?.to === move.to);
    const next = move && {
      name: move.to,
      text: inAuthorsForm(citation.reference, loss, move.to, present.files),
      isCertain,
    };
    const movedTo = isCertain ? move?.to : undefined;
    outcomes.set(citation, {
      code: 'cited_path_gone',
      target: path,
      removedBy: removal.commit,
      movedTo,
      ...goneOrMoved(subjectOf(loss), next ?? null),
    });
  }
  for (const { citation, end } of neverMade.filter(({ end }) => !untracked.has(end))) {
    const message = `the box is ticked, but no commit has ${end}`;
    outcomes.set(
      citation,
      repo.isShallow
        ? uncheckedIn(repo)
        : { status: 'missing', code: 'ticked_path_missing', target: end, message },
    );
  }
}
