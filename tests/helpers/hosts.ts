import { expect } from 'vitest';
import { obsx } from './cli';
import { NOW, scratch } from './repo';

// What each host sends its hooks and reads from them, going by its own documentation.

const nested = (reply) => reply.hookSpecificOutput ?? {};
const patchOf = (path, from, to) =>
  ['*** Begin Patch', `*** Update File: ${path}`, '@@', `-${from}`, `+${to}`, '*** End Patch', ''].join('\n');

const claude = {
  agent: 'claude',
  common: (cwd, id) => ({ session_id: id, transcript_path: '/logs/chat.jsonl', cwd }),
  start: { hook_event_name: 'SessionStart', source: 'startup' },
  read: (path) => ({
    hook_event_name: 'PostToolUse',
    tool_name: 'Read',
    tool_input: { file_path: path },
    tool_response: { type: 'text' },
  }),
  writes: [
    (path, from, to) => ({
      hook_event_name: 'PreToolUse',
      tool_name: 'Edit',
      tool_input: { file_path: path, old_string: from, new_string: to },
    }),
    (path, _from, _to, content) => ({
      hook_event_name: 'PreToolUse',
      tool_name: 'Write',
      tool_input: { file_path: path, content },
    }),
  ],
  stop: (isRepeat) => ({
    hook_event_name: 'Stop',
    stop_hook_active: isRepeat,
    last_assistant_message: 'Done.',
  }),
  silence: '',
  context: (reply) => nested(reply).additionalContext,
  denial: (reply) => nested(reply).permissionDecision === 'deny' && nested(reply).permissionDecisionReason,
  followUp: (reply) => reply.decision === 'block' && reply.reason,
};

const codex = {
  ...claude,
  agent: 'codex',
  common: (cwd, id) => ({ session_id: id, transcript_path: null, cwd, model: 'gpt', turn_id: 'turn-1' }),
  read: (path) => ({
    hook_event_name: 'PostToolUse',
    tool_name: 'Bash',
    tool_input: { command: `sed -n '1,200p' '${path}'` },
    tool_response: '',
  }),
  writes: [
    (...edit) => ({
      hook_event_name: 'PreToolUse',
      tool_name: 'apply_patch',
      tool_input: { command: patchOf(...edit) },
    }),
  ],
};

const cursor = {
  agent: 'cursor',
  common: (cwd, id) => ({
    conversation_id: id,
    generation_id: 'turn-1',
    cursor_version: '2.4.0',
    workspace_roots: [cwd],
    transcript_path: null,
  }),
  start: { hook_event_name: 'sessionStart', is_background_agent: false, composer_mode: 'agent' },
  read: (path) => ({
    hook_event_name: 'postToolUse',
    tool_name: 'Read',
    tool_input: { file_path: path },
    tool_output: '{}',
  }),
  writes: [
    (path, _from, _to, content) => ({
      hook_event_name: 'preToolUse',
      tool_name: 'Write',
      tool_input: { file_path: path, content },
      cwd: '',
    }),
  ],
  // `loop_count` runs over the whole conversation. A stop that is to be let through is one that the user caused.
  stop: (isToPass) => ({
    hook_event_name: 'stop',
    status: isToPass ? 'aborted' : 'completed',
    loop_count: 2,
  }),
  silence: '{}\n',
  context: (reply) => reply.additional_context,
  denial: (reply) => reply.permission === 'deny' && reply.agent_message,
  followUp: (reply) => reply.followup_message,
};

const gemini = {
  ...claude,
  agent: 'gemini',
  common: (cwd, id) => ({ ...claude.common(cwd, id), timestamp: NOW }),
  read: (path) => ({
    hook_event_name: 'AfterTool',
    tool_name: 'read_file',
    tool_input: { file_path: path },
    tool_response: { llmContent: '' },
  }),
  writes: [
    (path, from, to) => ({
      hook_event_name: 'BeforeTool',
      tool_name: 'replace',
      tool_input: { file_path: path, old_string: from, new_string: to, instruction: 'Close it' },
    }),
    (path, _from, _to, content) => ({
      hook_event_name: 'BeforeTool',
      tool_name: 'write_file',
      tool_input: { file_path: path, content },
    }),
  ],
  stop: (isRepeat) => ({
    hook_event_name: 'AfterAgent',
    prompt_response: 'Done.',
    stop_hook_active: isRepeat,
  }),
  denial: (reply) => reply.decision === 'deny' && reply.reason,
  followUp: (reply) => reply.decision === 'deny' && reply.reason,
};

const copilot = {
  ...claude,
  agent: 'copilot',
  common: (cwd, id) => ({ sessionId: id, timestamp: Date.parse(NOW), cwd }),
  start: { source: 'new' },
  read: (path) => ({ toolName: 'view', toolArgs: { path }, toolResult: { resultType: 'success' } }),
  writes: [
    (path, from, to) => ({ toolName: 'edit', toolArgs: { path, old_str: from, new_str: to } }),
    (path, _from, _to, text) => ({ toolName: 'create', toolArgs: JSON.stringify({ path, file_text: text }) }),
    (...edit) => ({ toolName: 'apply_patch', toolArgs: patchOf(...edit) }),
    ...[
      (from, to) => ({ command: 'str_replace', old_str: from, new_str: to }),
      (_from, _to, text) => ({ command: 'create', file_text: text }),
    ].map((argumentsOf) => (path, ...edit) => ({
      toolName: 'str_replace_editor',
      toolArgs: { path, ...argumentsOf(...edit) },
    })),
  ],
  stop: (isRepeat) => ({ stopReason: 'end_turn', stop_hook_active: isRepeat }),
  context: (reply) => reply.additionalContext,
  denial: (reply) => reply.permissionDecision === 'deny' && reply.permissionDecisionReason,
};

export const PROTOCOLS = {
  claude,
  codex,
  cursor,
  gemini,
  copilot,
  "cursor, through Claude Code's settings": { ...cursor, agent: 'claude' },
  'copilot, in VS Code': {
    ...claude,
    agent: 'copilot',
    common: (cwd, id) => ({ session_id: id, timestamp: NOW, cwd }),
    read: (filePath) => ({ tool_name: 'read_file', tool_input: { filePath, startLine: 1, endLine: 50 } }),
    writes: [
      (filePath, _from, _to, content) => ({ tool_name: 'create_file', tool_input: { filePath, content } }),
      (filePath, oldString, newString) => ({
        tool_name: 'replace_string_in_file',
        tool_input: { filePath, oldString, newString },
      }),
      (filePath, oldString, newString) => ({
        tool_name: 'multi_replace_string_in_file',
        tool_input: { replacements: [{ filePath, oldString, newString }] },
      }),
    ],
    followUp: (reply) => nested(reply).decision === 'block' && nested(reply).reason,
  },
  "copilot, through Claude Code's settings": {
    ...copilot,
    agent: 'claude',
    common: (cwd, id) => ({ session_id: id, timestamp: NOW, cwd }),
    start: { hook_event_name: 'SessionStart', source: 'new' },
    read: (path) => ({ hook_event_name: 'PostToolUse', tool_name: 'Read', tool_input: { path } }),
    writes: [
      (path, from, to) => ({
        hook_event_name: 'PreToolUse',
        tool_name: 'Edit',
        tool_input: { path, old_str: from, new_str: to },
      }),
      (...edit) => ({ hook_event_name: 'PreToolUse', tool_name: 'Edit', tool_input: patchOf(...edit) }),
    ],
    stop: claude.stop,
  },
};

/** A conversation in a folder. Each call runs one hook as the host would, and gives its reply, or null for silence. */
export function conversation(place, protocol = claude, { id = 'chat-1', flags = [], env = {} } = {}) {
  const home = env.HOME ?? scratch();
  const hook = async (event, fields) => {
    const { code, stdout, stderr } = await obsx(
      home,
      ['hook', event, '--agent', protocol.agent, '--now', NOW, ...flags],
      {
        input: JSON.stringify({ ...protocol.common(place.path, id), ...fields }),
        env: { XDG_STATE_HOME: '', ...env },
      },
    );
    expect({ code, stderr }).toEqual({ code: 0, stderr: '' });
    return stdout === protocol.silence ? null : JSON.parse(stdout);
  };
  const said = (reply, read) =>
    reply && (read(reply) || `an unexpected reply: ${JSON.stringify(Object.keys(reply))}`);
  return {
    hook,
    start: async (fields) =>
      said(await hook('session-start', { ...protocol.start, ...fields }), protocol.context),
    read: async (path) => said(await hook('post-read', protocol.read(path)), protocol.context),
    write: async (fields) => said(await hook('pre-write', fields), protocol.denial),
    stop: async (isRepeat = false) => said(await hook('stop', protocol.stop(isRepeat)), protocol.followUp),
  };
}
