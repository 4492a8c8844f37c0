import { join } from 'node:path';
import { homeOf } from '../io';
import type { Io } from '../io';
import { readClaudeCall } from './claude';
import { fitsInBytes } from './host';
import type { AgentHost } from './host';
import type { Payload } from './payload';

/** `gemini hooks migrate` copies Claude Code's commands as they are, with their `--agent claude`. */
export function isFromGemini(payload: Payload, env: Io['env']): boolean {
  const hasOwnEvent = /^(?:BeforeTool|AfterTool|AfterAgent|PreCompress)$/.test(
    String(payload.hook_event_name),
  );
  return hasOwnEvent || (!!env.GEMINI_SESSION_ID && env.GEMINI_SESSION_ID === payload.session_id);
}

export const gemini: AgentHost = {
  name: 'gemini',
  title: 'Gemini CLI',
  afterInstall: 'They run from the next session of Gemini CLI, in a folder that you trust.',

  projectFolder: '.gemini',
  userFolder: (env) => join(env.GEMINI_CLI_HOME || homeOf(env), '.gemini'),
  configFile: 'settings.json',
  emptyConfig: '{}\n',
  layout: 'grouped',
  events: {
    'session-start': { name: 'SessionStart' },
    'post-read': { name: 'AfterTool', matcher: '^read_file$' },
    'pre-write': { name: 'BeforeTool', matcher: '^(write_file|replace)$' },
    stop: { name: 'AfterAgent' },
    // The trigger `auto` fires before every request to the model, whether or not anything is compressed.
    'pre-compact': { name: 'PreCompress', matcher: 'manual' },
    'session-end': { name: 'SessionEnd' },
  },
  commandKeys: ({ anyShell }) => ({ command: anyShell }),
  otherKeys: (seconds) => ({ type: 'command', timeout: seconds * 1000 }),

  readTools: ['read_file'],
  writeTools: ['write_file', 'replace'],
  matchesLoosely: true,
  readCall: readClaudeCall,
  reply(event, answer) {
    if (!answer) return null;
    if (answer.kind !== 'inform') return { decision: 'deny', reason: answer.text };
    // Gemini CLI takes no context before a tool runs or at a stop, so these remarks go to the user.
    if (event === 'pre-write' || event === 'stop') return { systemMessage: answer.text };
    return {
      hookSpecificOutput: { hookEventName: gemini.events[event].name, additionalContext: answer.text },
    };
  },
  takesWhole: fitsInBytes,
};
