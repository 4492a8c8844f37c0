import { getOrAdd } from '../base/collections';
import { eachPaced } from '../base/pace';
import type { Pace } from '../base/pace';
import { GitFailure, orFailure } from '../git/git';
import { failed } from '../git/obstacle';
import type { Obstacle } from '../git/obstacle';
import { conclude } from './conclude';
import type { Drift } from './conclude';
import { Inspection } from './inspection';
import type { Subject } from './inspection';
import type { Locator } from './locate';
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
  const all = <T>(pick: (inspection: Inspection) => readonly T[]): T[] => {
    const items = new Set<T>();
    for (const inspection of inspections) for (const item of pick(inspection)) items.add(item);
    return [...items];
  };
  const sources = all((inspection) => inspection.sourcesIn(home));
  const missing: string[] = [];
  await eachPaced(sources, 'Reading sources', pace, ({ path }) => {
    if (!home.file(path)) missing.push(path);
  });
  const mentions = all((inspection) => inspection.mentionsIn(home));

  const inspect = async (): Promise<void> => {
    const anchors = all((inspection) => inspection.anchorsIn(home));
    const namesFiles = sources.length > 0 || mentions.length > 0;
    const [past] = await Promise.all([
      repo && Past.load(home, repo, { anchors, namesFiles, mentions, missesSource: missing.length > 0 }),
      missing.length > 0 && home.loadListing(),
    ]);
    if (!repo || !past) return;
    const vanished = new Vanished(home, repo);
    const blobs = new Set<string>();
    await each((inspection) => inspection.compare(home, past, vanished).forEach((id) => blobs.add(id)));
    await Promise.all([
      repo.blobs.load([...blobs, ...vanished.blobs]),
      past.loadMoves([...missing, ...all((inspection) => inspection.goneIn(home))]),
    ]);
    await vanished.search(() => pace('Comparing with git', 0, 0));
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
  const obstacles = new Map<Home, Obstacle | null>();
  await Promise.all(
    [...byHome].map(async ([home, group]) => obstacles.set(home, await inspectHome(home, group, pace))),
  );

  const drifts: Drift[] = [];
  await eachPaced(inspections, 'Judging impact', pace, (inspection) =>
    drifts.push(conclude(inspection, obstacles)),
  );
  return drifts;
}
