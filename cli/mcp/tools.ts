import type { Tool } from '@modelcontextprotocol/sdk/types.js';
import * as z from 'zod/mini';
import { GuardError } from '../../shared/base/errors';
import { didYouMean } from '../../shared/base/suggest';
import { flag, text, texts } from '../../shared/commands/inputs';
import type { Operation } from '../../shared/commands/operation';
import { failureSchema, head } from '../output/envelope-schema';

const COUNT = { error: 'a whole number, 0 or more' };

const EVERY_TOOL = {
  vault: text("A folder, or a name known to Obsidian (default: the server's vault)"),
  repo: z
    .optional(z.union([z.string(), z.array(z.string())], { error: 'a text, or a list of texts' }))
    .check(z.describe('Repos: PATH, NAME=PATH or a known NAME')),
  include: texts('Globs of the notes to audit, in place of the configured ones'),
  list: text('To read on: a `list` from the `more` of the last reply'),
  offset: z.optional(z.int(COUNT).check(z.gte(0, COUNT))).check(z.describe('Its `next_offset`')),
};

const WRITING_TOOL = { allow_write: flag('Write; without it, the call only shows the changes') };

export type CommonArguments = z.output<z.ZodMiniObject<typeof EVERY_TOOL & typeof WRITING_TOOL>>;

/** The envelope of the command line, as the one object that MCP asks for. */
const replySchema = z.object({
  ok: z.boolean(),
  ...head,
  exit_code: z.optional(z.number()).check(z.describe('1: a gate said no. 2: it could not tell')),
  more: z.optional(z.array(z.object({ list: z.string(), total: z.number(), next_offset: z.number() }))),
  data: z.optional(z.looseObject({})),
  error: z.optional(failureSchema),
});

export type Reply = z.infer<typeof replySchema>;

export function toolName({ name }: Operation): string {
  return `obsidian_creation_${name.replace(/[ -]/g, '_')}`;
}

function argumentsOf({ input, commandLineOnly = [], writes }: Operation): z.ZodMiniObject {
  const own = Object.entries(input.shape).filter(([key]) => !commandLineOnly.includes(key));
  return z.strictObject({ ...Object.fromEntries(own), ...(writes && WRITING_TOOL), ...EVERY_TOOL });
}

/** Without `$schema`: clients differ in the drafts that they know, and these schemas mean the same in all. */
function jsonSchema(schema: z.ZodMiniObject): Tool['inputSchema'] {
  return { ...z.toJSONSchema(schema, { io: 'input' }), $schema: undefined } as Tool['inputSchema'];
}

export function toolOf(operation: Operation): Tool {
  const { name, summary, writes = false, onlyAdds } = operation;
  const said = summary.replace('--allow-write', 'allow_write').replace(/\bexit 1\b/, 'give exit_code 1');
  return {
    name: toolName(operation),
    title: `Freshness Guard: ${name}`,
    description: `${said}.${writes ? ' Writes nothing without allow_write.' : ''}`,
    inputSchema: jsonSchema(argumentsOf(operation)),
    outputSchema: jsonSchema(replySchema),
    annotations: {
      readOnlyHint: !writes,
      destructiveHint: writes && !onlyAdds,
      idempotentHint: !writes,
      openWorldHint: false,
    },
  };
}

/** An argument that is not offered is an error, and so never reaches the operation. */
export function readArguments(
  operation: Operation,
  given: Readonly<Record<string, unknown>>,
): CommonArguments {
  const schema = argumentsOf(operation);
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
