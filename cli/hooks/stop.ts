import { unique } from '../../shared/base/collections';
import { findNewlyBroken } from '../../shared/backlog/hooks/newly-broken';
import { uncheckedLines } from '../../shared/backlog/hooks/wording';
import { GitFailure, orFailure } from '../../shared/repo/git/git';
import type { HookRun } from './agent';
import { ConversationState } from './conversation-state';
import { startDeadline } from './deadline';
import { openForHook, vaultOrRepoOfHook } from './place';
import { brokenLines, remedyLines, whatItBroke } from './wording';

const MAX_LISTED = 15;

/** Sends the agent back to mend the references that were broken in its conversation. Each is named once. */
export async function stop(run: HookRun): Promise<void> {
  const { invocation, cwd } = run;
  const workspace = await openForHook(
    invocation,
    cwd,
    vaultOrRepoOfHook(invocation, cwd),
    startDeadline(invocation.io.env),
  );
  const repo = workspace.repos.main;
  if (!repo) return;
  const state = new ConversationState(run, workspace, repo);
  const start = state.read();
  const found = await orFailure(findNewlyBroken(workspace, repo, start));
  const { broken, unchecked, present } =
    found instanceof GitFailure
      ? {
          broken: [],
          unchecked: [{ path: "the repo's Markdown", reason: found.message, hint: found.hint }],
          present: null,
        }
      : found;
  // A lasting cause, such as a shallow clone, is also told only once.
  const untold = unchecked.filter(({ reason }) => !start?.known.includes(reason));
  // What was mended is forgotten, so that it is new if it breaks again. A check that was cut short shows no mend.
  const isWhole = present !== null && untold.length === 0;
  const told = isWhole ? present : [...(start?.known ?? []), ...broken.map(({ fingerprint }) => fingerprint)];
  const known = [...told, ...unique(unchecked.map(({ reason }) => reason))];
  if (known.join() !== (start?.known ?? []).join())
    state.write({ head: null, branches: {}, ...start, known });
  if (broken.length + untold.length === 0) return;
  // That something could not be checked is not worth another turn of the agent.
  if (broken.length === 0)
    return run.say({ kind: 'inform', text: `Freshness Guard: ${uncheckedLines(untold).join('\n')}` });
  const lines = [
    `Freshness Guard: changes made during this conversation ${whatItBroke(broken, 'broke')} in the Markdown.`,
    ...brokenLines(workspace, broken, MAX_LISTED),
    ...remedyLines(workspace, broken),
    ...uncheckedLines(untold),
  ];
  run.say({ kind: 'send-back', text: lines.join('\n') });
}
