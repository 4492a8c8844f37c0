import { getOrAdd, groupBy, unique } from '../base/collections';
import { extended } from '../base/objects';
import { eachPaced } from '../base/pace';
import { Locator } from '../repo/code/locate';
import type { Overlay } from '../repo/code/snapshot';
import { covers, isPart } from '../repo/code/source-check';
import { NO_REPO } from '../repo/git/obstacle';
import type { Repo } from '../repo/git/repo';
import { WORK_TREE } from '../repo/git/revision';
import type { RevisionName } from '../repo/git/revision';
import { checkTexts } from './check-texts';
import type { TextDrift } from './check-texts';
import type { Drift, SourceResult } from '../references/drift';
import { checkSources } from '../rules/source/resolve';
import type { Listing, SourceOutcome } from '../rules/source/resolve';
import { locateSources } from '../rules/source/listed';
import type { ListedSources } from '../rules/source/listed';
import { loadNoteBaselines } from '../references/note-baselines';
import { RepoView } from '../references/repo-view';
import { checkedPartOf, TOO_LONG } from '../references/size-limit';
import type { ReadSubject, Subject, Surroundings } from '../references/subject';
import { keptDrifts } from './kept-drifts';
import { readSubjects } from './read-subjects';
import { withReviews } from './review/drifts';

/** What to compare in one repo. By default, each note's own past is compared with the work tree. */
export interface Comparison {
  /** The state in which references must hold. */
  readonly after?: RevisionName;
  /** The full SHA of a commit. Sources and declarations are compared with it, whatever the notes' own baselines are. */
  readonly since?: string;
}

export interface CheckOptions {
  /** When given, only these repos are looked at, unless `withOtherRepos` asks for the others as they are today. */
  readonly comparisons?: ReadonlyMap<Repo, Comparison>;
  readonly withOtherRepos?: boolean;
  readonly overlay?: Overlay;
}

const NO_SOURCES: ListedSources = { sources: [], badEntries: [], lacksRepo: false };

/** Adds what became of a note's sources to what became of the references in its text. */
function combine(
  subject: ReadSubject,
  text: TextDrift,
  listed: ListedSources,
  outcomes: readonly (readonly [Listing, SourceOutcome])[],
): Drift {
  const results = outcomes.map(([, { result }]) => result);
  // A pin can be newer than the baseline, when work was verified before it was committed.
  const vouching = outcomes.flatMap(([{ source }, { result }]) =>
    'status' in result && result.isPinned && result.status === 'same' ? source : [],
  );
  const isVouchedFor = (path: string, name?: string): boolean =>
    vouching.some(
      (source) =>
        source.workTree.repo === subject.repo &&
        covers(source, path) &&
        (!isPart(source) || source.symbol?.split(/\.|::|#/).at(-1) === name),
    );
  const nearSources = outcomes.flatMap(([{ source }, { isNearChange }]) =>
    isNearChange ? { path: source.path, isNew: false } : [],
  );
  const tooLong = checkedPartOf(subject.note.text) === subject.note.text ? null : TOO_LONG;
  return extended(text, {
    sources: results.filter((result): result is SourceResult => 'status' in result),
    badEntries: [...listed.badEntries, ...results.filter((result) => 'fault' in result)],
    changedNames: text.changedNames.filter(({ path, name }) => !isVouchedFor(path, name)),
    changedPaths: [...text.changedPaths, ...nearSources].filter(({ path }) => !isVouchedFor(path)),
    obstacle: listed.lacksRepo
      ? (subject.obstacle ?? NO_REPO)
      : (outcomes.find(([, { obstacle }]) => obstacle)?.[1].obstacle ?? text.obstacle ?? tooLong),
  });
}

function lookedAtTest({ comparisons, withOtherRepos }: CheckOptions): (repo: Repo | null) => boolean {
  return (repo) => !comparisons || !!withOtherRepos || (repo !== null && comparisons.has(repo));
}

async function findDrifts(
  surroundings: Surroundings,
  given: readonly Subject[],
  options: CheckOptions,
  views: Map<Repo, RepoView>,
): Promise<Drift[]> {
  const { pace, cache } = surroundings;
  const { comparisons, overlay } = options;
  const isLookedAt = lookedAtTest(options);
  const subjects = await readSubjects(surroundings, given, isLookedAt);
  const locator = new Locator(surroundings, overlay);
  const listed = new Map<ReadSubject, ListedSources>();
  const withSources = subjects.filter(({ baseline, note }) => baseline && note.fields.sources.length > 0);
  for (const subject of withSources) {
    listed.set(subject, await locateSources(subject, locator));
    await pace('Finding sources', listed.size, withSources.length);
  }
  const listings = [...listed].flatMap(([subject, { sources }]) =>
    sources.filter(({ workTree }) => isLookedAt(workTree.repo)).map((source) => ({ subject, source })),
  );

  await pace('Finding sources', 0, 0);
  const byRepo = groupBy(subjects, ({ repo }) => (isLookedAt(repo) ? repo : null));
  const listingsByRepo = groupBy(listings, ({ source }) => source.workTree.repo);
  const listingsByWorkTree = groupBy(listings, ({ source }) => source.workTree);
  await pace('Finding sources', 0, 0);
  const repos = new Map(
    unique([...byRepo.keys(), ...listingsByRepo.keys()]).map((repo) => {
      const { after = WORK_TREE, since } = comparisons?.get(repo) ?? {};
      const own = byRepo.get(repo) ?? [];
      const view = new RepoView(repo, surroundings, own, after, since === undefined ? [] : [since]);
      views.set(repo, view);
      const compared = unique([
        ...own.filter(
          ({ baseline, references }) => baseline && (baseline.isSourceCommit || references.length > 0),
        ),
        ...(listingsByRepo.get(repo) ?? []).map(({ subject }) => subject),
      ]);
      return [
        repo,
        { view, since, baselines: loadNoteBaselines(view, locator.workTree(repo), compared, since) },
      ];
    }),
  );

  const checkAllTexts = [
    ...[...repos.values()].map((repo) => checkTexts(surroundings, repo.view.subjects, repo)),
    checkTexts(
      surroundings,
      subjects.filter(({ repo }) => !repo || !isLookedAt(repo)),
      null,
    ),
  ];
  const checkAllSources = [...listingsByWorkTree].map(async ([workTree, group]) => {
    const repo = workTree.repo ? repos.get(workTree.repo) : undefined;
    const place = {
      workTree,
      view: repo?.view ?? null,
      baselines: (await repo?.baselines) ?? null,
      isOneChange: repo?.since !== undefined,
    };
    return checkSources(group, place, pace);
  });
  const [texts, sources] = await Promise.all([
    Promise.all(checkAllTexts),
    Promise.all(checkAllSources),
  ]).finally(() => cache.save());

  const listingsOf = groupBy(listings, ({ subject }) => subject);
  const drifts: Drift[] = [];
  await eachPaced(subjects, 'Judging impact', pace, (subject) => {
    const text = texts.find((one) => one.has(subject))?.get(subject) as TextDrift;
    const outcomes = (listingsOf.get(subject) ?? []).map(
      (listing) => [listing, sources.find((one) => one.has(listing))?.get(listing) as SourceOutcome] as const,
    );
    drifts.push(combine(subject, text, listed.get(subject) ?? NO_SOURCES, outcomes));
  });
  return drifts;
}

/**
 * The one function that says what has become of all that some notes name: the references in their text, and their
 * sources. The audit, `check`, `explain`, `affected`, the hooks, the staleness gate and triage differ only in what
 * they ask it to compare. The results are in the order of the subjects.
 */
export async function checkReferences(
  given: Surroundings,
  subjects: readonly Subject[],
  options: CheckOptions = {},
): Promise<Drift[]> {
  const { comparisons, overlay } = options;
  const views = new Map<Repo, RepoView>();
  const find = (surroundings: Surroundings): Promise<Drift[]> =>
    findDrifts(surroundings, subjects, options, views);
  const { drifts, surroundings } =
    comparisons || overlay
      ? { drifts: await find(given), surroundings: given }
      : await keptDrifts(given, subjects, find);
  const isLookedAt = lookedAtTest(options);
  const viewOf = (repo: Repo): RepoView | null =>
    views.get(repo) ??
    (isLookedAt(repo)
      ? getOrAdd(
          views,
          repo,
          () => new RepoView(repo, surroundings, [], comparisons?.get(repo)?.after ?? WORK_TREE, []),
        )
      : null);
  return withReviews(surroundings, subjects, drifts, viewOf).finally(() => surroundings.cache.save());
}
