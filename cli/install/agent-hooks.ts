import { dirname, join, sep } from 'node:path';
import { editJson } from '../../shared/base/json';
import { AGENT_EVENTS } from '../hooks/events';
import type { AgentEvent } from '../hooks/events';
import { HOOK_TIMEOUT_SECONDS } from '../hosts/host';
import type { HookCommand } from '../hosts/host';
import type { Io } from '../io';
import { isLink, readText, setText } from './files';
import type { Setup } from './files';
import { hookCommand } from './hook-command';
import { hookConfigs, installedHandlers, parseConfig, readConfigText } from './hook-config';
import type { HookConfig } from './hook-config';
import { appendMember, removeMember } from './json-members';
import { isOnPath, SCRIPT, sharingWarnings } from './launch';
import { isOurSkill, SKILL } from './skill';

export interface HookSettings {
  /** What each hook needs in order to find the vault and the repos. */
  readonly flags: readonly string[];
  /** Whether `session-start` records a session for each conversation. */
  readonly sessions: boolean;
  readonly env: Io['env'];
}

/** Only Claude Code gets the skill. Cursor and Copilot read it from the same folder. */
function skillFile({ host, folder }: HookConfig): string | null {
  return host.name === 'claude' ? join(folder, 'skills/freshness-guard/SKILL.md') : null;
}

function addHandler(config: HookConfig, text: string, event: AgentEvent, command: HookCommand): string {
  const { host } = config;
  const { name, matcher, timeoutSeconds = HOOK_TIMEOUT_SECONDS } = host.events[event];
  const handler = { ...host.commandKeys(command), ...host.otherKeys(timeoutSeconds) };
  const entry = host.layout === 'grouped' ? { matcher, hooks: [handler] } : { ...handler, matcher };
  const { hooks } = parseConfig(config, text);
  if (!hooks) return appendMember(text, [], { [name]: [entry] }, 'hooks');
  return hooks[name]
    ? appendMember(text, ['hooks', name], entry)
    : appendMember(text, ['hooks'], [entry], name);
}

/** A handler that is there already keeps its place, and the matcher and time limit that the user may have changed. */
function setHandler(config: HookConfig, text: string, event: AgentEvent, command: HookCommand): string {
  const present = installedHandlers(config, text).filter((handler) => handler.event === event);
  if (present.length === 0) return addHandler(config, text, event, command);
  let edited = text;
  for (const { path } of present) {
    for (const [key, line] of Object.entries(config.host.commandKeys(command)))
      edited = editJson(edited, [...path, key], line);
  }
  return edited;
}

export function installAgentHooks(config: HookConfig, { flags, sessions, env }: HookSettings): Setup {
  const byName = isOnPath(env);
  const program = byName ? ['obsx'] : ['node', SCRIPT.replaceAll(sep, '/')];
  let text = readConfigText(config);
  for (const event of AGENT_EVENTS) {
    const writes =
      event === 'pre-compact' || event === 'session-end' || (event === 'session-start' && sessions);
    const words = [
      'hook',
      event,
      '--agent',
      config.host.name,
      ...(writes ? ['--allow-write'] : []),
      ...flags,
    ];
    text = setHandler(config, text, event, hookCommand([...program, ...words], config.host.emptyReply));
  }
  const skill = skillFile(config);
  const isUsersSkill = skill !== null && !isOurSkill(readText(skill) ?? SKILL);
  return {
    steps: [...setText(config.file, text), ...(skill === null || isUsersSkill ? [] : setText(skill, SKILL))],
    warnings: [
      ...(config.scope === 'project' ? sharingWarnings(flags, byName) : []),
      ...(isUsersSkill ? [`${skill} is your own, and was kept`] : []),
    ],
  };
}

function removeHandlers(config: HookConfig, text: string): string {
  const [first] = installedHandlers(config, text);
  return first ? removeHandlers(config, removeMember(text, first.removalPath)) : text;
}

/** A project's shared and local settings have one skill between them. */
function isSkillStillUsed({ host, folder, file }: HookConfig, env: Io['env']): boolean {
  return hookConfigs(host, dirname(folder), env).some(
    (other) =>
      other.folder === folder && other.file !== file && readText(other.file)?.includes(' hook session-start'),
  );
}

export function uninstallAgentHooks(config: HookConfig, env: Io['env']): Setup {
  const { file, folder, host } = config;
  const before = readConfigText(config);
  const after = removeHandlers(config, before);
  const isEmpty = after === host.emptyConfig && !isLink(file);
  // Folders that are left empty go too, except one that a variable such as CODEX_HOME names.
  const tidy = { tidyTo: Object.values(env).includes(folder) ? folder : dirname(folder) };
  const skill = skillFile(config);
  const removesSkill = skill !== null && isOurSkill(readText(skill) ?? '') && !isSkillStillUsed(config, env);
  return {
    steps: [
      ...(after === before ? [] : setText(file, isEmpty ? null : after, tidy)),
      ...(removesSkill ? setText(skill, null, tidy) : []),
    ],
  };
}
