import { resolve } from 'node:path';
import { isMarkdown } from '../../shared/vault/listing';
import type { Invocation } from '../invocation';
import type { Agent, AgentEvent } from './events';
import { readPayload } from './payload';
import { writesOf } from './tool-writes';

/** There is no `allow` among these: it would skip the user's own permission prompt. */
export type Answer =
  | { readonly additionalContext: string }
  | { readonly permissionDecision: 'deny'; readonly permissionDecisionReason: string };

export async function runAgentHook(invocation: Invocation, event: AgentEvent, agent: Agent): Promise<void> {
  const { io } = invocation;
  const payload = await readPayload(io);
  const cwd = resolve(io.cwd, payload.cwd ?? '');
  const answer = (hookEventName: string, fields: Answer): void =>
    void io.stdout.write(`${JSON.stringify({ hookSpecificOutput: { hookEventName, ...fields } })}\n`);

  if (event === 'pre-write') {
    const writes = writesOf(payload).filter(({ path }) => isMarkdown(path));
    const said = writes.length > 0 && (await (await import('./pre-write')).preWrite(invocation, cwd, writes));
    if (said) answer('PreToolUse', said);
    return;
  }
  const { recordSession, supplyPack } = await import('./sessions');
  if (event === 'session-start') {
    await supplyPack(invocation, cwd, agent, (text) => answer('SessionStart', { additionalContext: text }));
  }
  await recordSession(invocation, cwd, event, payload.session_id || undefined);
}
