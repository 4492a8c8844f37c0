import { join } from 'node:path';
import { NONE } from '../base/collections';
import { isGlob } from '../base/globs';
import { isFolder, statOf } from '../base/paths';
import type { Position } from '../git/history';
import { lacksContent, NO_REPO, tooShallow } from '../git/obstacle';
import type { Obstacle } from '../git/obstacle';
import { checkSource, covers, isBad, isPart, whyAbsent } from '../code/source-check';
import type { SourceCheck } from '../code/source-check';
import type { Cited } from './cited';
import { HASH_OF_NOTHING } from '../code/fingerprint';
import type { Inspection, View } from './inspection';
import type { BadEntry, Source } from '../code/locate';
import { isSurelyPath } from './mentions';
import type { Baseline } from './past';
import type { WorkTree } from '../code/snapshot';
import type { Impact, Touch } from '../rules/impact';
import { fileTouches, goneTouch, nearbyTouch, ranked, sourceTouch } from './touches';
import type { FilePair, GonePath } from './touches';

export interface Drift {
  /** In its own repo. */
  readonly baseline: string | null;
  /** How it was compared, in each place where git could say. */
  readonly views: ReadonlyMap<WorkTree, View>;
  /** Set when the baseline's content no longer matches HEAD's. */
  readonly moved: Position | null;
  readonly sources: readonly SourceCheck[];
  readonly badEntries: readonly BadEntry[];
  readonly cited: Cited;
  /** `cited.gone`, with where each went. */
  readonly gone: readonly GonePath[];
  readonly touches: readonly Touch[];
  readonly impact: Impact;
  /** What kept a check that the verdict depends on from being made. */
  readonly obstacle: Obstacle | null;
}

const NO_HISTORY: Obstacle = {
  ...NO_REPO,
  cause: 'unpinned_source',
  message: 'a source has no pin, and no history to be compared with',
  hint: 'Pin it with obsx creation verify.',
};

/** `none` is a promise that it names something, and that all of it was looked at. */
function isAllSeen(inspection: Inspection, baseline: Baseline | null | undefined, isMatch: boolean): boolean {
  const { paths, identifiers } = inspection.mentions;
  if (!baseline) return inspection.sources.length > 0 && !paths.some(isSurelyPath);
  const namesFile =
    inspection.sources.length + inspection.cited.files.length + inspection.cited.folders.length > 0;
  return namesFile || (identifiers.length > 0 && isMatch);
}

function checkOf(inspection: Inspection, source: Source): SourceCheck | BadEntry {
  const { workTree, path, typed } = source;
  const view = inspection.views.get(workTree);
  const pin = inspection.subject.note.fields.pins.get(typed);
  const check = checkSource(source, {
    pin,
    before: view?.baseline ?? null,
    after: workTree,
    ownPath: workTree.pathOf(inspection.subject.note),
  });
  if (isBad(check) || check.status === 'same') return check;
  if (check.oldHash === HASH_OF_NOTHING && workTree.isIgnored(path)) {
    if (!workTree.file(path)) return { typed, fault: whyAbsent(source, workTree) };
    if (pin === undefined) return { ...check, status: 'unchecked', oldHash: null };
  }
  if (check.status !== 'deleted' || workTree.file(path)) return check;
  if (!workTree.isListed && (isGlob(path) || isFolder(join(workTree.root, path))))
    return { ...check, status: 'unchecked' };
  return { ...check, movedTo: view?.past.movedTo(path) ?? null };
}

/** A pin can be newer than the baseline, when work was verified before it was committed. */
function isVouchedFor(path: string, workTree: WorkTree, checks: readonly SourceCheck[]): boolean {
  return checks.some(
    ({ source, status, isPinned }) =>
      isPinned &&
      status === 'same' &&
      !isPart(source) &&
      source.workTree === workTree &&
      covers(source, path),
  );
}

function touchesOf(
  inspection: Inspection,
  checks: readonly SourceCheck[],
  gone: readonly GonePath[],
  view: View | undefined,
): Touch[] {
  const { identifiers } = inspection.mentions;
  const pairs: FilePair[] = [];
  inspection.views.forEach((one, workTree) => {
    for (const pair of one.pairs)
      pairs.push(isVouchedFor(pair.path, workTree, checks) ? { ...pair, before: pair.after } : pair);
  });
  const touches = checks
    .map(sourceTouch)
    .filter((touch) => touch !== null)
    .concat(gone.map(goneTouch), fileTouches(pairs, new Set(identifiers)));
  const baseline = view?.baseline;
  if (!baseline) return ranked(touches);
  const folders = inspection.cited.folders.filter((folder) => baseline.hasChangeIn(folder));
  return ranked(
    touches.concat(
      view.vanished.touches(baseline, identifiers),
      folders.map((folder) => nearbyTouch(`${folder}/`)),
    ),
  );
}

function obstacleOf(
  inspection: Inspection,
  checks: readonly SourceCheck[],
  obstacles: ReadonlyMap<WorkTree, Obstacle>,
): Obstacle | null {
  const { subject } = inspection;
  const why = (workTree: WorkTree): Obstacle | null => {
    const isCut =
      inspection.views.get(workTree)?.baseline === null && inspection.anchorsIn(workTree).length > 0;
    return obstacles.get(workTree) ?? (workTree.repo && isCut ? tooShallow(workTree.repo) : subject.obstacle);
  };
  if (inspection.lacksRepo) return subject.obstacle ?? NO_REPO;
  const unchecked = checks.find(({ status }) => status === 'unchecked');
  if (unchecked) {
    const { workTree, path } = unchecked.source;
    if (workTree.isIgnored(path)) return NO_HISTORY;
    return workTree.repo && inspection.views.get(workTree)?.baseline
      ? lacksContent(workTree.repo)
      : (why(workTree) ?? NO_HISTORY);
  }
  if (inspection.workTree && inspection.views.get(inspection.workTree)?.baseline) return null;
  if (inspection.workTree && subject.hasCommit) return why(inspection.workTree);
  // Without history, a mentioned file that is on disk is still known not to be gone.
  const places = [inspection.locator.workTree(null), inspection.workTree];
  const isInDoubt = (path: string): boolean =>
    isSurelyPath(path) && !places.some((workTree) => workTree && statOf(join(workTree.root, path)));
  const cause = inspection.workTree ? why(inspection.workTree) : subject.obstacle;
  return cause && inspection.mentions.paths.some(isInDoubt) ? cause : null;
}

export function conclude(inspection: Inspection, obstacles: ReadonlyMap<WorkTree, Obstacle>): Drift {
  if (obstacles.size > 0) for (const workTree of obstacles.keys()) inspection.views.delete(workTree);
  const checked = inspection.sources.map((source) => checkOf(inspection, source));
  const sources = checked.filter((check): check is SourceCheck => !isBad(check));
  const view = inspection.workTree ? inspection.views.get(inspection.workTree) : undefined;
  const lost = inspection.cited.gone;
  const gone =
    view && lost.length > 0 ? lost.map((path) => ({ path, movedTo: view.past.movedTo(path) })) : NONE;
  const touches = touchesOf(inspection, sources, gone, view);
  const { badEntries } = inspection;
  if (sources.length < checked.length) badEntries.push(...checked.filter(isBad));
  const obstacle = obstacleOf(inspection, sources, obstacles);
  const { repo } = inspection.subject;
  const baseline = view?.baseline;
  const isMatch = baseline?.changed?.every(
    (path) => path === inspection.workTree?.pathOf(inspection.subject.note),
  );
  const isUnclear = obstacle !== null || badEntries.length > 0 || !isAllSeen(inspection, baseline, !!isMatch);
  return {
    baseline: (repo && inspection.views.get(inspection.locator.workTree(repo))?.baseline?.sha) ?? null,
    views: inspection.views,
    moved: baseline && !isMatch ? baseline.position : null,
    sources: sources.length > 0 ? sources.slice() : NONE,
    badEntries: badEntries.length > 0 ? badEntries : NONE,
    cited: inspection.cited,
    gone,
    touches,
    impact: touches[0]?.impact ?? (isUnclear ? 'unclear' : 'none'),
    obstacle,
  };
}
