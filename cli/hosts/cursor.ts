import { join } from 'node:path';
import { homeOf } from '../io';
import { readClaudeCall } from './claude';
import { fitsInBytes } from './host';
import type { AgentHost } from './host';
import { textAt } from './payload';
import type { Payload } from './payload';

export function isFromCursor(payload: Payload): boolean {
  return 'cursor_version' in payload || 'workspace_roots' in payload;
}

function firstWorkspaceRoot(payload: Payload): string | undefined {
  const root: unknown = Array.isArray(payload.workspace_roots) && payload.workspace_roots[0];
  // On Windows, a root is written as in a URI: `/c:/project`.
  return typeof root === 'string' ? root.replace(/^\/(?=[a-z]:)/i, '') : undefined;
}

export const cursor: AgentHost = {
  name: 'cursor',
  title: 'Cursor',
  afterInstall: 'Cursor loads them at once, in a workspace that you trust.',

  projectFolder: '.cursor',
  userFolder: (env) => join(homeOf(env), '.cursor'),
  configFile: 'hooks.json',
  emptyConfig: '{\n  "version": 1\n}\n',
  layout: 'flat',
  events: {
    'session-start': { name: 'sessionStart' },
    'post-read': { name: 'postToolUse', matcher: 'Read' },
    'pre-write': { name: 'preToolUse', matcher: 'Write' },
    stop: { name: 'stop' },
    'pre-compact': { name: 'preCompact' },
    'session-end': { name: 'sessionEnd' },
  },
  commandKeys: ({ anyShell }) => ({ command: anyShell }),
  emptyReply: '{}',
  otherKeys: (timeout) => ({ timeout }),

  readTools: ['Read'],
  writeTools: ['Write', 'Edit'],
  readCall: (payload, env) => ({
    ...readClaudeCall(payload),
    conversation: textAt(payload, 'conversation_id', 'session_id'),
    // Only the events of tools have a `cwd`, and a user's own hooks are started in ~/.cursor.
    cwd: textAt(payload, 'cwd') ?? firstWorkspaceRoot(payload) ?? env.CURSOR_PROJECT_DIR,
    // `loop_count` runs over the whole conversation, so it cannot tell a repeated stop. Each problem is named only once.
    maySendBack: (payload.status ?? 'completed') === 'completed',
  }),
  reply(event, answer) {
    if (answer?.kind === 'deny')
      return { permission: 'deny', user_message: answer.text, agent_message: answer.text };
    if (answer?.kind === 'send-back') return { followup_message: answer.text };
    // Cursor expects an object from every hook, and takes no context before a tool runs or at a stop.
    return answer && event !== 'pre-write' && event !== 'stop' ? { additional_context: answer.text } : {};
  },
  takesWhole: fitsInBytes,
};
