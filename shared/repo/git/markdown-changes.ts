import { mapPaced } from '../../base/pace';
import { READING_COMMITS } from '../../base/progress';
import { DIFF_TREE } from './change-store';
import { asInput, RawDiffReader, readCommitChanges, stepOf } from './diffs';
import type { FileChange } from './diffs';
import { GitFailure, orFailure } from './git';
import type { Commit } from './history';
import type { Repo } from './repo';

function inComposedForm(change: FileChange): FileChange {
  const { path, movedFrom } = change;
  return { ...change, path: path.normalize('NFC'), movedFrom: movedFrom?.normalize('NFC') ?? null };
}

/** The Markdown that each commit changed, with the files that git takes for renamed in pairs. */
async function pairRenames(
  { git }: Repo,
  commits: readonly Commit[],
  likeness: string,
): Promise<FileChange[][]> {
  const changes: FileChange[][] = [];
  if (commits.length === 0) return changes;
  const reader = new RawDiffReader(
    () => changes.push([]),
    (change) => changes.at(-1)?.push(change),
  );
  const args = [...DIFF_TREE, '--raw', '-z', likeness, '-l2000', '--', ':(icase)*.md'];
  await git.stream(args, asInput(commits.map(stepOf)), (fields) => {
    reader.read(fields);
    return false;
  });
  return changes;
}

/** The same by each commit's SHA, from the cache as far as it has them. */
async function readRenames(repo: Repo, commits: readonly Commit[]): Promise<Record<string, FileChange[]>> {
  let isWhole = true;
  const ask = async (earlier: Record<string, FileChange[]> = {}): Promise<Record<string, FileChange[]>> => {
    const unknown = commits.filter(({ sha }) => !earlier[sha]);
    const alike = await orFailure(pairRenames(repo, unknown, '-M'));
    isWhole = !(alike instanceof GitFailure);
    // Where contents are missing, as in a partial clone, files that moved unchanged can still be followed.
    const paired = alike instanceof GitFailure ? await pairRenames(repo, unknown, '-M100%') : alike;
    return { ...earlier, ...Object.fromEntries(unknown.map(({ sha }, index) => [sha, paired[index] ?? []])) };
  };
  const shas = commits.map(({ sha }) => sha);
  return shas.length === 0 ? {} : repo.remember('markdown-renames', shas, ask, () => isWhole);
}

/** The Markdown files that each commit changed, with their renames, in the order of the commits. */
export async function readMarkdownChanges(repo: Repo, commits: readonly Commit[]): Promise<FileChange[][]> {
  const changesOf = await readCommitChanges(repo, commits);
  const changes = new Map(
    commits.map((one) => [one, changesOf(one).filter(({ path }) => /\.md$/i.test(path))]),
  );
  const renaming = [...changes].flatMap(([commit, own]) =>
    own.some(({ before }) => before === null) && own.some(({ after }) => after === null) ? commit : [],
  );
  const paired = await readRenames(repo, renaming);
  for (const commit of renaming) changes.set(commit, paired[commit.sha] ?? []);
  return mapPaced(
    commits,
    READING_COMMITS,
    repo.pace,
    (commit) => changes.get(commit)?.map(inComposedForm) ?? [],
  );
}
