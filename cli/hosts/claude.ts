import { join } from 'node:path';
import type { AgentEvent } from '../hooks/events';
import { homeOf } from '../io';
import { MAX_CONTEXT_SIZE } from './host';
import type { AgentHost, Answer, HookCall, Registration } from './host';
import { textAt } from './payload';
import type { Payload } from './payload';

const EVENTS: Readonly<Record<AgentEvent, Registration>> = {
  'session-start': { name: 'SessionStart' },
  'post-read': { name: 'PostToolUse', matcher: 'Read' },
  'pre-write': { name: 'PreToolUse', matcher: 'Write|Edit|MultiEdit' },
  stop: { name: 'Stop' },
  'pre-compact': { name: 'PreCompact' },
  'session-end': { name: 'SessionEnd', timeoutSeconds: 10 },
};

/** Reads a payload in Claude Code's format, which the other hosts have copied more or less closely. */
export function readClaudeCall(payload: Payload): HookCall {
  return {
    conversation: textAt(payload, 'session_id'),
    cwd: textAt(payload, 'cwd'),
    toolName: textAt(payload, 'tool_name'),
    toolInput: payload.tool_input,
    maySendBack: payload.stop_hook_active !== true,
  };
}

export function claudeReply(event: AgentEvent, answer: Answer | null): object | null {
  if (!answer) return null;
  const { kind, text } = answer;
  if (kind === 'send-back') return { decision: 'block', reason: text };
  // Context at a stop would give the agent another turn, so a mere remark goes to the user.
  if (event === 'stop') return { systemMessage: text };
  const fields =
    kind === 'deny'
      ? { permissionDecision: 'deny', permissionDecisionReason: text }
      : { additionalContext: text };
  return { hookSpecificOutput: { hookEventName: EVENTS[event].name, ...fields } };
}

export const claude: AgentHost = {
  name: 'claude',
  title: 'Claude Code',
  afterInstall: 'They run from the next session of Claude Code.',

  projectFolder: '.claude',
  userFolder: (env) => env.CLAUDE_CONFIG_DIR || join(homeOf(env), '.claude'),
  configFile: 'settings.json',
  emptyConfig: '{}\n',
  layout: 'grouped',
  events: EVENTS,
  commandKeys: ({ anyShell }) => ({ command: anyShell }),
  otherKeys: (timeout) => ({ type: 'command', timeout }),

  readTools: ['Read'],
  // A hook that names no host is taken for Claude Code's, and Codex may be the one that calls it.
  writeTools: ['Write', 'Edit', 'MultiEdit', 'apply_patch'],
  readCall: readClaudeCall,
  reply: claudeReply,
  takesWhole: (context) => context.length <= MAX_CONTEXT_SIZE,
};
