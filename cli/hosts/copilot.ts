import { join } from 'node:path';
import { homeOf } from '../io';
import { claudeReply, readClaudeCall } from './claude';
import { fitsInBytes } from './host';
import type { AgentHost, Answer } from './host';
import { textAt } from './payload';
import type { Payload } from './payload';

/** For a hook in Claude Code's settings, Copilot copies that format, and adds a time that Claude Code never sends. */
export function isFromCopilot(payload: Payload): boolean {
  return 'sessionId' in payload || 'timestamp' in payload;
}

/** A tool's arguments come as an object, as the JSON text of one, or as the text of a patch. */
function parseArguments(given: unknown): unknown {
  try {
    return typeof given === 'string' ? JSON.parse(given) : given;
  } catch {
    return given;
  }
}

function fieldsOf({ kind, text }: Answer): object {
  if (kind === 'deny') return { permissionDecision: 'deny', permissionDecisionReason: text };
  if (kind === 'inform') return { additionalContext: text };
  // The CLI reads these at the top, and VS Code nested.
  const block = { decision: 'block', reason: text };
  return { ...block, hookSpecificOutput: { hookEventName: 'Stop', ...block } };
}

export const copilot: AgentHost = {
  name: 'copilot',
  title: 'GitHub Copilot',
  afterInstall: 'They run from the next session of Copilot, in a folder that you trust.',

  projectFolder: '.github',
  userFolder: (env) => env.COPILOT_HOME || join(homeOf(env), '.copilot'),
  configFile: 'hooks/freshness-guard.json',
  emptyConfig: '{\n  "version": 1\n}\n',
  layout: 'flat',
  events: {
    'session-start': { name: 'sessionStart' },
    'post-read': { name: 'postToolUse', matcher: 'view|str_replace_editor' },
    'pre-write': { name: 'preToolUse', matcher: 'create|edit|apply_patch|str_replace_editor' },
    stop: { name: 'agentStop' },
    'pre-compact': { name: 'preCompact' },
    'session-end': { name: 'sessionEnd' },
  },
  commandKeys: ({ posix, powerShell }) => ({ bash: posix, powershell: powerShell }),
  otherKeys: (timeoutSec) => ({ type: 'command', timeoutSec }),

  // The first names are the CLI's, and the last those of VS Code, which ignores matchers. A hook in Claude Code's
  // settings is given that host's names.
  readTools: ['view', 'str_replace_editor', 'Read', 'read_file'],
  writeTools: [
    ...['create', 'edit', 'apply_patch', 'str_replace_editor'],
    ...['Write', 'Edit'],
    ...['create_file', 'replace_string_in_file', 'multi_replace_string_in_file'],
  ],
  matchesLoosely: true,
  readCall: (payload) => ({
    ...readClaudeCall(payload),
    conversation: textAt(payload, 'sessionId', 'session_id'),
    toolName: textAt(payload, 'toolName', 'tool_name'),
    toolInput: parseArguments(payload.toolArgs ?? payload.tool_input),
  }),
  // Copilot CLI reads the fields at the top for some events and Claude Code's form for others, never both.
  reply: (event, answer) => answer && { ...fieldsOf(answer), ...claudeReply(event, answer) },
  takesWhole: fitsInBytes,
};
