import { getOrAdd } from '../base/collections';
import { eachPaced } from '../base/pace';
import type { Pace } from '../base/pace';
import { isSparse } from '../git/checkout';
import { GitFailure, orFailure } from '../git/git';
import { failed } from '../git/obstacle';
import type { Obstacle } from '../git/obstacle';
import { conclude } from './conclude';
import type { Drift } from './conclude';
import { Inspection } from './inspection';
import type { Subject } from './inspection';
import type { Locator, Source } from '../code/locate';
import { Past } from './past';
import type { WorkTree } from '../code/snapshot';
import { Vanished } from './vanished';

/** Holds the notes of one home against it, step by step, each step one batch for all of them. */
async function inspectHome(
  workTree: WorkTree,
  inspections: readonly Inspection[],
  pace: Pace,
): Promise<Obstacle | null> {
  const { repo } = workTree;
  const each = (work: (inspection: Inspection) => void): Promise<void> =>
    eachPaced(inspections, 'Comparing with git', pace, work);
  const all = async <T>(pick: (inspection: Inspection) => readonly T[]): Promise<T[]> => {
    const items = new Set<T>();
    const add = (item: T): void => void items.add(item);
    await each((inspection) => pick(inspection).forEach(add));
    return [...items];
  };
  const sources = await all((inspection) => inspection.sourcesIn(workTree));
  const missing: Source[] = [];
  await eachPaced(sources, 'Reading sources', pace, (source) => {
    if (!workTree.file(source.path)) missing.push(source);
  });
  const mentions = await all((inspection) => inspection.mentionsIn(workTree));

  const inspect = async (): Promise<void> => {
    const anchors = await all((inspection) => inspection.anchorsIn(workTree));
    const namesFiles = sources.length > 0 || mentions.length > 0;
    const [past] = await Promise.all([
      repo && Past.load(workTree, repo, { anchors, namesFiles, mentions, missesSource: missing.length > 0 }),
      (missing.length > 0 || (namesFiles && repo && isSparse(repo.checkout))) &&
        workTree.readAhead(
          missing.map(({ pattern }) => pattern),
          pace,
        ),
    ]);
    if (!repo || !past) return;
    // A source that git does not track may be one that it ignores.
    if (sources.some(({ path }) => !past.isTracked(path))) await workTree.loadListing();
    const vanished = new Vanished(workTree, repo, pace);
    const blobs = await all((inspection) => inspection.compare(workTree, past, vanished));
    const gone = await all((inspection) => inspection.goneIn(workTree));
    await Promise.all([
      repo.blobs.load(blobs.concat(await vanished.read())),
      past.loadMoves([...missing.map(({ path }) => path), ...gone]),
    ]);
    await vanished.search();
  };
  const outcome = await orFailure(inspect());
  return outcome instanceof GitFailure ? failed(outcome) : null;
}

/** What has happened, since each note's baseline, to all that it names. In the order of the subjects. */
export async function driftOf(subjects: readonly Subject[], locator: Locator, pace: Pace): Promise<Drift[]> {
  const inspections: Inspection[] = [];
  const byHome = new Map<WorkTree, Inspection[]>();
  for (const subject of subjects) {
    const inspection = new Inspection(subject, locator);
    if (subject.note.fields.sources.length > 0) await inspection.locateSources();
    for (const workTree of inspection.workTrees) getOrAdd(byHome, workTree, () => []).push(inspection);
    const pause = pace('Finding what notes name', inspections.push(inspection), subjects.length);
    if (pause) await pause;
  }
  const obstacles = new Map<WorkTree, Obstacle>();
  await Promise.all(
    [...byHome].map(async ([workTree, group]) => {
      const obstacle = await inspectHome(workTree, group, pace);
      if (obstacle) obstacles.set(workTree, obstacle);
    }),
  );

  const drifts: Drift[] = [];
  await eachPaced(inspections, 'Judging impact', pace, (inspection) =>
    drifts.push(conclude(inspection, obstacles)),
  );
  return drifts;
}
