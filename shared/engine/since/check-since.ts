import { join } from 'node:path';
import { readIndex } from '../../repo/git/contents';
import { checkCandidates, checkFiles } from '../check-files';
import type { Checked, CheckedFile, CheckInput } from '../check-files';
import { candidateMaker } from '../discover';
import type { Workspace } from '../workspace';
import { readEarlierNotes, workspaceAt } from './earlier-notes';
import type { EarlierNotes } from './earlier-notes';
import { newlyBroken } from './new-references';
import { describeSince, mayHideNews } from './start';
import type { Since, Start } from './start';

/** Its report has only what is new. Its files have all that is wrong in them. */
export interface CheckedSince extends Checked {
  readonly since: Since;
}

/** What `check` would have found in each of some files before the change, followed through a move. */
async function checkAtStart(
  earlier: EarlierNotes,
  { repo, commit }: Start,
  files: readonly CheckedFile[],
  { onlyLive }: CheckInput,
): Promise<Map<CheckedFile, CheckedFile | undefined>> {
  if (commit === null) return new Map();
  const { workspace } = earlier;
  const describe = candidateMaker(workspace, repo);
  const versions = await Promise.all(files.map(({ note }) => earlier.versionOf(note)));
  const candidates = files.flatMap(({ candidate, note }, index) => {
    const version = versions[index];
    // A note that the change reopens claimed nothing before, even if a person names it now.
    const isNamed = candidate.isNamed && version?.stage === note.stage;
    return version ? describe(join(workspace.vault.root, version.path), isNamed) : [];
  });
  const then = await checkCandidates(workspace, repo, candidates, {
    onlyLive,
    after: { kind: 'commit', sha: commit },
  });
  const byPath = new Map(then.files.map((file) => [file.note.path, file]));
  return new Map(files.map((file, index) => [file, byPath.get(versions[index]?.path ?? '')]));
}

/**
 * `check`, without what was already wrong at the start of a change. `--since` and the hooks all ask this. When the
 * change is the staged one, the Markdown is read from the index too.
 */
export async function checkSince(
  present: Workspace,
  start: Start,
  input: CheckInput = {},
): Promise<CheckedSince> {
  const { repo } = start;
  const staged = input.after?.kind === 'index' ? await readIndex(repo.git, input.after.indexFile) : null;
  const workspace = staged ? (await workspaceAt(present, repo, staged)).workspace : present;
  const checked = await checkFiles(workspace, { ...input, repo });
  const { report, files } = checked;
  if (report.broken.length + report.unchecked.length === 0)
    return { ...checked, since: describeSince(start, []) };

  const earlier = await readEarlierNotes(present, start, staged);
  const faulty = files.filter(({ broken, obstacle }) => obstacle || broken.some((one) => !one.acknowledged));
  const then = await checkAtStart(earlier, start, faulty, input);
  const fresh = new Set(faulty.flatMap((file) => newlyBroken(file.broken, then.get(file)?.broken ?? [])));
  const byPath = new Map(faulty.map((file) => [file.path, file]));
  const unchecked = report.unchecked.filter(({ path, reason }) => {
    const file = byPath.get(path);
    if (!file) return earlier.changedPaths.has(path);
    const obstacle = then.get(file)?.obstacle;
    return obstacle?.message !== reason || mayHideNews(obstacle);
  });
  const older = [
    ...report.broken.filter((reference) => !fresh.has(reference)),
    ...report.unchecked.filter((file) => !unchecked.includes(file)),
  ];
  return {
    ...checked,
    report: { ...report, broken: report.broken.filter((reference) => fresh.has(reference)), unchecked },
    since: describeSince(
      start,
      older.map(({ path }) => path),
    ),
  };
}
