import { resolve } from 'node:path';
import { isDocumentPath } from '../../shared/document/genre/paths';
import { callerOf } from '../hosts';
import type { AgentHost, Answer, HookCall } from '../hosts/host';
import { readPayload } from '../hosts/payload';
import { readsOf, writesOf } from '../hosts/tool-input';
import type { Invocation } from '../invocation';
import type { Agent, AgentEvent } from './events';

export interface AgentHookOptions {
  readonly agent: Agent;
  readonly plugin?: boolean;
}

/** One run of an agent's hook. */
export interface HookRun {
  readonly invocation: Invocation;
  readonly host: AgentHost;
  readonly call: HookCall;
  /** The folder that the agent works in, as an absolute path. */
  readonly cwd: string;
  /** Sets what the hook tells the host when it ends, even if it fails after this. */
  say(answer: Answer): void;
}

/**
 * The work that an event calls for, or null when it is plain that there is none. Most tool calls are about code,
 * and nothing more is loaded for those.
 */
function workFor(event: AgentEvent, run: HookRun): (() => Promise<void>) | null {
  const { host, call } = run;
  switch (event) {
    case 'pre-write': {
      const writes = writesOf(host, call).filter(({ path }) => isDocumentPath(path));
      return writes.length === 0 ? null : async () => (await import('./pre-write')).preWrite(run, writes);
    }
    case 'post-read': {
      const paths = readsOf(host, call).filter(isDocumentPath);
      return paths.length === 0 ? null : async () => (await import('./post-read')).postRead(run, paths);
    }
    case 'stop':
      return call.maySendBack ? async () => (await import('./stop')).stop(run) : null;
    case 'session-start':
      return async () => (await import('./session-start')).sessionStart(run);
    case 'pre-compact':
      return async () => (await import('./sessions')).recordCompaction(run);
    case 'session-end':
      return async () => (await import('./sessions')).recordEnd(run);
  }
}

export async function runAgentHook(
  invocation: Invocation,
  event: AgentEvent,
  { agent, plugin = false }: AgentHookOptions,
): Promise<void> {
  const { io } = invocation;
  const payload = await readPayload(io);
  const host = callerOf(agent, payload, io.env);
  let answer: Answer | null = null;
  try {
    const call = host.readCall(payload, io.env);
    const cwd = resolve(io.cwd, call.cwd ?? '');
    const work = workFor(event, { invocation, host, call, cwd, say: (said) => (answer = said) });
    const isSecondChoice = plugin || host.name !== agent;
    if (work && isSecondChoice && (await import('./duplicates')).hasOwnHook(host, event, cwd, io.env)) return;
    await work?.();
  } finally {
    const reply = host.reply(event, answer);
    if (reply) io.stdout.write(`${JSON.stringify(reply)}\n`);
  }
}
