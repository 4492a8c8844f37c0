import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import * as z from 'zod/mini';
import { GuardError, messageOf } from '../../shared/base/errors';
import { oneLine, plainText } from '../../shared/base/text';
import { AGENT_EVENTS } from '../hooks/events';
import type { Agent, AgentEvent } from '../hooks/events';
import type { Io } from '../io';
import { isLink, readText, setText } from './files';
import type { Setup } from './files';
import { append, remove } from './json-text';
import type { JsonPath } from './json-text';
import { commandLine, isOnPath, SCRIPT, sharingWarnings } from './launch';
import { isOurSkill, SKILL } from './skill';

const HOST_EVENTS: Readonly<Record<AgentEvent, string>> = {
  'session-start': 'SessionStart',
  'pre-write': 'PreToolUse',
  'pre-compact': 'PreCompact',
  'session-end': 'SessionEnd',
};

/** `endTimeout` is in seconds; Codex allows no more than 3. */
const HOSTS = {
  claude: { file: 'settings.json', writeTools: 'Write|Edit|MultiEdit', endTimeout: 10 },
  codex: { file: 'hooks.json', writeTools: 'apply_patch', endTimeout: 3 },
};

const TIMEOUT = 30;
const NEW_FILE = '{}\n';
/** A command line that goes on to something else is the user's own. */
const OURS = new RegExp(
  `^(?:obsx|node .*obsx\\.js'?) hook (${AGENT_EVENTS.join('|')})\\b(?:[^;&|<>'\\\\\\n]|'[^']*'|\\\\')*$`,
);

const group = z.looseObject({
  hooks: z.optional(z.array(z.looseObject({ command: z.optional(z.unknown()) }))),
});
const settingsSchema = z.looseObject({ hooks: z.optional(z.record(z.string(), z.array(group))) });
type HostSettings = z.infer<typeof settingsSchema>;

/** Where one host keeps its settings for a project, or for the user when `root` is the home folder. */
export interface AgentFiles {
  readonly root: string;
  readonly settings: string;
  readonly skill: string | null;
}

export function agentFiles(agent: Agent, root: string, { local = false } = {}): AgentFiles {
  return {
    root,
    settings: join(root, `.${agent}`, local ? 'settings.local.json' : HOSTS[agent].file),
    skill: agent === 'claude' ? join(root, '.claude/skills/freshness-guard/SKILL.md') : null,
  };
}

function parse(file: string, text: string): HostSettings {
  const fail = (problem: string): never => {
    throw new GuardError('SettingsError', `${file}: ${problem}`, 'Correct the file. Nothing was changed.');
  };
  let value: unknown;
  try {
    value = JSON.parse(plainText(text));
  } catch (error) {
    fail(`cannot be read as JSON: ${oneLine(messageOf(error))}`);
  }
  const { data, error } = settingsSchema.safeParse(value);
  return (
    data ?? fail(`${error.issues[0]?.path.join('.') || 'the file'} does not have the shape of hook settings`)
  );
}

function textOf(file: string): string {
  const text = readText(file);
  return text?.trim() ? text : NEW_FILE;
}

interface Handler {
  readonly event: string;
  readonly command: string;
  /** The most that can go with it: its group and its event too, where it is alone in them. */
  readonly path: JsonPath;
}

function ourHandlers({ hooks = {} }: HostSettings): Handler[] {
  return Object.entries(hooks).flatMap(([name, groups], _at, events) =>
    groups.flatMap(({ hooks: handlers = [] }, groupAt) =>
      handlers.flatMap(({ command }, at) => {
        const event = typeof command === 'string' && OURS.exec(command)?.[1];
        const depth = handlers.length > 1 ? 5 : groups.length > 1 ? 3 : events.length > 1 ? 2 : 1;
        return event ? { event, command, path: ['hooks', name, groupAt, 'hooks', at].slice(0, depth) } : [];
      }),
    ),
  );
}

export function installedHandlers({ settings }: AgentFiles): Handler[] {
  return ourHandlers(parse(settings, textOf(settings)));
}

function withoutOurs(file: string, text: string): string {
  const [first] = ourHandlers(parse(file, text));
  return first ? withoutOurs(file, remove(text, first.path)) : text;
}

function withGroup(file: string, text: string, name: string, added: object): string {
  const { hooks } = parse(file, text);
  if (!hooks) return append(text, [], { [name]: [added] }, 'hooks');
  return hooks[name] ? append(text, ['hooks', name], added) : append(text, ['hooks'], [added], name);
}

export function installAgentHooks(
  agent: Agent,
  { settings: file, skill }: AgentFiles,
  {
    flags,
    sessions,
    isShared,
    env,
  }: { flags: readonly string[]; sessions: boolean; isShared: boolean; env: Io['env'] },
): Setup {
  const { writeTools, endTimeout } = HOSTS[agent];
  const byName = isOnPath(env);
  const commandOf = (event: AgentEvent): string => {
    const writes = event === 'session-start' ? sessions : event !== 'pre-write';
    const words = ['hook', event, '--agent', agent, ...(writes ? ['--allow-write'] : []), ...flags];
    return commandLine([...(byName ? ['obsx'] : ['node', SCRIPT]), ...words]);
  };
  let text = textOf(file);
  const present = ourHandlers(parse(file, text)).map(({ command }) => command);
  // The same commands are left as they stand, with whatever order and time-outs the user gave them.
  if (!isDeepStrictEqual(present.sort(), AGENT_EVENTS.map(commandOf).sort())) {
    text = AGENT_EVENTS.reduce(
      (sofar, event) =>
        withGroup(file, sofar, HOST_EVENTS[event], {
          ...(event === 'pre-write' && { matcher: writeTools }),
          hooks: [
            {
              type: 'command',
              command: commandOf(event),
              timeout: event === 'session-end' ? endTimeout : TIMEOUT,
            },
          ],
        }),
      withoutOurs(file, text),
    );
  }
  const isTheirs = skill !== null && !isOurSkill(readText(skill) ?? SKILL);
  return {
    steps: [...setText(file, text), ...(skill === null || isTheirs ? [] : setText(skill, SKILL))],
    warnings: [
      ...(isShared ? sharingWarnings(flags, byName) : []),
      ...(isTheirs ? [`${skill} is your own, and was kept`] : []),
    ],
  };
}

/** Claude Code's shared and local settings have one skill between them. */
function isSkillStillUsed({ root, settings }: AgentFiles): boolean {
  return [false, true]
    .map((local) => agentFiles('claude', root, { local }))
    .some(
      (other) => other.settings !== settings && !!readText(other.settings)?.includes(' hook session-start'),
    );
}

export function uninstallAgentHooks(files: AgentFiles): Setup {
  const { root, settings: file, skill } = files;
  const before = textOf(file);
  const after = withoutOurs(file, before);
  const tidy = { tidyTo: root };
  return {
    steps: [
      ...(after === before ? [] : setText(file, after === NEW_FILE && !isLink(file) ? null : after, tidy)),
      ...(skill !== null && isOurSkill(readText(skill) ?? '') && !isSkillStillUsed(files)
        ? setText(skill, null, tidy)
        : []),
    ],
  };
}
