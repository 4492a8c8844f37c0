import { join, relative, resolve } from 'node:path';
import type { Workspace } from './workspace';
import { unique } from '../base/collections';
import { GuardError } from '../base/errors';
import { matcher, tidyPath } from '../base/globs';
import { mapPaced } from '../base/pace';
import { isFolder, pathWithin, realPath, statOf } from '../base/paths';
import { compareText, oneLine } from '../base/text';
import { listWorkingFiles, readIndex } from '../repo/git/contents';
import { GitFailure, orFailure } from '../repo/git/git';
import type { Repo } from '../repo/git/repo';
import { isDocumentPath, whyNotOurs } from '../document/genre/paths';
import { isInstalledSkill } from '../references/not-ours';
import { findNotes } from './notes/find';
import type { SignalId } from '../signals/table';
import { proofInPath } from '../signals/genre';
import { listedRecordTest } from './read-subjects';

/** A file that may be checked. */
export interface Candidate {
  /** Absolute, with symlinks followed. */
  readonly file: string;
  /** As reports give it: from the repo's root or, for a note that lives elsewhere, from the vault's. */
  readonly path: string;
  /** From the vault's root, which it may climb out of. */
  readonly notePath: string;
  /** One of the notes that the audit covers. */
  readonly isAudited: boolean;
  /** A person gave this very file, so it is checked whatever it is. */
  readonly isNamed: boolean;
  readonly isTask: boolean;
  /** The proof, in its place or its name, that it is not to be checked. */
  readonly leftOut: SignalId | null;
}

/** The repo whose Markdown is checked: the one that `--repo` names, else the current one, else the vault's. */
export function checkedRepo({ repos }: Workspace): Repo | null {
  return repos.flagged[0]?.repo ?? repos.current ?? repos.fallback;
}

/** The absolute paths of the Markdown that the repo tracks. Where git lists no file at all, those of the Markdown on disk. */
async function listMarkdown(
  { vault, repos, pace }: Workspace,
  repo: Repo | null,
  indexFile?: string,
): Promise<string[]> {
  const index = repo && (await orFailure(readIndex(repo.git, indexFile)));
  if (repo && index && !(index instanceof GitFailure) && index.size > 0) {
    const documentsAmong = (paths: Iterable<string>): string[] =>
      [...paths].filter(isDocumentPath).map((path) => join(repo.root, path));
    const tracked = documentsAmong(index.keys());
    if (indexFile !== undefined || !(await mapPaced(tracked, 'Finding files', pace, statOf)).includes(null))
      return tracked;
    // A document that is missing may have been moved without git, and must keep its warnings.
    const onDisk = await orFailure(listWorkingFiles(repo.git));
    return unique([...tracked, ...documentsAmong(onDisk instanceof GitFailure ? [] : onDisk)]);
  }
  // In a vault of several repos, Markdown that the settings leave out is about none of them.
  if (!repo && repos.areSeveral) return [];
  const paths = await vault.list(
    (folder) => !/(?:^|\/)(?:\.git|node_modules|\.?venv|target|dist)$/.test(folder),
  );
  return paths.filter(isDocumentPath).map((path) => join(vault.root, path));
}

/** The absolute path of each file or folder that a person typed. A word that is no path is the id of a note. */
async function locate(workspace: Workspace, root: string, typed: string): Promise<string[]> {
  const { host, vault } = workspace;
  const bases = unique([host.cwd ?? vault.root, root, vault.root]);
  const found = bases.map((base) => realPath(resolve(base, typed))).find((file) => statOf(file));
  const isAllowed = (file: string): boolean =>
    !!host.mayLeaveVault || [root, vault.root].some((base) => pathWithin(base, file) !== null);
  if (found !== undefined && isAllowed(found)) return [found];
  if (found === undefined && !/[/\\]/.test(typed) && !isDocumentPath(typed)) {
    const named = await findNotes(workspace, [typed]).catch(async (error: unknown) => {
      // Without a backlog, the word was meant as a path.
      if ((await workspace.notes.paths(workspace.auditScope)).length > 0) throw error;
    });
    if (named) return named.map(({ path }) => join(vault.root, path));
  }
  throw new GuardError(
    'NoteNotFound',
    `"${oneLine(typed, 120)}" is not a file or a folder of the repo or the vault`,
    'Check its spelling.',
  );
}

/** Gives a function that tells what a file is, by its absolute path alone. */
export function candidateMaker(
  workspace: Workspace,
  repo: Repo | null,
): (file: string, isNamed: boolean) => Candidate {
  const { vault, auditScope, settings } = workspace;
  const root = repo?.root ?? vault.root;
  const isExcluded = matcher(auditScope.exclude, { nocase: true });
  const isListedRecord = listedRecordTest(workspace);
  return (file, isNamed) => {
    const notePath = tidyPath(relative(vault.root, file));
    const path = pathWithin(root, file) ?? notePath;
    const isAudited = !notePath.startsWith('../') && workspace.isAudited(notePath);
    const isTask = isAudited && workspace.kindOf(notePath) === 'task';
    const whyLeftOut = (): SignalId | null => {
      if (isExcluded(notePath)) return 'excluded';
      if (settings.generated.length > 0 && repo?.roles.isGenerated(path)) return 'generated';
      if (isListedRecord(notePath, repo)) return 'listed-record';
      const notOurs = isAudited
        ? null
        : (whyNotOurs(path) ?? (isInstalledSkill(root, path) ? 'vendored' : null));
      return notOurs ?? proofInPath(path, isTask)[0] ?? null;
    };
    return { file, path, notePath, isAudited, isTask, isNamed, leftOut: whyLeftOut() };
  };
}

/** The Markdown of the repo and the notes of the vault, or those of them that some paths name. Sorted by path. */
export async function discover(
  workspace: Workspace,
  repo: Repo | null,
  typed: readonly string[],
  indexFile?: string,
): Promise<Candidate[]> {
  const { vault, notes, auditScope, pace } = workspace;
  const root = repo?.root ?? vault.root;
  const [named, namedFolders] = [new Set<string>(), [] as string[]];
  for (const [index, one] of typed.entries()) {
    for (const file of await locate(workspace, root, one))
      if (isFolder(file)) namedFolders.push(file);
      else named.add(file);
    await pace('Finding files', index, typed.length);
  }
  const folders = typed.length === 0 ? null : namedFolders;
  const listed =
    folders?.length === 0
      ? []
      : [
          ...(await listMarkdown(workspace, repo, indexFile)),
          ...(await notes.paths(auditScope)).map((path) => join(vault.root, path)),
        ].filter((file) => !folders || folders.some((folder) => pathWithin(folder, file) !== null));

  const describe = candidateMaker(workspace, repo);
  const candidates = new Map<string, Candidate>();
  for (const listedFile of new Set([...named, ...listed])) {
    // A symlink and its target are one file, and get one verdict.
    const target = realPath(listedFile);
    const file = [root, vault.root].some((base) => pathWithin(base, target) !== null) ? target : listedFile;
    if (!candidates.has(file)) candidates.set(file, describe(file, named.has(file)));
    await pace('Finding files', 0, 0);
  }
  return [...candidates.values()].sort((a, b) => compareText(a.path, b.path));
}
