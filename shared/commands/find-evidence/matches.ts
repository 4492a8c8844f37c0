import { getOrAdd } from '../../base/collections';
import type { Workspace } from '../../audit/workspace';
import { GitFailure, orFailure } from '../../git/git';
import { failed, NO_REPO, notFound, tooShallow } from '../../git/obstacle';
import type { Obstacle } from '../../git/obstacle';
import type { Repo } from '../../git/repo';
import type { Note } from '../../notes/note';
import { traceLives } from './lives';
import type { Lives } from './lives';
import { searchRepo } from './search';
import type { Match } from './search';

export interface Searched {
  /** Best first. */
  readonly matches: Match[];
  /** Why there may be more than was found. */
  obstacle: Obstacle | null;
}

/**
 * A note that names no repo may have been done in any that was given. A repo that merely is the current
 * folder, or backs the vault up, has ids and commits of its own.
 */
export function reposOf({ repos }: Workspace, { fields }: Note): readonly Repo[] {
  return fields.repo === null
    ? repos.known.filter((repo) => repos.given.includes(repo) || repo.roles.vaultFolder)
    : [repos.named(fields.repo).repo].filter((repo) => repo !== null);
}

function obstacleTo(workspace: Workspace, note: Note): Obstacle | null {
  const { repo: name } = note.fields;
  const mapping = name === null ? workspace.repos.broken[0] : workspace.repos.named(name);
  if (mapping && !mapping.repo) return notFound(mapping);
  const repos = reposOf(workspace, note);
  const shallow = repos.find(({ isShallow }) => isShallow);
  return shallow ? tooShallow(shallow) : repos.length > 0 ? null : NO_REPO;
}

/**
 * What history ties to each note. A failure of git is an obstacle, not an error.
 * `depth` limits how many commits back the notes' own files are followed.
 */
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
  // A vault that has a repo of its own keeps its earlier ids there.
  const lives = new Map<Repo | null, Promise<Lives>>();
  const search = async (repo: Repo, group: readonly Note[]): Promise<Map<Note, Match[]>> => {
    const workTree = repo.roles.vaultFolder === null ? workspace.repos.holder : repo;
    const traced = await getOrAdd(lives, workTree, () => traceLives(workspace, workTree, notes, depth));
    for (const note of group) resultOf(note).obstacle ??= traced.obstacle;
    return searchRepo(workspace, repo, group, traced);
  };
  for (const [repo, group] of byRepo) {
    if (group.length === 0) continue;
    const found = await orFailure(search(repo, group));
    for (const note of group) {
      if (found instanceof GitFailure) resultOf(note).obstacle = failed(found);
      else resultOf(note).matches.push(...(found.get(note) ?? []));
    }
  }
  return resultOf;
}
