import { backlogFolderOf, fileStem, projectNames } from '../document/notes/note';
import type { Note } from '../document/notes/note';
import { oneForEachRepo } from '../repo/git/repos';
import type { Mapping, Repos } from '../repo/git/repos';

/**
 * The repos that a note's `project` gives, else its folder under `Backlog/`, else its own name.
 * There are several where that name is ambiguous.
 */
export function reposOfProject(repos: Repos, note: Note): Mapping[] {
  const folder = backlogFolderOf(note.path);
  const projects = [projectNames(note), folder === null ? [] : [folder]];
  for (const names of [...projects, [fileStem(note.path)]]) {
    const mappings = oneForEachRepo(names.flatMap((name) => repos.ofProject(name)));
    if (mappings.length > 0) return mappings;
  }
  if (repos.projects.length > 0) return [];
  // Nothing names a repo, so the current one would be the default. A repo of the project's name nearby is likelier.
  return projects
    .flat()
    .map((name) => repos.named(name))
    .filter(({ repo }) => repo !== null)
    .slice(0, 1);
}
