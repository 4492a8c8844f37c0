import { readdirSync } from 'node:fs';
import { homedir } from 'node:os';
import { basename, dirname, isAbsolute, join, relative, sep } from 'node:path';
import { unique } from '../../base/collections';
import { GuardError } from '../../base/errors';
import { pathWithin, realPath, resolveUserPath } from '../../base/paths';
import { backlogFolderOf, projectNames } from '../../document/notes/note';
import type { Note } from '../../document/notes/note';
import { canonical } from '../../document/notes/vocabulary';
import { reposOfProject } from '../../engine/project-repos';
import type { Workspace } from '../../engine/workspace';
import { declaresOwnNames, isData } from '../../repo/code/file-kinds';
import { checkoutAt } from '../../repo/git/checkout';
import { GitFailure, orFailure } from '../../repo/git/git';
import { notFound } from '../../repo/git/obstacle';
import type { Repos } from '../../repo/git/repos';

/** A repo that the settings gain. */
export interface ProposedRepo {
  readonly name: string;
  /** As the settings hold it. */
  readonly path: string;
  /** `--repo` gave it, or it was found nearby under the name of a project. */
  readonly from: 'flag' | 'project';
}

/** A path near the vault stays right when both are moved. One far from it is better told from the home folder. */
export function storedPath(vaultRoot: string, path: string): string {
  const fromVault = relative(vaultRoot, path).split(sep).join('/') || '.';
  const fromHome = pathWithin(homedir(), path);
  const isFar = isAbsolute(fromVault) || fromVault.startsWith('../../../');
  return isFar ? (fromHome ? `~/${fromHome}` : path) : fromVault;
}

function givenRepos({ repos, vault, settings }: Workspace): ProposedRepo[] {
  const isStored = (name: string, path: string): boolean =>
    Object.entries(settings.repos).some(
      ([known, stored]) =>
        known.toLowerCase() === name.toLowerCase() &&
        realPath(resolveUserPath(vault.root, stored)) === realPath(path),
    );
  return repos.flagged.flatMap((mapping): ProposedRepo[] => {
    const { name, path, repo } = mapping;
    if (!repo || path === null) {
      const { message } = notFound(mapping);
      throw new GuardError('RepoNotFound', message, 'Check the path. Nothing was saved.');
    }
    // The repo that holds the vault needs no entry while it is the only one.
    if (isStored(name, path) || (repo === repos.holder && !repos.areSeveral)) return [];
    const key = Object.keys(settings.repos).find((known) => known.toLowerCase() === name.toLowerCase());
    return [{ name: key ?? name, path: storedPath(vault.root, path), from: 'flag' }];
  });
}

/** The folders of a backlog inside a repo of code, such as `tasks` and `docs`, are no projects. */
async function isOutsideCode({ holder }: Repos): Promise<boolean> {
  const files = holder ? await orFailure(holder.workingFiles()) : [];
  const isProgram = (path: string): boolean =>
    !/(?:^|\/)\./.test(path) && declaresOwnNames(path) && !isData(path);
  return !(files instanceof GitFailure) && !files.some(isProgram);
}

/** The repos beside the vault, beside those that are known and in `~/git`, the nearest first. */
function reposNearby({ repos, vault }: Workspace): string[] {
  const known = [...repos.known, repos.current ?? []].flat().map(({ root }) => root);
  const folders = unique([vault.root, ...known].map((root) => dirname(root))).concat(join(homedir(), 'git'));
  const inside = (folder: string): string[] => {
    try {
      return readdirSync(folder).map((name) => join(folder, name));
    } catch {
      return [];
    }
  };
  return unique([...known, ...folders.flatMap(inside)]).filter((path) => path !== vault.root);
}

/** The projects of some items for which no repo is known: by `project`, or else by the folder under `Backlog/`. */
function projectsWithoutRepo(repos: Repos, items: readonly Note[]): string[] {
  const names = items
    .filter((note) => note.stage !== 'dropped' && note.fields.repo === null)
    .filter((note) => repos.projects.length === 0 || reposOfProject(repos, note).length === 0)
    .flatMap((note) => [...projectNames(note), backlogFolderOf(note.path) ?? []].flat());
  return [...new Map(names.toReversed().map((name) => [canonical(name), name])).values()].sort();
}

/** The repos that `--repo` gives, and those nearby that are named like a project of the vault. */
export async function proposeRepos(workspace: Workspace, items: readonly Note[]): Promise<ProposedRepo[]> {
  const given = givenRepos(workspace);
  const projects = projectsWithoutRepo(workspace.repos, items);
  if (projects.length === 0 || !(await isOutsideCode(workspace.repos))) return given;
  const nearby = reposNearby(workspace);
  const found = projects.flatMap((name): ProposedRepo[] => {
    const path = nearby.find((one) => canonical(basename(one)) === canonical(name) && checkoutAt(one));
    return path === undefined
      ? []
      : [{ name, path: storedPath(workspace.vault.root, path), from: 'project' }];
  });
  return [...given, ...found];
}

/** The projects that have no repo, where the settings name some or the vault is in none. `workspace` has those settings. */
export async function leftWithoutRepo({ repos }: Workspace, items: readonly Note[]): Promise<string[]> {
  const needsRepos = repos.configured.length > 0 || repos.holder === null;
  return needsRepos && (await isOutsideCode(repos)) ? projectsWithoutRepo(repos, items) : [];
}
