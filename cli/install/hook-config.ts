import { join } from 'node:path';
import type { JSONPath } from 'jsonc-parser';
import * as z from 'zod/mini';
import { GuardError, messageOf } from '../../shared/base/errors';
import { parseJson } from '../../shared/base/json';
import type { AgentEvent } from '../hooks/events';
import type { AgentHost } from '../hosts/host';
import type { Io } from '../io';
import { readText } from './files';
import { eventOfCommand } from './hook-command';

/** Whose settings: the project's shared ones, the project's own for this user, or the user's for every project. */
export type ConfigScope = 'project' | 'local' | 'user';

/** One file in which a host looks for hooks. */
export interface HookConfig {
  readonly host: AgentHost;
  readonly scope: ConfigScope;
  /** The host's folder, such as `.claude`, as an absolute path. */
  readonly folder: string;
  readonly file: string;
}

/** A handler that an install wrote. */
export interface InstalledHandler {
  readonly event: AgentEvent;
  readonly command: string;
  readonly path: JSONPath;
  /** What goes when it is removed: the handler, and also its group and its event where it is alone in them. */
  readonly removalPath: JSONPath;
}

export function hookConfig(host: AgentHost, scope: ConfigScope, root: string, env: Io['env']): HookConfig {
  const folder = scope === 'user' ? host.userFolder(env) : join(root, host.projectFolder);
  return {
    host,
    scope,
    folder,
    file: join(folder, scope === 'local' ? 'settings.local.json' : host.configFile),
  };
}

/** Every file in which a host looks for the hooks of the project at `root`. */
export function hookConfigs(host: AgentHost, root: string, env: Io['env']): HookConfig[] {
  const scopes: ConfigScope[] = host.name === 'claude' ? ['project', 'local', 'user'] : ['project', 'user'];
  return scopes.map((scope) => hookConfig(host, scope, root, env));
}

export function readConfigText({ file, host }: HookConfig): string {
  const text = readText(file);
  return text?.trim() ? text : host.emptyConfig;
}

const anyObject = z.looseObject({});
const entrySchema = z.looseObject({ hooks: z.optional(z.array(anyObject)) });
// Beside the events, older versions of Gemini CLI keep switches and a list of names under `hooks`.
const eventSchema = z.union([z.array(z.union([entrySchema, z.string()])), z.boolean()]);
const configSchema = z.looseObject({ hooks: z.optional(z.record(z.string(), eventSchema)) });

export function parseConfig({ file }: HookConfig, text: string): z.infer<typeof configSchema> {
  const fail = (problem: string): never => {
    throw new GuardError('SettingsError', `${file}: ${problem}`, 'Correct the file. Nothing was changed.');
  };
  let value: unknown;
  try {
    value = parseJson(text);
  } catch (error) {
    fail(`cannot be read as JSON: ${messageOf(error)}`);
  }
  const { data, error } = configSchema.safeParse(value);
  return (
    data ?? fail(`${error.issues[0]?.path.join('.') || 'the file'} does not have the shape of hook settings`)
  );
}

export function installedHandlers(config: HookConfig, text = readConfigText(config)): InstalledHandler[] {
  const events = Object.entries(parseConfig(config, text).hooks ?? {});
  const isGrouped = config.host.layout === 'grouped';
  return events.flatMap(([name, entries]) =>
    (Array.isArray(entries) ? entries : []).flatMap((entry, entryIndex, { length: entryCount }) => {
      if (typeof entry === 'string') return [];
      const handlers = isGrouped ? (entry.hooks ?? []) : [entry];
      return handlers.flatMap((handler, index) => {
        const command = handler.command ?? handler.bash;
        const event = typeof command === 'string' && eventOfCommand(command);
        if (!event) return [];
        const path = ['hooks', name, entryIndex, ...(isGrouped ? ['hooks', index] : [])];
        const depth = handlers.length > 1 ? path.length : entryCount > 1 ? 3 : events.length > 1 ? 2 : 1;
        return { event, command, path, removalPath: path.slice(0, depth) };
      });
    }),
  );
}
