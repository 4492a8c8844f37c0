import { posix } from 'node:path';
import { unique } from '../../base/collections';
import type { Assessment } from '../audit/assessment';
import { compareFindings } from '../audit/report';
import { STATES } from '../state/finding';
import type { Finding, Reason } from '../state/finding';
import { judgeNotes } from '../audit/judge';
import type { Workspace } from '../../engine/workspace';
import { changesIn } from '../../repo/git/diffs';
import type { Repo } from '../../repo/git/repo';
import { affectedFrom } from '../views/affected';

function isAboutCode({ code }: Reason): boolean {
  return /^(?:head_moved|content_changed|source_deleted|broken_link|cited_\w+)$/.test(code);
}

/** The notes that this move has left behind: the code at their commit was still the code at `from`. */
async function leftBehind(repo: Repo, from: string, stale: readonly Assessment[]): Promise<Assessment[]> {
  const behind = stale.filter(
    ({ facts, finding }) =>
      facts.placement.repo === repo && finding.reasons.some(({ code }) => code === 'head_moved'),
  );
  const commits = unique(behind.flatMap(({ facts }) => facts.placement.sha ?? []));
  const changes = await changesIn(
    repo,
    commits.map((sha) => ({ from: sha, to: from })),
  );
  const matched = new Set(commits.filter((_sha, at) => !changes[at]?.some(({ path }) => repo.counts(path))));
  return behind.filter(({ facts }) => matched.has(facts.placement.sha ?? ''));
}

/**
 * What went wrong with the notes as HEAD moved here from a commit, the worst first: those that it made stale,
 * and those that it brought in unproven or in conflict. Older warnings are not repeated.
 */
export async function findingsSince(
  workspace: Workspace,
  repo: Repo,
  from: string,
  now: Date,
): Promise<Finding[]> {
  const { head } = await repo.refs();
  const [changes = []] = head ? await changesIn(repo, [{ from, to: head }]) : [];
  if (changes.length === 0) return [];
  const { assessments } = await judgeNotes(workspace, now);
  const stale = assessments.filter(({ finding }) => finding.state === 'stale');
  const touched = new Set((await affectedFrom(workspace, repo, from)).map(({ path }) => path));
  const changed = new Set(changes.map(({ path }) => path));
  const { vaultFolder } = repo.roles;
  const arrived = assessments.filter(
    ({ note, finding: { state } }) =>
      (state === 'unproven' || state === 'conflicting') &&
      vaultFolder !== null &&
      changed.has(posix.join(vaultFolder, note.path)),
  );
  return unique([
    ...arrived,
    ...stale.filter(({ note, finding }) => touched.has(note.path) && finding.reasons.some(isAboutCode)),
    ...(await leftBehind(repo, from, stale)),
  ])
    .map(({ finding }) => finding)
    .sort((a, b) => STATES.indexOf(a.state) - STATES.indexOf(b.state) || compareFindings(a, b));
}
