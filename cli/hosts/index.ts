import type { Agent } from '../hooks/events';
import type { Io } from '../io';
import { claude } from './claude';
import { codex } from './codex';
import { copilot, isFromCopilot } from './copilot';
import { cursor, isFromCursor } from './cursor';
import { gemini, isFromGemini } from './gemini';
import type { AgentHost } from './host';
import type { Payload } from './payload';

export const HOSTS: Readonly<Record<Agent, AgentHost>> = { claude, codex, cursor, gemini, copilot };

/** The host that really called a hook. Others run the hooks of Claude Code too, which say `--agent claude`. */
export function callerOf(agent: Agent, payload: Payload, env: Io['env']): AgentHost {
  if (agent !== 'claude') return HOSTS[agent];
  if (isFromCursor(payload)) return cursor;
  if (isFromGemini(payload, env)) return gemini;
  return isFromCopilot(payload) ? copilot : claude;
}
