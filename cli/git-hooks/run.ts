import { join, resolve } from 'node:path';
import { GuardError } from '../../shared/base/errors';
import { oneLine, plural } from '../../shared/base/text';
import { isUrgent } from '../../shared/backlog/state/finding';
import type { Finding } from '../../shared/backlog/state/finding';
import { causeLine } from '../../shared/backlog/state/wording';
import type { Workspace } from '../../shared/engine/workspace';
import { rebaseStart } from '../../shared/repo/git/checkout';
import { mergeBase, resolveCommits } from '../../shared/repo/git/refs';
import type { Repo } from '../../shared/repo/git/repo';
import { affectedByStaged } from '../../shared/backlog/views/affected';
import type { Affected } from '../../shared/backlog/views/affected';
import { findBrokenByStaged } from '../../shared/backlog/hooks/newly-broken';
import { gateEdits } from '../../shared/backlog/hooks/edits';
import { findingsSince } from '../../shared/backlog/hooks/moves';
import { stagedEdits } from '../../shared/backlog/hooks/staged';
import { clockOf } from '../args/globals';
import type { Invocation } from '../invocation';
import type { GitEvent } from '../hooks/events';
import { openForHook, vaultOfGitHook } from '../hooks/place';
import {
  brokenLines,
  commandFor,
  doubtLines,
  fewOf,
  nameOf,
  refusalLines,
  remedyLines,
  whatItBroke,
} from '../hooks/wording';

const MAX_BROKEN_LISTED = 10;

/** Low impacts are only counted, unless there is nothing else and they are few. */
function folded<T>(items: readonly T[], matters: (item: T) => boolean, line: (item: T) => string): string[] {
  const urgent = items.filter(matters);
  const rest = items.length - urgent.length;
  if (urgent.length === 0 && rest <= 3) return items.map(line);
  return [...fewOf(urgent, line), ...(rest > 0 ? [`  ${rest} of lower impact`] : [])];
}

/** Mentions only the lines that this commit makes wrong, and not every note whose code it touches. */
async function stagedLines(workspace: Workspace, repo: Repo, indexFile?: string): Promise<string[]> {
  const broken = await findBrokenByStaged(workspace, repo, indexFile);
  const affected = await affectedByStaged(workspace, repo, indexFile);
  const isListed = ({ path }: Affected): boolean =>
    broken.some(({ file }) => file === join(workspace.vault.root, path));
  const notes = affected.filter((note) => isUrgent(note.impact) && !isListed(note));
  const noteLine = (note: Affected): string =>
    `  ${note.impact}: ${nameOf(note)}: ${oneLine(note.touched[0]?.message ?? '')}`;
  return [
    ...(broken.length > 0
      ? [
          `obsx: this commit ${whatItBroke(broken, 'breaks')}`,
          ...brokenLines(workspace, broken, MAX_BROKEN_LISTED),
          ...remedyLines(workspace, broken),
        ]
      : []),
    ...(notes.length > 0
      ? [
          `obsx: this commit changes what ${plural(notes.length, 'note rests', 'notes rest')} on`,
          ...fewOf(notes, noteLine),
          `After the commit: ${commandFor(workspace, 'audit')}`,
        ]
      : []),
  ];
}

async function preCommit(invocation: Invocation, workspace: Workspace, repo: Repo): Promise<string[]> {
  const { cwd, env, stderr } = invocation.io;
  // Under `commit -a` and `commit PATH` git stages into an index of its own.
  const indexFile = env.GIT_INDEX_FILE ? resolve(cwd, env.GIT_INDEX_FILE) : undefined;
  const { refused, doubted } = await gateEdits(workspace, await stagedEdits(workspace, repo, indexFile));
  if (refused.length === 0)
    return [
      ...doubtLines(doubted).map((line) => `obsx: ${line}`),
      ...(await stagedLines(workspace, repo, indexFile)),
    ];
  const lines = [
    `obsx: the commit is refused, as it closes ${plural(refused.length, 'item')} against the gate:`,
    ...(await refusalLines(workspace, refused)),
    'A commit cannot name itself: commit the code first, and the note after it.',
  ];
  stderr.write(`${lines.join('\n')}\n`);
  invocation.exitCode = 1;
  return [];
}

/** The commit that HEAD came from. It is null when this event is no move, or when a later event will report it. */
async function startOfMove(repo: Repo, event: GitEvent, args: readonly string[]): Promise<string | null> {
  const commit = async (name: string): Promise<string | null> =>
    (await resolveCommits(repo.git, [name])).get(name) ?? null;
  const rebased = rebaseStart(repo.checkout);
  const [first = 'HEAD@{1}', , isBranch = '1'] = args;
  if (event === 'post-merge') return commit('ORIG_HEAD');
  if (event === 'post-rewrite' && first === 'amend') return rebased ? null : commit('HEAD@{1}');
  if (event === 'post-rewrite') return rebased ?? commit('ORIG_HEAD');
  if (isBranch !== '1') return null;
  // A rebase checks out its base first, and post-rewrite follows unless there is nothing to replay.
  if (rebased) return (await mergeBase(repo.git, rebased)) === rebased ? rebased : null;
  return commit(first);
}

function moveLines(workspace: Workspace, findings: readonly Finding[]): string[] {
  if (findings.length === 0) return [];
  const stale = findings.filter(({ state }) => state === 'stale').length;
  const counts = [
    stale > 0 && `made ${plural(stale, 'note')} stale`,
    findings.length > stale && `brought in ${findings.length - stale} unproven or in conflict`,
  ];
  return [
    `obsx: this ${counts.filter(Boolean).join(' and ')}`,
    ...folded(
      findings,
      ({ impact }) => impact === null || isUrgent(impact),
      (finding) => `  ${finding.impact ?? finding.state}: ${nameOf(finding)}: ${causeLine(finding, 1)}`,
    ),
    `Causes and fixes: ${commandFor(workspace, 'audit')}`,
  ];
}

async function afterMove(
  workspace: Workspace,
  repo: Repo,
  event: GitEvent,
  args: readonly string[],
  now: Date,
): Promise<string[]> {
  // A squash only stages; the commit hook speaks when it is committed.
  const from = event === 'post-merge' && args[0] === '1' ? null : await startOfMove(repo, event, args);
  return from === null ? [] : moveLines(workspace, await findingsSince(workspace, repo, from, now));
}

export async function runGitHook(
  invocation: Invocation,
  event: GitEvent,
  args: readonly string[],
): Promise<void> {
  const { io, globals } = invocation;
  const workspace = await openForHook(invocation, io.cwd, vaultOfGitHook(invocation));
  const repo = workspace.repos.current;
  if (!repo) throw new GuardError('RepoNotFound', `${io.cwd} is in no git repo`, 'Run it inside the repo.');
  const lines =
    event === 'pre-commit'
      ? await preCommit(invocation, workspace, repo)
      : await afterMove(workspace, repo, event, args, clockOf(globals));
  if (lines.length > 0) io.stdout.write(`${lines.join('\n')}\n`);
}
