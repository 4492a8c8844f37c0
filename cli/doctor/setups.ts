import { join } from 'node:path';
import { statOf } from '../../shared/base/paths';
import type { Checkout } from '../../shared/repo/git/checkout';
import type { Result } from './result';
import { AGENT_EVENTS, GIT_EVENTS } from '../hooks/events';
import type { Agent } from '../hooks/events';
import { HOSTS } from '../hosts';
import { isExecutable, readText } from '../install/files';
import { hooksFolder, installedBlock } from '../install/git-hooks';
import { hookConfigs, installedHandlers } from '../install/hook-config';
import type { HookConfig } from '../install/hook-config';
import { whyHooksCannotRun } from '../install/launch';
import { installPlugin, PLUGIN_ID, pluginFolder } from '../install/plugin';
import type { Io } from '../io';

function hooksResult(
  where: string,
  missing: readonly string[],
  obstacle: string | null,
  remedy: string,
): Result {
  const problem = missing.length > 0 ? `${missing.join(', ')} will not run` : obstacle;
  if (problem === null) return { status: 'ok', message: `installed in ${where}`, remedy: null };
  return { status: 'fault', message: `installed in ${where}, but ${problem}`, remedy };
}

const absent = (remedy: string): Result => ({ status: 'absent', message: 'not installed', remedy });

export async function checkGitHooks(checkout: Checkout, env: Io['env'], remedy: string): Promise<Result> {
  const { path, husky } = await hooksFolder(checkout);
  const blocks = GIT_EVENTS.flatMap((event) => installedBlock(join(path, event)) ?? []);
  if (blocks.length === 0) return absent(remedy);
  if (husky && !statOf(husky))
    return hooksResult(path, [], 'husky is not set up in this work tree', 'npx husky');
  const missing = GIT_EVENTS.filter(
    (event) => !installedBlock(join(path, event)) || !isExecutable(join(husky ?? path, event)),
  );
  return hooksResult(path, missing, whyHooksCannotRun(blocks.join(''), env, { fallsBack: true }), remedy);
}

function checkConfig(config: HookConfig, env: Io['env'], install: string): Result | null {
  const handlers = installedHandlers(config);
  if (handlers.length === 0) return null;
  const { file, scope } = config;
  const commands = handlers.map(({ command }) => command);
  const recordsSessions = handlers.some(
    ({ event, command }) => event === 'session-start' && command.includes('--allow-write'),
  );
  const remedy = `${install}${scope === 'project' ? '' : ` --${scope}`}${recordsSessions ? ' --sessions' : ''}`;
  const missing = AGENT_EVENTS.filter((wanted) => !handlers.some(({ event }) => event === wanted));
  return hooksResult(file, missing, whyHooksCannotRun(commands.join('\n'), env), remedy);
}

export function checkAgentHooks(agent: Agent, root: string, env: Io['env'], remedy: string): Result {
  const results = hookConfigs(HOSTS[agent], root, env).flatMap(
    (config) => checkConfig(config, env, remedy) ?? [],
  );
  return worstOf(results) ?? absent(remedy);
}

function worstOf(results: readonly Result[]): Result | undefined {
  return results.find(({ status }) => status === 'fault') ?? results[0];
}

export function checkPlugin(vault: string, remedy: string): Result {
  const folder = pluginFolder(vault);
  if (!statOf(join(folder, 'manifest.json'))) return absent(remedy);
  if (installPlugin(vault).steps.length > 0)
    return { status: 'warning', message: `${folder} holds another build than this obsx`, remedy };
  if (readText(join(folder, '../../community-plugins.json'))?.includes(`"${PLUGIN_ID}"`))
    return { status: 'ok', message: 'installed and turned on', remedy: null };
  return {
    status: 'warning',
    message: 'installed, but not turned on',
    remedy: 'Turn on Freshness Guard in Obsidian, under Settings, Community plugins.',
  };
}
