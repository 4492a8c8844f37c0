import { compareText } from '../base/text';
import { isAgentFile, isDocumentPath } from '../document/genre/paths';
import { GitFailure, orFailure } from '../repo/git/git';
import type { Repo } from '../repo/git/repo';
import type { CheckedFile, CheckReport } from './check-files';
import type { Candidate } from './discover';
import type { Workspace } from './workspace';

/** What a check found, in all the files that it reached. */
export interface Findings extends Pick<CheckReport, 'broken' | 'acknowledged' | 'unchecked'> {
  readonly files: readonly CheckedFile[];
}

/** With more documents than this, a first run may not end within a hook's time. */
const MANY_DOCUMENTS = 200;

/**
 * Runs a check that may be stopped, as a hook's is when its time is up. In a large repo the agents' files are checked
 * before the others, so that their result is whole even then.
 */
export async function checkAgentsFirst(
  { host }: Workspace,
  repo: Repo,
  check: (only: (candidate: Candidate) => boolean) => Promise<Findings>,
): Promise<Findings> {
  const tree = host.signal && (await orFailure(repo.headTree()));
  const paths = !tree || tree instanceof GitFailure ? [] : [...tree.keys()];
  if (paths.filter(isDocumentPath).length <= MANY_DOCUMENTS) return check(() => true);
  const first = await check(({ path }) => isAgentFile(path));
  const rest = await orFailure(check(({ path }) => !isAgentFile(path)));
  if (rest instanceof GitFailure) {
    const others = { path: "the repo's other Markdown", reason: rest.message, hint: rest.hint };
    return { ...first, unchecked: [...first.unchecked, others] };
  }
  const merged = <One extends { readonly path: string }>(of: (part: Findings) => readonly One[]): One[] =>
    [first, rest].flatMap(of).sort((a, b) => compareText(a.path, b.path));
  return {
    files: merged(({ files }) => files),
    broken: merged(({ broken }) => broken),
    acknowledged: merged(({ acknowledged }) => acknowledged),
    unchecked: merged(({ unchecked }) => unchecked),
  };
}
