import { posix } from 'node:path';
import { groupBy } from '../../base/collections';
import { eachPaced } from '../../base/pace';
import { followMoves } from '../../references/moves';
import { findUntracked } from '../../references/not-ours';
import { ABSENT, excused, goneOrMoved, HOLDS, uncheckedIn } from '../../references/outcome';
import type { Breakage, Citation, Outcomes } from '../../references/outcome';
import type { Past, RepoView } from '../../references/repo-view';
import { timesRemoved, timingSignals } from '../../references/timing';
import type { Rename } from '../../repo/git/renames';
import { exportTest } from './exports';
import { inAuthorsForm } from './forms';
import type { Place } from './forms';
import { formerPathsOf, lossOf } from './losses';
import type { Loss } from './losses';
import { pageRootFinder } from './page-root';
import { settleByPresent } from './present';
import type { OpenPath } from './present';
import { isBareName, isVaguePath, lossSignalFinder } from './signals';
import { reportSquashed } from './squashed';
import { isWholeFilePath } from './tokens';

/** Finds what each open path has lost, and records an outcome for those that have lost nothing. */
async function findLosses(open: readonly OpenPath[], view: RepoView, outcomes: Outcomes): Promise<Loss[]> {
  const { repo, surroundings } = view;
  const past = await view.past();
  const [suspects, neverThere]: [OpenPath[], OpenPath[]] = [[], []];
  await eachPaced(open, 'Checking paths', surroundings.pace, (one) =>
    (repo.isShallow || formerPathsOf(one, past).length > 0 ? suspects : neverThere).push(one),
  );
  await reportSquashed(neverThere, view, outcomes);
  await past.mentions.load(suspects.map(({ citation }) => citation));
  const losses: Loss[] = [];
  await eachPaced(suspects, 'Checking paths', surroundings.pace, (one) => {
    const { citation } = one;
    const mention = past.mentions.of(citation.subject, citation.reference);
    const loss = lossOf(one, past, mention);
    if (loss === 'planned') outcomes.set(citation, excused(loss));
    else if (loss) losses.push(loss);
    else if (!mention.isKnown && !outcomes.has(citation)) outcomes.set(citation, uncheckedIn(repo));
  });
  const suspected = new Set(losses.map(({ citation }) => citation));
  for (const { citation } of open)
    if (!outcomes.has(citation) && !suspected.has(citation)) outcomes.set(citation, ABSENT);
  return losses;
}

/** Whether a diagram shows something in a folder that did not go along under its name. The new name would hide that. */
function leavesEntries(
  { path }: Loss,
  entries: readonly Loss[],
  moves: ReadonlyMap<string, Rename>,
): boolean {
  const to = moves.get(path)?.to ?? '';
  return entries.some(
    (entry) =>
      entry.path.startsWith(`${path}/`) && moves.get(entry.path)?.to !== to + entry.path.slice(path.length),
  );
}

function breakageOf(
  loss: Loss,
  entries: readonly Loss[],
  moves: ReadonlyMap<string, Rename>,
  place: Place,
  past: Past,
): Breakage {
  const { citation, path, removal, others } = loss;
  const move = moves.get(path);
  const isCertain = !!move?.isCertain && others.every((other) => moves.get(other)?.to === move.to);
  const next = move && {
    name: move.to,
    text: leavesEntries(loss, entries, moves)
      ? null
      : inAuthorsForm(citation.reference, loss, move.to, place),
    isCertain,
  };
  // A short path that fitted several files is named as it was typed, since any of them may have been meant.
  const what = others.length === 0 ? path : `${citation.reference.target} (last at ${path})`;
  return {
    code: 'cited_path_gone',
    target: path,
    isVague: isVaguePath(loss, past),
    removedBy: removal.commit,
    movedTo: isCertain ? move?.to : undefined,
    times: timesRemoved(past.former.filesAt(path).flatMap((file) => past.log.changesTo(file))),
    ...goneOrMoved(what, next ?? null),
  };
}

async function reportLosses(losses: readonly Loss[], view: RepoView, outcomes: Outcomes): Promise<void> {
  if (losses.length === 0) return;
  const [present, past, isExported, untracked, moves] = await Promise.all([
    view.present(),
    view.past(),
    exportTest(view),
    findUntracked(
      view.repo,
      losses.map(({ path }) => path),
    ),
    followMoves(
      view,
      losses.flatMap(({ path, others }) => [path, ...others]),
    ),
  ]);
  const holdsAnyway = (loss: Loss): boolean => {
    const { target, place } = loss.citation.reference;
    // A name alone is still right for a file that only changed its folder, but a command no longer finds it.
    const keptName =
      isBareName(loss) && posix.basename(moves.get(loss.path)?.to ?? '') === target.replace(/\/$/, '');
    return (keptName && place !== 'fence') || isExported(target);
  };
  const wrong = losses.filter((loss) => {
    const isUntracked = untracked.has(loss.path);
    const isWrong = !isUntracked && !holdsAnyway(loss);
    if (!isWrong && outcomes.get(loss.citation)?.status !== 'holds')
      outcomes.set(loss.citation, isUntracked ? excused('untracked') : HOLDS);
    return isWrong;
  });
  const signalsOf = await lossSignalFinder(wrong, moves, view);
  const fromPageRoot = pageRootFinder(losses, outcomes, present.files);
  const inDiagrams = groupBy(wrong, ({ citation: { subject, reference } }) =>
    reference.place === 'tree' ? subject : null,
  );
  await eachPaced(wrong, 'Checking paths', view.repo.pace, (loss) => {
    const { subject, reference } = loss.citation;
    const entries = reference.place === 'tree' ? (inDiagrams.get(subject) ?? []) : [];
    const timing = timingSignals(loss.removal.commit, past.mentions.of(subject, reference));
    const { holds, root } = fromPageRoot(loss, moves.get(loss.path)?.to ?? '');
    const place = { files: present.files, page: view.pathOf(subject), root };
    outcomes.set(loss.citation, {
      ...breakageOf(loss, entries, moves, place, past),
      signals: [...signalsOf(loss, entries), ...timing, ...(holds ? (['from-root'] as const) : [])],
    });
  });
}

/** A ticked box which says that it made a file is wrong if no commit has ever had a file of that name. */
async function checkTickedBoxes(
  open: readonly OpenPath[],
  view: RepoView,
  outcomes: Outcomes,
): Promise<void> {
  const [{ files }, { former }] = await Promise.all([view.present(), view.past()]);
  const neverMade = open.filter(({ citation, end }) => {
    const { target } = citation.reference;
    const name = posix.basename(end);
    return isWholeFilePath(target) && files.endingIn(name).length + former.endingIn(name).length === 0;
  });
  const untracked = await findUntracked(
    view.repo,
    neverMade.map(({ end }) => end),
  );
  for (const { citation } of open) outcomes.set(citation, excused('ticked'));
  for (const { citation, end } of neverMade.filter(({ end }) => !untracked.has(end))) {
    const message = `the box is ticked, but no commit has ${end}`;
    outcomes.set(
      citation,
      view.repo.isShallow
        ? uncheckedIn(view.repo)
        : { status: 'missing', code: 'ticked_path_missing', target: end, message, signals: ['never-held'] },
    );
  }
}

export async function checkPaths(
  citations: readonly Citation[],
  view: RepoView,
  outcomes: Outcomes,
): Promise<void> {
  const open = await settleByPresent(citations, view, outcomes);
  if (open.length === 0) return;
  const saysMade = ({ citation }: OpenPath): boolean => !!citation.reference.saysMade;
  await reportLosses(
    await findLosses(
      open.filter((one) => !saysMade(one)),
      view,
      outcomes,
    ),
    view,
    outcomes,
  );
  await checkTickedBoxes(open.filter(saysMade), view, outcomes);
}
