import { posix } from 'node:path';
import { groupBy, unique } from '../../base/collections';
import { tidyPath } from '../../base/globs';
import { once } from '../../base/once';
import { mapPaced } from '../../base/pace';
import type { Breakage } from '../../references/outcome';
import type { RepoView } from '../../references/repo-view';
import { lettersOf } from '../../document/conventions/slugs';
import type { ReadSubject } from '../../references/subject';
import { manualTest } from '../../rules/link/manual';
import { packageOf } from '../../rules/path/forms';
import type { Broken } from '../diagnose';
import { PassageDoubts } from './doubts';
import type { PagePlace, Proposal } from './doubts';
import { tryProposals } from './trial';
import { declaresOwnNames, isData } from '../../repo/code/file-kinds';
import { findNames } from '../../repo/code/find-names';
import { keepsName } from '../../repo/git/rename-pairs';
import { GitFailure, orFailure } from '../../repo/git/git';

/** The references whose file was split after their lines were written, and has moved since. Either half may be meant. */
async function findSplit(view: RepoView, broken: readonly Broken[]): Promise<Set<Broken>> {
  const moved = broken.filter(
    ({ breakage }) => breakage.successor !== undefined && breakage.movedTo && breakage.removedBy,
  );
  if (moved.length === 0) return new Set();
  const { renames, mentions } = await view.past();
  const trails = await renames.follow(moved.map(({ breakage }) => breakage.target));
  const files = moved.flatMap((one) => {
    const trail = trails.get(one.breakage.target);
    return trail ? { one, trail } : [];
  });
  await mentions.load(files.map(({ one }) => one));
  const answers = await renames.wereSplit(
    files.map(({ one, trail }) => ({ trail, seen: mentions.of(one.subject, one.reference).seen })),
  );
  return new Set(files.flatMap(({ one }, index) => (answers[index] ? one : [])));
}

/**
 * The references to a tool's folder, or to a file that has another name now, whose old spelling the code
 * still has. The program may go on writing or reading such a file, whatever became of the repo's own copy.
 */
async function findStillNamed(view: RepoView, broken: readonly Broken[]): Promise<Set<Broken>> {
  const { revision, files } = await view.present();
  const isRenamedFile = ({ breakage: { target: from, movedTo: to = from } }: Broken): boolean =>
    files.file(to) !== null && !keepsName({ from, to });
  // A program puts a path together, so a name that no file has any more stands for the whole.
  const spellingOf = (one: Broken): string => {
    const name = posix.basename(one.reference.target);
    const isTelling = isRenamedFile(one) && /.\./.test(name) && files.endingIn(name).length === 0;
    return isTelling ? name : tidyPath(one.reference.target);
  };
  const suspects = broken.filter(
    (one) =>
      one.reference.kind === 'path' &&
      !!one.breakage.successor &&
      (isRenamedFile(one) || /^\.\w/.test(spellingOf(one))),
  );
  const filesWith = await findNames(
    view.repo,
    revision,
    unique(suspects.map(spellingOf)),
    view.surroundings.cache,
  );
  const isProgram = (path: string): boolean =>
    declaresOwnNames(path) && !isData(path) && !path.startsWith('.');
  const isNamed = (one: Broken): boolean =>
    !!filesWith.get(spellingOf(one))?.some((path) => isProgram(path) && path !== one.breakage.movedTo);
  return new Set(suspects.filter(isNamed));
}

/** Whether the commit that broke a reference edited its page. The page is known by its name, as it may have moved since. */
function editedPage({ subject, breakage: { removedBy } }: Broken): boolean {
  const name = `/${posix.basename(subject.note.path)}`;
  return !!removedBy?.sha && removedBy.changes.some(({ path }) => `/${path}`.endsWith(name));
}

async function placeFinder(view: RepoView): Promise<(subject: ReadSubject) => PagePlace> {
  const [{ files, revision }, manualOf] = await Promise.all([view.present(), manualTest(view)]);
  return (subject) => {
    const path = view.pathOf(subject);
    return {
      path,
      isInManual: !!manualOf(subject),
      hasCopy: once(() => {
        const id = revision.files.get(path ?? '');
        return [...revision.files].some(([other, otherId]) => otherId === id && other !== path);
      }),
      packageOf: (other) => packageOf(other, files),
    };
  };
}

function asGuess(breakage: Breakage, guess: string, isByHand = false): Breakage {
  const status = breakage.status !== 'moved' ? breakage.status : breakage.removedBy ? 'gone' : 'missing';
  return { ...breakage, status, successor: undefined, guess, ...(isByHand && { isByHand }) };
}

/**
 * A successor is a promise that its edit is right. This makes a guess of each that gives cause for doubt, and marks
 * each guess that cannot be written in the place of its reference.
 */
export async function keepPromises<One extends Broken>(
  view: RepoView,
  broken: readonly One[],
): Promise<One[]> {
  const proposals = new Map<Broken, Proposal>();
  for (const one of broken.toSorted((a, b) => a.reference.start - b.reference.start)) {
    const { reference, breakage } = one;
    const { start, end, kind } = reference;
    const { target: from, movedTo: to, heading } = breakage;
    const next = breakage.successor ?? breakage.guess;
    if (next === undefined) continue;
    const wasSeen = (): boolean => editedPage(one);
    proposals.set(one, { reference, start, end, kind, next, from, to, heading, wasSeen });
  }
  const groups = groupBy(proposals, ([{ subject }]) => subject);
  const bySubject = new Map(
    [...groups].map(([subject, own]) => [subject, own.map(([, proposal]) => proposal)]),
  );
  const tried = await orFailure(
    Promise.all([
      tryProposals(view, bySubject),
      findSplit(view, broken),
      findStillNamed(view, broken),
      placeFinder(view),
    ]),
  );
  // What git kept from being tried is not promised.
  const [standing, split, stillNamed, placeOf] =
    tried instanceof GitFailure ? [new Set(), new Set(), new Set(), null] : tried;
  const fragments = once(
    () =>
      new Set(
        view.subjects.flatMap(({ references }) =>
          references.flatMap(({ fragment }) => (fragment ? lettersOf(fragment) : [])),
        ),
      ),
  );
  const doubts = new Map(
    [...bySubject].map(([subject, own]) => [
      subject,
      placeOf && new PassageDoubts(subject, placeOf(subject), own, fragments),
    ]),
  );

  const judged = (one: Broken): Breakage => {
    const { subject, breakage } = one;
    const [proposal, passage] = [proposals.get(one), doubts.get(subject)];
    if (!proposal)
      return breakage.movedTo === undefined ? breakage : asGuess(breakage, breakage.movedTo, true);
    if (!standing.has(proposal)) return asGuess(breakage, proposal.next, true);
    if (breakage.successor === undefined) return breakage;
    if (split.has(one))
      return {
        ...asGuess(breakage, proposal.next),
        message: `${breakage.message}, after a part was split off`,
      };
    return stillNamed.has(one) || passage?.concern(proposal) ? asGuess(breakage, proposal.next) : breakage;
  };
  return mapPaced(broken, 'Trying repairs', view.repo.pace, (one) => ({ ...one, breakage: judged(one) }));
}
