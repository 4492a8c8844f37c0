import { join } from 'node:path';
import { homeOf } from '../io';
import { claude } from './claude';
import { fitsInBytes } from './host';
import type { AgentHost } from './host';

/** Codex shares Claude Code's file layout, payloads and replies. */
export const codex: AgentHost = {
  ...claude,
  name: 'codex',
  title: 'Codex',
  afterInstall: 'Codex skips new or changed hooks until you approve them: start it, and open /hooks.',

  projectFolder: '.codex',
  userFolder: (env) => env.CODEX_HOME || join(homeOf(env), '.codex'),
  configFile: 'hooks.json',
  events: {
    ...claude.events,
    // Codex has no tool that reads a file. Its agent runs a command such as `cat` for that.
    'post-read': { name: 'PostToolUse', matcher: 'Bash' },
    'pre-write': { name: 'PreToolUse', matcher: 'apply_patch' },
    // Codex accepts no longer limit for this event.
    'session-end': { name: 'SessionEnd', timeoutSeconds: 3 },
  },

  shellTools: ['Bash'],
  takesWhole: fitsInBytes,
};
