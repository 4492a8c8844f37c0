import { posix } from 'node:path';
import { getOrAdd, groupBy } from '../../base/collections';
import { mapPaced } from '../../base/pace';
import type { PathTest } from '../../base/globs';
import { readCommitChanges } from '../../repo/git/diffs';
import type { FileChange } from '../../repo/git/diffs';
import type { Commit, History } from '../../repo/git/history';
import { readLandings } from '../../repo/git/landing';
import { mergedPullRequest, subjectOf } from '../../repo/git/messages';
import type { Repo } from '../../repo/git/repo';
import { isMarkdown } from '../../base/paths';
import { inScope } from '../../vault/listing';
import type { VaultContext } from './context';
import type { NoteHistory } from './note-history';
import { versionReader } from './versions';
import { findStandingReverts } from '../../repo/git/reverts';

/** A commit's files, told apart into the backlog's and the code's. */
export interface CommitFiles {
  readonly notes: readonly FileChange[];
  readonly code: readonly FileChange[];
}

/** A revert undoes work, and a merge of the default branch into another brings in other people's. */
export function mayHoldWork({ refs, line }: History, commit: Commit): boolean {
  const { message, parents } = commit;
  const subject = subjectOf(message);
  if (/^revert\b/i.test(subject)) return false;
  if (parents.length < 2 || mergedPullRequest(message) !== null) return true;
  const merged = /^merge (?:remote-tracking )?(?:branch )?'?([^\s']+)/i.exec(subject)?.[1];
  if (merged === undefined) return line.some(({ sha }) => sha === commit.sha);
  return merged.replace(/^(?:origin|upstream)\//, '') !== refs.defaultBranch;
}

/** Today's settings do not cover the notes that `--include` names, or the folders that notes were once kept in. */
function noteTest(
  { scope, settings }: VaultContext,
  { roles }: Repo,
  histories: readonly NoteHistory[],
): PathTest {
  const { vaultFolder, isVaultFile } = roles;
  if (vaultFolder === null) return () => false;
  const paths = new Set(histories.flatMap((history) => [...history.paths]));
  const folders = new Set([...paths].map((path) => posix.dirname(path)).filter((folder) => folder !== '.'));
  const isAudited = inScope(scope);
  const isDocument = inScope({ include: settings.documents, exclude: [] });
  return (path) =>
    isMarkdown(path) &&
    !isDocument(posix.relative(`/${vaultFolder}`, `/${path}`)) &&
    (isVaultFile(path) ||
      paths.has(path) ||
      folders.has(posix.dirname(path)) ||
      (vaultFolder === '' && isAudited(path)));
}

export async function readCommitFiles(
  context: VaultContext,
  repo: Repo,
  commits: readonly Commit[],
  histories: readonly NoteHistory[],
): Promise<(commit: Commit) => CommitFiles> {
  const changesOf = await readCommitChanges(repo, commits);
  const isNote = noteTest(context, repo, histories);
  const roles = new Map<string, keyof CommitFiles | 'neither'>();
  const roleOf = ({ path }: FileChange): string =>
    getOrAdd(roles, path, () => (isNote(path) ? 'notes' : repo.counts(path) ? 'code' : 'neither'));
  const filesBySha = new Map<string, CommitFiles>();
  return (commit) =>
    getOrAdd(filesBySha, commit.sha, () => {
      const byRole = groupBy(changesOf(commit), roleOf);
      const code = byRole.get('code')?.map((file) => ({ ...file, path: file.path.normalize('NFC') }));
      return { notes: byRole.get('notes') ?? [], code: code ?? [] };
    });
}

export const isAllMarkdown = (files: readonly FileChange[]): boolean =>
  files.every(({ path }) => isMarkdown(path));

/** The SHAs of those of some commits that change code and were not reverted. They need not have landed. */
export async function findWorkCommits(
  context: VaultContext,
  repo: Repo,
  history: History,
  commits: readonly Commit[],
  filesOf: (commit: Commit) => CommitFiles,
): Promise<Set<string>> {
  const landed = commits.filter((commit) => history.landed.has(commit));
  // A backlog may once have been kept in a folder to which nothing leads today. Its items still look like items.
  const changed = await mapPaced(commits, 'Tracing commits', repo.pace, (commit) => filesOf(commit).code);
  const doubtful = changed.filter(isAllMarkdown).flat();
  const unlanded = commits.filter((commit) => !history.landed.has(commit));
  const [landings, undoneOnBranch] = await Promise.all([
    readLandings(repo, history, landed),
    unlanded.length > 0
      ? findStandingReverts(repo, history, unlanded, history.ancestors([history.refs.head ?? '']))
      : null,
    repo.blobs.load(doubtful.flatMap(({ before, after }) => after ?? before ?? [])),
  ]);
  const read = versionReader(context, repo);
  const mayBeItem = ({ path, before, after }: FileChange): boolean => {
    const fields = read(path, after ?? before)?.fields;
    return fields ? !!fields.id && !!fields.status : !repo.blobs.get(after ?? before ?? '');
  };
  const isWork = (commit: Commit): boolean => {
    const { code } = filesOf(commit);
    const stands = (landings.get(commit)?.kind ?? 'landed') === 'landed' && !undoneOnBranch?.has(commit);
    return stands && !(isAllMarkdown(code) && code.every(mayBeItem));
  };
  return new Set(commits.filter(isWork).map(({ sha }) => sha));
}
