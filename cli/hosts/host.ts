import type { Agent, AgentEvent } from '../hooks/events';
import type { Io } from '../io';
import type { Payload } from './payload';

/** What a host tells a hook, in terms that are the same for every host. */
export interface HookCall {
  /** The host's id for the conversation, if it gives one. */
  readonly conversation: string | undefined;
  /** The folder that the agent works in. It may differ from the one in which the hook was started. */
  readonly cwd: string | undefined;
  readonly toolName: string | undefined;
  readonly toolInput: unknown;
  /** False at a stop that should be let through: a hook already sent the agent back, or the user interrupted it. */
  readonly maySendBack: boolean;
}

/** What a hook has to say. It can never allow a tool, because that would skip the user's own permission prompt. */
export interface Answer {
  /** `inform` adds to the agent's context, `deny` refuses a write, and `send-back` gives the agent another turn. */
  readonly kind: 'inform' | 'deny' | 'send-back';
  readonly text: string;
}

/** How one of our events is registered with a host. */
export interface Registration {
  /** The host's own name for the event. */
  readonly name: string;
  readonly matcher?: string;
  /** Only for an event whose limit differs from `HOOK_TIMEOUT_SECONDS`. */
  readonly timeoutSeconds?: number;
}

/** The same command line, spelled for each kind of shell. */
export interface HookCommand {
  /** For a host that has one field for every system. */
  readonly anyShell: string;
  readonly posix: string;
  readonly powerShell: string;
}

/** A program that runs a coding agent: where its hooks are set up, what it sends them, and what it expects back. */
export interface AgentHost {
  readonly name: Agent;
  readonly title: string;
  /** What `install` tells the user to do next. */
  readonly afterInstall: string;

  /** The folder of its settings inside a project. */
  readonly projectFolder: string;
  /** The folder of the settings that hold for all of a user's projects. */
  userFolder(env: Io['env']): string;
  /** The file with the hooks, inside either folder. */
  readonly configFile: string;
  /** The text that such a file starts with. */
  readonly emptyConfig: string;
  /** A `grouped` file lists `{matcher, hooks: [handler]}` for each event, and a `flat` one lists the handlers. */
  readonly layout: 'grouped' | 'flat';
  readonly events: Readonly<Record<AgentEvent, Registration>>;
  /** The keys of a handler that hold its command line. */
  commandKeys(command: HookCommand): Record<string, string>;
  /** What a hook must print even where obsx is missing, for a host that may take silence for a refusal. */
  readonly emptyReply?: string;
  /** The other keys of a new handler. */
  otherKeys(timeoutSeconds: number): object;

  readonly readTools: readonly string[];
  readonly writeTools: readonly string[];
  /** Whether its tools also replace an old text that does not match exactly. */
  readonly matchesLoosely?: boolean;
  /** The tools that run a command line, for a host whose agent reads files that way. */
  readonly shellTools?: readonly string[];
  readCall(payload: Payload, env: Io['env']): HookCall;
  /** The JSON to print, or null to print nothing. `answer` is null when the hook has nothing to say. */
  reply(event: AgentEvent, answer: Answer | null): object | null;
  /** Whether the host gives the model a context of this size in full. */
  takesWhole(context: string): boolean;
}

export const HOOK_TIMEOUT_SECONDS = 30;

/** The strictest hosts cut a hook's context at 10,000 characters or bytes, some after adding a wrapper to it. */
export const MAX_CONTEXT_SIZE = 9500;

export function fitsInBytes(context: string): boolean {
  return Buffer.byteLength(context) <= MAX_CONTEXT_SIZE;
}
