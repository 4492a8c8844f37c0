import { Server } from '@modelcontextprotocol/sdk/server/index.js';
import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js';
import {
  CallToolRequestSchema,
  ErrorCode,
  ListToolsRequestSchema,
  McpError,
} from '@modelcontextprotocol/sdk/types.js';
import type { CallToolResult } from '@modelcontextprotocol/sdk/types.js';
import { version } from '../../package.json';
import { asGuardError, GuardError } from '../../shared/base/errors';
import { operations } from '../../shared/commands';
import { perform } from '../../shared/commands/operation';
import type { Operation } from '../../shared/commands/operation';
import { failureOf } from '../output/envelope';
import { findVault } from '../disk/find-vault';
import { clockOf } from '../args/globals';
import type { Globals } from '../args/globals';
import type { Io } from '../io';
import { openWorkspace } from '../open-workspace';
import { progress } from '../output/progress';
import { pageOf } from './paging';
import { readArguments, toolName, toolOf } from './tools';
import type { Reply } from './tools';

const INSTRUCTIONS = [
  'Freshness Guard holds Markdown backlog notes against git.',
  'obsidian_creation_context_pack gives the warnings and open items to read first.',
  "A note's authority_level says how far it can be trusted. Closing an item needs the commit or PR that did the work.",
  'A long reply starts with its urgent part, and `more` names what is left: repeat the call with `list` and `offset`.',
  'Hints use command-line spelling: --source-commit is the argument source_commit.',
].join(' ');

/** Each call opens the vault anew, as notes and HEAD change under a server that runs for hours. */
async function call(
  operation: Operation,
  given: Readonly<Record<string, unknown>>,
  { globals, io, signal }: { globals: Globals; io: Io; signal: AbortSignal },
): Promise<Reply> {
  const started = Date.now();
  let root: string | null = null;
  const head = (): Pick<Reply, 'command' | 'vault' | 'duration_ms'> => ({
    command: `creation ${operation.name}`,
    vault: root,
    duration_ms: Date.now() - started,
  });
  try {
    const {
      vault = globals.vault,
      repo = [],
      include = globals.include,
      list,
      offset,
      allow_write: isAllowed,
      ...input
    } = readArguments(operation, given);
    if (offset && list === undefined)
      throw new GuardError('UsageError', 'offset needs list', 'Take both from `more` in the last reply.');
    if (isAllowed && list !== undefined)
      throw new GuardError(
        'UsageError',
        'reading on would write again',
        'Page through the call without allow_write.',
      );
    root = findVault(vault, io, operation.needsNoVault || include.length > 0);
    const where = { vault, include, repo: [repo, globals.repo].flat() };
    const workspace = await openWorkspace(root, where, io, { signal, pace: progress(io).pace });
    const allowWrite = isAllowed && !globals.dryRun;
    const whole = await perform(operation, workspace, input, { now: clockOf(globals), allowWrite });
    const { data, more } = pageOf(whole, list, offset);
    return {
      ok: true,
      ...head(),
      exit_code: operation.exitCode?.(whole) ?? 0,
      ...(more.length > 0 && { more }),
      data,
    };
  } catch (error) {
    return { ok: false, ...head(), error: failureOf(asGuardError(error)) };
  }
}

/** Serves until stdin closes. */
export async function serve(globals: Globals, io: Io): Promise<void> {
  const all: Operation[] = Object.values(operations);
  const server = new Server(
    { name: 'obsx', title: 'Freshness Guard', version },
    { capabilities: { tools: {} }, instructions: INSTRUCTIONS },
  );
  server.setRequestHandler(ListToolsRequestSchema, () => ({ tools: all.map(toolOf) }));
  server.setRequestHandler(CallToolRequestSchema, async ({ params }, { signal }): Promise<CallToolResult> => {
    const operation = all.find((one) => toolName(one) === params.name);
    if (!operation) throw new McpError(ErrorCode.InvalidParams, `there is no tool ${params.name}`);
    const reply = await call(operation, params.arguments ?? {}, { globals, io, signal });
    return {
      content: [{ type: 'text', text: JSON.stringify(reply) }],
      structuredContent: reply,
      isError: !reply.ok,
    };
  });
  server.onerror = ({ message }) => void io.stderr.write(`obsx mcp: ${message}\n`);
  await server.connect(new StdioServerTransport());
}
