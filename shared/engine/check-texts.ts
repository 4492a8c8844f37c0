import { groupBy, unique } from '../base/collections';
import { eachPaced, mapPaced } from '../base/pace';
import { GitFailure, orFailure } from '../repo/git/git';
import { failed } from '../repo/git/obstacle';
import type { Obstacle } from '../repo/git/obstacle';
import { findBroken, readSubjects, reportBroken, weighBroken } from './diagnose';
import { findChangedNames } from './changed-names';
import type { Quoting } from './changed-names';
import { changedPathFinder } from './changed-paths';
import type { Drift, Named } from '../references/drift';
import { isSurelyPath } from '../rules/path/tokens';
import { checkMentions } from './run-rules';
import type { NoteBaselines } from '../references/note-baselines';
import type { Citation, Outcome } from '../references/outcome';
import type { RepoView } from '../references/repo-view';
import type { ReadSubject, Surroundings } from '../references/subject';
import { isMarkdown } from '../base/paths';
import { explainReferences } from './explain-references';
import type { Weighed } from './diagnose';

/** The part of a note's drift that its text decides, as opposed to its `sources`. */
export type TextDrift = Omit<Drift, 'sources' | 'badEntries'>;

type Checked = readonly (readonly [Citation, Outcome])[];
type Changes = Pick<Drift, 'changedNames' | 'changedPaths'>;

function namedIn(checked: Checked, view: RepoView | null, isFile: (path: string) => boolean): Named {
  const paths: string[] = [];
  const names: string[] = [];
  const absent: Named['absent'][number][] = [];
  for (const [{ reference }, outcome] of checked) {
    const { kind, target, signals, isPlanned, isTentative } = reference;
    if (isTentative) continue;
    if (outcome.status === 'holds') {
      if (outcome.path) paths.push(outcome.path);
      if (kind === 'name' && !signals) names.push(target);
    } else if (outcome.status === 'absent' && kind !== 'value' && (kind !== 'path' || isSurelyPath(target)))
      absent.push({ kind, target, signals, isPlanned });
  }
  const own = checked[0] && view?.pathOf(checked[0][0].subject);
  const code = unique(paths).filter(
    (path) => path !== own && !!view?.repo.counts(isFile(path) ? path : `${path}/any.md`),
  );
  return {
    files: code.filter(isFile),
    folders: code.filter((path) => !isFile(path)),
    names: unique(names),
    absent,
  };
}

/** What changed since each note's baseline, among the things that it names and that still hold. */
async function findChanges(
  view: RepoView,
  named: ReadonlyMap<ReadSubject, Named>,
  baselines: NoteBaselines,
  isOneChange: boolean,
): Promise<Map<ReadSubject, Changes>> {
  const { pace } = view.surroundings;
  const compared: Quoting[] = [];
  await eachPaced([...named], 'Comparing with git', pace, ([subject, { files, folders, names }]) => {
    const baseline = files.length + folders.length + names.length > 0 ? baselines.of(subject) : null;
    if (!baseline) return;
    compared.push({
      subject,
      baseline,
      datedIn: baselines.datedIn(subject),
      names,
      files: [...files, ...subject.note.fields.sources.map((entry) => entry.replace(/[#:].*/, ''))],
    });
  });
  const changes = new Map<ReadSubject, Changes>();
  if (compared.length === 0) return changes;
  const [headFiles, { revision }, changedNames] = await Promise.all([
    view.repo.headTree(),
    view.present(),
    findChangedNames(
      view,
      compared.filter(({ subject }) => subject.isTask),
      isOneChange,
    ),
  ]);
  const changedPathsOf = changedPathFinder(
    view.repo,
    { headFiles, files: revision.files },
    baselines.changedPaths,
  );
  await eachPaced(compared, 'Comparing with git', pace, ({ subject, baseline }) => {
    changes.set(subject, {
      changedNames: changedNames.get(subject) ?? [],
      changedPaths: changedPathsOf(named.get(subject) as Named, baseline),
    });
  });
  return changes;
}

/** Trying a repair takes the Markdown parser, which a run that the cache serves can otherwise do without. */
async function withPromisesKept(view: RepoView | null, broken: Weighed[]): Promise<Weighed[]> {
  const isProposed = broken.some(({ breakage }) => breakage.successor ?? breakage.guess ?? breakage.movedTo);
  return view && isProposed ? (await import('./repair/promises')).keepPromises(view, broken) : broken;
}

/** Checks the text of the notes that are about one repo, or about none. */
export async function checkTexts(
  surroundings: Surroundings,
  subjects: readonly ReadSubject[],
  repo: {
    readonly view: RepoView;
    readonly baselines: Promise<NoteBaselines>;
    readonly since?: string;
  } | null,
): Promise<Map<ReadSubject, TextDrift>> {
  const { pace } = surroundings;
  const view = repo?.view ?? null;
  const citations = subjects.flatMap((subject) =>
    subject.references.map((reference) => ({ subject, reference })),
  );
  const [outcomes, baselines] = await Promise.all([
    checkMentions(surroundings, view, citations),
    repo?.baselines,
  ]);
  const present = view && citations.length > 0 ? await orFailure(view.present()) : null;
  const isFile = (path: string): boolean =>
    !(present instanceof GitFailure) && !!present?.revision.files.has(path);
  await pace('Checking references', 0, 0);
  const checked = groupBy(outcomes, ([{ subject }]) => subject);
  const named = new Map<ReadSubject, Named>();
  await eachPaced(subjects, 'Checking references', pace, (subject) =>
    named.set(subject, namedIn(checked.get(subject) ?? [], view, isFile)),
  );

  const weighed = await mapPaced(findBroken(outcomes), 'Checking references', pace, (one) =>
    weighBroken(one, surroundings.settings),
  );
  const broken = await withPromisesKept(
    view,
    weighed.filter(({ result }) => result !== 'hidden'),
  );
  const [commitSubjects, changes] = await Promise.all([
    view && broken.length > 0 ? readSubjects(view, broken) : new Map<string, string>(),
    view && baselines ? orFailure(findChanges(view, named, baselines, repo?.since !== undefined)) : null,
  ]);

  const brokenBySubject = groupBy(broken, ({ subject }) => subject);
  const settled = groupBy(weighed, ({ subject, signals }) => (signals.includes('settled') ? subject : null));
  const drifts = new Map<ReadSubject, TextDrift>();
  await eachPaced(subjects, 'Checking references', pace, (subject) => {
    let referenceCount = 0;
    const obstacles: Obstacle[] = [];
    for (const [{ reference }, outcome] of checked.get(subject) ?? []) {
      if (reference.kind !== 'value' && !reference.isMoot && outcome.status !== 'absent') referenceCount++;
      if (outcome.status === 'unchecked') obstacles.push(outcome.obstacle);
    }
    const own = named.get(subject) as Named;
    const baseline = baselines?.of(subject) ?? null;
    const needsBaseline =
      !!subject.baseline && (subject.baseline.isSourceCommit || (subject.isTask && own.names.length > 0));
    // A note that names nothing had no part in the comparison, so it loses nothing when that fails.
    const namesCode = own.files.length + own.folders.length + own.names.length > 0;
    const notCompared = namesCode && changes instanceof GitFailure ? failed(changes) : null;
    const noBaseline =
      needsBaseline && !baseline ? (baselines?.obstacleFor(subject) ?? subject.obstacle) : null;
    const changed = changes instanceof GitFailure ? undefined : changes?.get(subject);
    drifts.set(subject, {
      isRecord: subject.isRecord,
      signals: subject.signals,
      linksToNotes: subject.references.some(({ kind, target }) => kind === 'link' && isMarkdown(target)),
      referenceCount,
      uncheckedCount: obstacles.length,
      broken: reportBroken(brokenBySubject.get(subject) ?? [], commitSubjects),
      settled: settled.get(subject)?.map(({ fingerprint }) => fingerprint) ?? [],
      explained: subject.isExplained
        ? explainReferences(subject, checked.get(subject) ?? [], surroundings)
        : [],
      named: own,
      baseline: baseline && {
        sha: baseline.sha,
        moved: baseline.matchesHead(view?.pathOf(subject) ?? null) ? null : baseline.position,
      },
      changedNames: changed?.changedNames ?? [],
      changedPaths: changed?.changedPaths ?? [],
      obstacle: obstacles[0] ?? notCompared ?? noBaseline ?? null,
    });
  });
  return drifts;
}
