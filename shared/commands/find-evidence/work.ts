import { posix } from 'node:path';
import type { PathTest } from '../../base/globs';
import type { Workspace } from '../../audit/workspace';
import { changesIn, stepOf } from '../../git/diffs';
import type { FileChange } from '../../git/diffs';
import type { Commit, History } from '../../git/history';
import { readLandings } from '../../git/landing';
import type { Repo } from '../../git/repo';
import { inScope, isMarkdown } from '../../vault/listing';
import type { Life } from './lives';
import { versionReader } from './versions';

export interface Work {
  readonly isLanded: boolean;
  /** Whichever notes it turns done, it does not show that it did their work. */
  readonly isHousekeeping: boolean;
}

const MAX_NOTES_CHANGED = 4;

/** Today's settings do not cover notes named by `--include`, or the folders that notes were once kept in. */
function noteTest({ scope }: Workspace, { roles }: Repo, lives: Iterable<Life>): PathTest {
  const { vaultFolder, isVaultFile } = roles;
  if (vaultFolder === null) return () => false;
  const paths = new Set([...lives].flatMap((life) => [...life.paths]));
  const folders = new Set([...paths].map((path) => posix.dirname(path)).filter((folder) => folder !== '.'));
  const isAudited = inScope(scope);
  return (path) =>
    isMarkdown(path) &&
    (isVaultFile(path) ||
      paths.has(path) ||
      folders.has(posix.dirname(path)) ||
      (vaultFolder === '' && isAudited(path)));
}

const isAllMarkdown = (files: readonly FileChange[]): boolean => files.every(({ path }) => isMarkdown(path));

/** Those of some commits that change code and were not reverted. */
export async function workIn(
  workspace: Workspace,
  repo: Repo,
  history: History,
  commits: readonly Commit[],
  lives: Iterable<Life>,
): Promise<Map<Commit, Work>> {
  const landed = commits.filter((commit) => history.landed.has(commit));
  const [landings, changes] = await Promise.all([
    readLandings(repo, history, landed),
    changesIn(repo.git, commits.map(stepOf)),
  ]);
  const isNote = noteTest(workspace, repo, lives);
  const codes = changes.map((files) => files.filter(({ path }) => repo.counts(path) && !isNote(path)));

  // A backlog may once have been kept where nothing leads today; its items still look like items.
  const doubtful = codes.filter(isAllMarkdown).flat();
  await repo.blobs.load(doubtful.flatMap(({ before, after }) => after ?? before ?? []));
  const read = versionReader(workspace, repo);
  const mayBeItem = ({ path, before, after }: FileChange): boolean => {
    const fields = read(path, after ?? before)?.fields;
    return fields ? !!fields.id && !!fields.status : !repo.blobs.get(after ?? before ?? '');
  };

  const work = new Map<Commit, Work>();
  for (const [index, commit] of commits.entries()) {
    const [files = [], code = [], landing] = [changes[index], codes[index], landings.get(commit)];
    if ((landing && landing.kind !== 'landed') || (isAllMarkdown(code) && code.every(mayBeItem))) continue;
    const isBulk = files.filter(({ path }) => isNote(path)).length > MAX_NOTES_CHANGED;
    // Where the vault is the whole repo, the rest may be a daily note that the same backup took.
    const isBackup = repo.roles.vaultFolder === '' && isAllMarkdown(code);
    work.set(commit, { isLanded: !!landing, isHousekeeping: isBulk || isBackup });
  }
  return work;
}
