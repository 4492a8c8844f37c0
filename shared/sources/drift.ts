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
import type { Locator, Source } from './locate';
import { Past } from './past';
import type { Home } from './snapshot';
import { Vanished } from './vanished';

/** Holds the notes of one home against it, step by step, each step one batch for all of them. */
async function inspectHome(
  home: Home,
  inspections: readonly Inspection[],
  pace: Pace,
): Promise<Obstacle | null> {
  const { repo } = home;
  const each = (work: (inspection: Inspection) => void): Promise<void> =>
    eachPaced(inspections, 'Comparing with git', pace, work);
  const all = async <T>(pick: (inspection: Inspection) => readonly T[]): Promise<T[]> => {
    const items = new Set<T>();
    const add = (item: T): void => void items.add(item);
    await each((inspection) => pick(inspection).forEach(add));
    return [...items];
  };
  const sources = await all((inspection) => inspection.sourcesIn(home));
  const missing: Source[] = [];
  await eachPaced(sources, 'Reading sources', pace, (source) => {
    if (!home.file(source.path)) missing.push(source);
  });
  const mentions = await all((inspection) => inspection.mentionsIn(home));

  const inspect = async (): Promise<void> => {
    const anchors = await all((inspection) => inspection.anchorsIn(home));
    const namesFiles = sources.length > 0 || mentions.length > 0;
    const [past] = await Promise.all([
      repo && Past.load(home, repo, { anchors, namesFiles, mentions, missesSource: missing.length > 0 }),
      (missing.length > 0 || (namesFiles && repo && isSparse(repo.checkout))) &&
        home.readAhead(
          missing.map(({ pattern }) => pattern),
          pace,
        ),
    ]);
    if (!repo || !past) return;
    // A source that git does not track may be one that it ignores.
    if (sources.some(({ path }) => !past.isTracked(path))) await home.loadListing();
    const vanished = new Vanished(home, repo, pace);
    const blobs = await all((inspection) => inspection.compare(home, past, vanished));
    const gone = await all((inspection) => inspection.goneIn(home));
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
  const byHome = new Map<Home, Inspection[]>();
  for (const subject of subjects) {
    const inspection = new Inspection(subject, locator);
    if (subject.note.fields.sources.length > 0) await inspection.locateSources();
    for (const home of inspection.homes) getOrAdd(byHome, home, () => []).push(inspection);
    const pause = pace('Finding what notes name', inspections.push(inspection), subjects.length);
    if (pause) await pause;
  }
  const obstacles = new Map<Home, Obstacle>();
  await Promise.all(
    [...byHome].map(async ([home, group]) => {
      const obstacle = await inspectHome(home, group, pace);
      if (obstacle) obstacles.set(home, obstacle);
    }),
  );

  const drifts: Drift[] = [];
  await eachPaced(inspections, 'Judging impact', pace, (inspection) =>
    drifts.push(conclude(inspection, obstacles)),
  );
  return drifts;
}
