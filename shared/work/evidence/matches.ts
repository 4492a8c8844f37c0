import { getOrAdd } from '../../base/collections';
import type { Workspace } from '../../freshness/workspace';
import { GitFailure, orFailure } from '../../git/git';
import { failed, NO_REPO, notFound, tooShallow } from '../../git/obstacle';
import type { Obstacle } from '../../git/obstacle';
import type { Repo } from '../../git/repo';
import type { Note } from '../../notes/note';
import { searchRepo } from './search';
import type { Match } from './search';

export interface Searched {
  /** Best first. */
  readonly matches: Match[];
  /** Why there may be more than was found. */
  obstacle: Obstacle | null;
}

/** A note that names no repo may have been done in any that is known. */
export function reposOf({ repos }: Workspace, { fields }: Note): readonly Repo[] {
  return fields.repo === null ? repos.known : [repos.named(fields.repo).repo].filter((repo) => repo !== null);
}

function obstacleTo(workspace: Workspace, note: Note): Obstacle | null {
  const repos = reposOf(workspace, note);
  const shallow = repos.find(({ isShallow }) => isShallow);
  if (repos.length > 0) return shallow ? tooShallow(shallow) : null;
  const mapping =
    note.fields.repo === null ? workspace.repos.broken[0] : workspace.repos.named(note.fields.repo);
  return mapping ? notFound(mapping) : NO_REPO;
}

/** What history ties to each note. A failure of git is an obstacle, not an error. */
export async function findMatches(
  workspace: Workspace,
  notes: readonly Note[],
  depth?: number,
): Promise<(note: Note) => Searched> {
  const results = new Map<Note, Searched>();
  const resultOf = (note: Note): Searched =>
    getOrAdd(results, note, () => ({ matches: [], obstacle: obstacleTo(workspace, note) }));
  const byRepo = new Map<Repo, Note[]>(workspace.repos.known.map((repo) => [repo, []]));
  for (const note of notes) {
    for (const repo of reposOf(workspace, note)) getOrAdd(byRepo, repo, () => []).push(note);
  }
  for (const [repo, group] of byRepo) {
    if (group.length === 0) continue;
    const found = await orFailure(searchRepo(workspace, repo, group, depth));
    for (const note of group) {
      if (found instanceof GitFailure) resultOf(note).obstacle = failed(found);
      else resultOf(note).matches.push(...(found.get(note) ?? []));
    }
  }
  return resultOf;
}
