import { GuardError } from '../../shared/base/errors';
import { checkoutAround } from '../../shared/repo/git/checkout';
import type { AgentHost } from '../hosts/host';
import { hookConfigs, installedHandlers, parseConfig, readConfigText } from '../install/hook-config';
import type { HookConfig } from '../install/hook-config';
import { whyHooksCannotRun } from '../install/launch';
import type { Io } from '../io';
import type { AgentEvent } from './events';

function hasWorkingHook(config: HookConfig, event: AgentEvent, host: AgentHost, env: Io['env']): boolean {
  try {
    const text = readConfigText(config);
    if (parseConfig(config, text).disableAllHooks === true) return false;
    return installedHandlers(config, text).some(
      (handler) =>
        handler.event === event &&
        // A command that was copied from Claude Code's settings may be the very one that is asking.
        (host.name === 'claude' || handler.command.includes(`--agent ${host.name}`)) &&
        !handler.command.includes(' --plugin') &&
        whyHooksCannotRun(handler.command, env) === null,
    );
  } catch (error) {
    if (error instanceof GuardError) return false;
    throw error;
  }
}

/**
 * Whether the calling host's own settings have a working hook for this event. If so, a second hook that the host
 * also runs, from Claude Code's settings or from the plugin, stays silent, and the agent hears each thing once.
 */
export function hasOwnHook(host: AgentHost, event: AgentEvent, cwd: string, env: Io['env']): boolean {
  // The host read its settings where it was started, which the agent may have left since.
  const root = env.CLAUDE_PROJECT_DIR || (checkoutAround(cwd)?.root ?? cwd);
  return hookConfigs(host, root, env).some((config) => hasWorkingHook(config, event, host, env));
}
