import { join } from 'node:path';
import type { Workspace } from '../../shared/engine/workspace';
import { planSavedPacks } from '../../shared/backlog/pack/saved-pack';
import { planAgentCompact, planAgentEnd, planAgentStart } from '../../shared/backlog/hooks/agent-session';
import { planDiscard } from '../../shared/backlog/hooks/empty-session';
import { applyPlan } from '../../shared/vault/plan';
import type { Planned } from '../../shared/vault/plan';
import { clockOf, mayWrite } from '../args/globals';
import { takeSteps } from '../install/files';
import type { HookRun } from './agent';
import { hasBacklog, openForHook, vaultOfHook } from './place';

/** The workspace whose sessions this hook may change, or null when it may change none. */
async function openForWriting({ invocation, cwd }: HookRun): Promise<Workspace | null> {
  if (!mayWrite(invocation.globals)) return null;
  const root = vaultOfHook(invocation, cwd);
  return hasBacklog(invocation, root) ? openForHook(invocation, cwd, root) : null;
}

async function write<T extends Planned>(workspace: Workspace, plan: () => Promise<T>): Promise<T> {
  const planAfresh = (): Promise<T> => {
    workspace.forgetNote();
    return plan();
  };
  return applyPlan(workspace.vault, await planAfresh(), planAfresh);
}

export async function recordStart(run: HookRun): Promise<void> {
  const [workspace, now] = [await openForWriting(run), clockOf(run.invocation.globals)];
  if (workspace) await write(workspace, () => planAgentStart(workspace, run.call.conversation, now));
}

export async function recordCompaction(run: HookRun): Promise<void> {
  const [workspace, now] = [await openForWriting(run), clockOf(run.invocation.globals)];
  if (workspace) await write(workspace, () => planAgentCompact(workspace, run.call.conversation, now));
}

/** Removes the conversation's session if nothing happened in it, and says whether it did. */
async function discardIfEmpty(workspace: Workspace, conversation: string | undefined): Promise<boolean> {
  const { vault } = workspace;
  if ((await planDiscard(workspace, conversation)) === null) return false;
  return vault.exclusive(async () => {
    workspace.forgetNote();
    const changes = await planDiscard(workspace, conversation);
    await takeSteps(
      (changes ?? []).map((change) => ({
        ...change,
        path: join(vault.root, change.path),
        tidyTo: vault.root,
      })),
    );
    return changes !== null;
  });
}

export async function recordEnd(run: HookRun): Promise<void> {
  const [workspace, now] = [await openForWriting(run), clockOf(run.invocation.globals)];
  const { conversation } = run.call;
  if (!workspace || (await discardIfEmpty(workspace, conversation))) return;
  const { ended } = await write(workspace, () => planAgentEnd(workspace, conversation, now));
  // This takes an audit. It comes last, so that the session is ended even if the host does not wait for it.
  if (ended) await write(workspace, async () => ({ plan: await planSavedPacks(workspace, ended, now) }));
}
