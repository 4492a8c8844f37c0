import type { Tool } from '@modelcontextprotocol/sdk/types.js';
import * as z from 'zod/mini';
import { GuardError } from '../../shared/base/errors';
import { didYouMean } from '../../shared/base/suggest';
import { operations } from '../../shared/commands';
import type { Operation } from '../../shared/commands/operation';

const COUNT = { error: 'a whole number, 0 or more' };
const TEXT = { error: 'a text' };

// An agent pays for the list of tools in every conversation. So these arguments are described once, in the
// server's instructions, and not in each tool.
const EVERY_TOOL = {
  vault: z.optional(z.string(TEXT)),
  repo: z.optional(z.union([z.string(), z.array(z.string())], { error: 'a text, or a list of texts' })),
  include: z.optional(z.array(z.string(), { error: 'a list of texts' })),
  list: z.optional(z.string(TEXT)),
  offset: z.optional(z.int(COUNT).check(z.gte(0, COUNT))),
};
const WRITING_TOOL = { allow_write: z.optional(z.boolean({ error: 'true or false' })) };

export type CommonArguments = z.output<z.ZodMiniObject<typeof EVERY_TOOL & typeof WRITING_TOOL>>;

/** An operation as MCP offers it. */
export interface ToolDefinition {
  readonly name: string;
  readonly description: string;
  readonly operation: Operation;
  readonly writes: boolean;
  /** The keys of the operation's input that the tool does not take. */
  readonly leftOut: readonly string[];
}

const PREFIX = 'obsidian_creation_';

/** Hosts ask the user before each call of a tool that can write. So these have twins that only read. */
const READ_ONLY_TWINS: Readonly<Record<string, { name: string; writingKeys: readonly string[] }>> = {
  'freshness-audit': { name: `${PREFIX}audit`, writingKeys: ['label'] },
  review: { name: `${PREFIX}review_queue`, writingKeys: ['verdicts', 'prune'] },
  'context-pack': { name: `${PREFIX}pack`, writingKeys: [] },
};

function definitionsOf(operation: Operation): ToolDefinition[] {
  const { summary, writes = false, commandLineOnly: leftOut = [] } = operation;
  const name = PREFIX + operation.name.replace(/[ -]/g, '_');
  const description = summary
    .replace('--allow-write', 'allow_write')
    .replace(/\bexit 1\b/, 'give exit_code 1');
  const tool = { name, description, operation, writes, leftOut };
  const twin = READ_ONLY_TWINS[operation.name];
  if (!twin) return [tool];
  const readOnly = { name: twin.name, writes: false, leftOut: [...leftOut, ...twin.writingKeys] };
  return [
    { ...tool, ...readOnly, description: description.replace(/; with allow_write.*/, '') },
    { ...tool, description: `Like ${twin.name}, but can also write` },
  ];
}

export function toolDefinitions(): ToolDefinition[] {
  // Choosing a project's settings is for a person.
  return Object.values<Operation>(operations)
    .filter(({ name }) => name !== 'init')
    .flatMap(definitionsOf);
}

function argumentsOf({ operation, leftOut, writes }: ToolDefinition): z.ZodMiniObject {
  const own = Object.entries(operation.input.shape).filter(([key]) => !leftOut.includes(key));
  return z.strictObject({ ...Object.fromEntries(own), ...(writes && WRITING_TOOL), ...EVERY_TOOL });
}

/**
 * The schema has no `$schema`, because clients differ in the drafts that they know. It also leaves out the rules
 * that tell an agent nothing. A call is still held to them.
 */
function inputSchemaOf(tool: ToolDefinition): Tool['inputSchema'] {
  const schema = z.toJSONSchema(argumentsOf(tool), { io: 'input' });
  const properties = {
    ...schema.properties,
    offset: { type: 'integer' },
  };
  // The description of a number gives its range.
  const withoutIdleRules = (key: string, value: unknown): unknown =>
    (key === 'pattern' && value === '\\S') || key === 'minimum' || key === 'maximum' ? undefined : value;
  return JSON.parse(
    JSON.stringify({ type: 'object', properties, required: schema.required }, withoutIdleRules),
  ) as Tool['inputSchema'];
}

export function describeTool(tool: ToolDefinition): Tool {
  const { name, description, writes, operation } = tool;
  // The hints on destruction and repetition have a meaning only for a tool that writes.
  const effects = writes
    ? { readOnlyHint: false, destructiveHint: !operation.onlyAdds, idempotentHint: false }
    : { readOnlyHint: true };
  return {
    name,
    description,
    inputSchema: inputSchemaOf(tool),
    annotations: { ...effects, openWorldHint: false },
  };
}

/** An argument that is not offered is an error, and so never reaches the operation. */
export function readArguments(
  tool: ToolDefinition,
  given: Readonly<Record<string, unknown>>,
): CommonArguments {
  const schema = argumentsOf(tool);
  const { data, error } = schema.safeParse(given);
  if (data) return data;
  const [issue] = error.issues as [z.core.$ZodIssue];
  const keys = Object.keys(schema.shape);
  const hint = `Its arguments: ${keys.join(', ')}.`;
  if (issue.code === 'unrecognized_keys') {
    const [key = ''] = issue.keys;
    throw new GuardError('UsageError', `this tool takes no ${key}`, hint + didYouMean(key, keys));
  }
  const key = String(issue.path[0]);
  throw new GuardError(
    'UsageError',
    `${key} ${key in given ? `must be ${issue.message}` : 'is required'}`,
    hint,
  );
}
