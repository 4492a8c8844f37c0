import { resolve } from 'node:path';
import { GuardError } from '../../base/errors';
import { isInside, tidyPath } from '../../base/globs';
import { pathWithin, realPath, statOf } from '../../base/paths';
import { compareText } from '../../base/text';
import { readNoteGraph } from '../../audit/note-graph';
import { gatherFacts } from '../../audit/facts';
import type { Facts } from '../../audit/facts';
import { placeNotes } from '../../audit/placement';
import type { Workspace } from '../../audit/workspace';
import { readIndex, readTree } from '../../git/contents';
import { mergeBase } from '../../git/refs';
import type { Repo } from '../../git/repo';
import type { Note } from '../../notes/note';
import { touchesOfChange } from '../../references/change';
import type { RepoChange } from '../../references/change';
import { Locator } from '../../code/locate';
import { compareImpact } from '../../rules/impact';
import type { Touch } from '../../rules/impact';
import { nearbyTouch, ranked } from '../../references/touches';
import { requireRevision } from '../common/provenance';

export interface Affected {
  readonly id: string;
  readonly path: string;
  readonly title: string;
  readonly impact: Touch['impact'];
  readonly touched: readonly Touch[];
}

async function openNotes(workspace: Workspace): Promise<Note[]> {
  const { members, relations } = await readNoteGraph(workspace);
  return members.filter((note) => note.stage === 'open' && !note.damage && relations.isLive(note));
}

function listed(touched: Iterable<readonly [Note, readonly Touch[]]>): Affected[] {
  return [...touched]
    .flatMap(([{ id, path, title }, touches]) =>
      touches[0] ? { id, path, title, impact: touches[0].impact, touched: touches.slice(0, 20) } : [],
    )
    .sort((a, b) => compareImpact(a.impact, b.impact) || compareText(a.id, b.id));
}

async function affectedBy(workspace: Workspace, change: RepoChange): Promise<Affected[]> {
  const notes = await openNotes(workspace);
  const placements = await placeNotes(workspace.repos, notes);
  const placed = notes.map((note, index) => ({ note, repo: placements[index]?.repo ?? null }));
  return listed(await touchesOfChange(new Locator(workspace), change, placed));
}

/** The open notes that the difference between a commit and HEAD touches. */
export async function affectedFrom(workspace: Workspace, repo: Repo, commit: string): Promise<Affected[]> {
  const [before, after] = await Promise.all([readTree(repo.git, commit), repo.headTree()]);
  return affectedBy(workspace, { repo, before, after });
}

export async function affectedByStaged(
  workspace: Workspace,
  repo: Repo,
  indexFile?: string,
): Promise<Affected[]> {
  const [before, after] = await Promise.all([repo.headTree(), readIndex(repo.git, indexFile)]);
  return affectedBy(workspace, { repo, before, after });
}

/** From where HEAD left the revision, as a pull request is compared. */
async function affectedSince(workspace: Workspace, repo: Repo, revision: string): Promise<Affected[]> {
  const base = await mergeBase(repo.git, await requireRevision(repo, revision));
  if (base !== null) return affectedFrom(workspace, repo, base);
  const hint = 'In a shallow clone, run git fetch --unshallow.';
  throw new GuardError('UsageError', `HEAD and ${revision} have no history in common`, hint);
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

/** What a note's audit says about one path; at least `nearby` if the note names it at all. */
function touchesAt({ drift, placement }: Facts, repo: Repo, path: string): Touch[] {
  if (!drift) return [];
  const overlaps = (named: string): boolean => isInside(named, path) || isInside(path, tidyPath(named));
  const { files, folders, gone } = drift.cited;
  const isNamed =
    drift.sources.some(
      ({ source }) =>
        source.workTree.repo === repo && (isInside(source.path, path) || source.pattern.test(path)),
    ) ||
    (placement.repo === repo && [...files, ...folders, ...gone].some(overlaps));
  return isNamed
    ? [...drift.touches.filter((touch) => overlaps(touch.path)), nearbyTouch(path, 'is named')]
    : [];
}

async function affectedByPaths(workspace: Workspace, typed: readonly string[]): Promise<Affected[]> {
  const places = typed
    .map((path) => placeOf(workspace, path))
    .filter(({ repo, path }) => !repo.roles.isGenerated(path));
  await Promise.all(places.map(({ repo }) => repo.refs()));
  const notes = await openNotes(workspace);
  const factsOf = await gatherFacts(workspace, notes);
  return listed(
    notes.map((note) => [
      note,
      ranked(places.flatMap(({ repo, path }) => touchesAt(factsOf(note), repo, path))),
    ]),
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
      'For example: obsx creation affected --since main',
    );
  }
  if (paths.length > 0) return affectedByPaths(workspace, paths);
  const repo = workspace.repos.require();
  return since === undefined ? affectedByStaged(workspace, repo) : affectedSince(workspace, repo, since);
}
