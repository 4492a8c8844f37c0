import { resolve } from 'node:path';
import { GuardError } from '../../base/errors';
import { isGlob, isInside, matcher, tidyPath } from '../../base/globs';
import { pathWithin, realPath, statOf } from '../../base/paths';
import { compareText } from '../../base/text';
import { gatherFacts } from '../audit/facts';
import type { GatheredFacts } from '../audit/facts';
import { readNoteGraph } from '../../engine/notes/graph';
import { placeNotes } from '../../engine/placement';
import type { Workspace } from '../../engine/workspace';
import type { Repo } from '../../repo/git/repo';
import type { Note } from '../../document/notes/note';
import { checkReferences } from '../../engine/check';
import type { Comparison } from '../../engine/check';
import { compareImpact, nearbyTouch, ranked, touchesOf } from '../state/impact';
import type { Touch } from '../state/impact';
import { requireMergeBase } from '../../engine/since/start';
import type { Diagnostic } from '../../references/diagnostic';
import { newlyBroken } from '../../engine/since/new-references';
import type { Drift } from '../../references/drift';
import type { Subject } from '../../references/subject';
import { checkFiles } from '../../engine/check-files';

export interface Affected {
  readonly id: string;
  readonly path: string;
  readonly title: string;
  readonly impact: Touch['impact'];
  readonly touched: readonly Touch[];
  /** The references that the change breaks. */
  readonly broken: readonly Diagnostic[];
}

interface Touched {
  readonly note: Note;
  readonly touches: readonly Touch[];
  readonly broken: readonly Diagnostic[];
}

/** The open notes of the vault or, in a repo that has none, its live Markdown. */
async function openNotes(workspace: Workspace): Promise<Note[]> {
  const { members, relations } = await readNoteGraph(workspace);
  if (members.length === 0) return (await checkFiles(workspace)).files.map(({ note }) => note);
  return members.filter((note) => note.stage === 'open' && !note.damage && relations.isLive(note));
}

function asSortedList(all: readonly Touched[]): Affected[] {
  return all
    .flatMap(({ note: { id, path, title }, touches, broken }) =>
      touches[0] ? { id, path, title, impact: touches[0].impact, touched: touches.slice(0, 20), broken } : [],
    )
    .sort((a, b) => compareImpact(a.impact, b.impact) || compareText(a.id, b.id));
}

async function affectedBy(
  workspace: Workspace,
  repo: Repo,
  comparison: Required<Comparison>,
): Promise<Affected[]> {
  const notes = await openNotes(workspace);
  const placements = await placeNotes(workspace.repos, notes);
  const baseline = { anchor: comparison.since, time: null, isSourceCommit: false };
  const subjects = notes.map((note, index) => ({
    note,
    isTask: workspace.kindOf(note.path) === 'task',
    repo: placements[index]?.repo ?? null,
    sourceRepos: placements[index]?.sourceRepos,
    baseline,
  }));
  const check = (some: readonly Subject[], how: Comparison): Promise<Drift[]> =>
    checkReferences(workspace, some, { comparisons: new Map([[repo, how]]) });
  const after = await check(subjects, comparison);
  const faulty = subjects.filter((_subject, index) => after[index]?.broken.length);
  const before = await check(
    faulty.map((subject) => ({ ...subject, baseline: undefined })),
    { after: { kind: 'commit', sha: comparison.since } },
  );
  const brokenBefore = new Map(faulty.map(({ note }, index) => [note, before[index]?.broken]));
  const drifts = after.map((drift, index) => ({
    ...drift,
    broken: newlyBroken(drift.broken, brokenBefore.get(notes[index] as Note) ?? []),
  }));
  // With no answer from git, an empty list would read as "nothing is affected".
  const failure = drifts.find(({ obstacle }) => obstacle?.cause?.startsWith('git_'))?.obstacle;
  if (failure) throw new GuardError('GitError', failure.message, failure.hint);
  return asSortedList(
    drifts.map((drift, index) => ({
      note: notes[index] as Note,
      touches: touchesOf(drift),
      broken: drift.broken,
    })),
  );
}

/** The open notes that the difference between a commit and HEAD touches. */
export async function affectedFrom(workspace: Workspace, repo: Repo, commit: string): Promise<Affected[]> {
  const { head } = await repo.refs();
  return head === null
    ? []
    : affectedBy(workspace, repo, { after: { kind: 'commit', sha: head }, since: commit });
}

/** The open notes that the next commit would touch. A commit hook passes on the index that git gave it. */
export async function affectedByStaged(
  workspace: Workspace,
  repo: Repo,
  indexFile?: string,
): Promise<Affected[]> {
  const { head } = await repo.refs();
  return head === null
    ? []
    : affectedBy(workspace, repo, { after: { kind: 'index', indexFile }, since: head });
}

function placeOf({ repos, host }: Workspace, typed: string): { repo: Repo; path: string } {
  const absolute = realPath(resolve(host.cwd ?? repos.require().root, typed));
  const holder = repos.known.find(({ root }) => pathWithin(root, absolute) !== null);
  const repo = holder && (statOf(absolute) || holder === repos.require()) ? holder : repos.require();
  const path = pathWithin(repo.root, absolute) ?? pathWithin(repo.root, resolve(repo.root, tidyPath(typed)));
  if (path !== null) return { repo, path };
  throw new GuardError(
    'UsageError',
    `${typed} is in no known repo`,
    'Give a path inside the repo, or pass --repo.',
  );
}

/** What a note's audit says about one path. If the note names the path at all, that is at least `nearby`. */
function touchesAt({ drift, placement }: GatheredFacts, repo: Repo, path: string): Touch[] {
  if (!drift) return [];
  const overlaps = (named: string): boolean => isInside(named, path) || isInside(path, tidyPath(named));
  const { named, broken, sources } = drift;
  const isNamed =
    sources.some(
      (source) =>
        source.root === repo.root &&
        (overlaps(source.path) || (isGlob(source.path) && matcher([source.path], { nocase: false })(path))),
    ) ||
    (placement.repo === repo &&
      [...named.files, ...named.folders, ...broken.map(({ target }) => target)].some(overlaps));
  return isNamed
    ? [...touchesOf(drift).filter((touch) => overlaps(touch.path)), nearbyTouch(path, 'is named')]
    : [];
}

async function affectedByPaths(workspace: Workspace, typed: readonly string[]): Promise<Affected[]> {
  const places = typed
    .map((path) => placeOf(workspace, path))
    .filter(({ repo, path }) => !repo.roles.isGenerated(path));
  await Promise.all(places.map(({ repo }) => repo.refs()));
  const notes = await openNotes(workspace);
  const factsOf = await gatherFacts(workspace, notes);
  return asSortedList(
    notes.map((note) => {
      const facts = factsOf(note);
      const touches = ranked(places.flatMap(({ repo, path }) => touchesAt(facts, repo, path)));
      return {
        note,
        touches,
        broken: facts.drift?.broken.filter(({ target }) => touches.some(({ path }) => path === target)) ?? [],
      };
    }),
  );
}

export async function affected(
  workspace: Workspace,
  {
    paths = [],
    staged,
    since,
  }: { readonly paths?: readonly string[]; readonly staged?: boolean; readonly since?: string },
): Promise<Affected[]> {
  if ([paths.length > 0, staged, since !== undefined].filter(Boolean).length !== 1) {
    throw new GuardError(
      'UsageError',
      'give exactly one of: paths, --staged, --since REF',
      'For example: obsx affected --since main',
    );
  }
  if (paths.length > 0) return affectedByPaths(workspace, paths);
  const repo = workspace.repos.require();
  return since === undefined
    ? affectedByStaged(workspace, repo)
    : affectedFrom(workspace, repo, await requireMergeBase(repo, since));
}
