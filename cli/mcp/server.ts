import { Server } from '@modelcontextprotocol/sdk/server/index.js';
import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js';
import {
  CallToolRequestSchema,
  ErrorCode,
  GetPromptRequestSchema,
  ListPromptsRequestSchema,
  ListToolsRequestSchema,
  McpError,
} from '@modelcontextprotocol/sdk/types.js';
import type { CallToolResult } from '@modelcontextprotocol/sdk/types.js';
import { LRUCache } from 'lru-cache';
import { version } from '../../package.json';
import { asGuardError, GuardError } from '../../shared/base/errors';
import { perform } from '../../shared/commands/operation';
import type { Project } from '../../shared/engine/project/project';
import { failureOf } from '../output/envelope';
import type { Envelope } from '../output/envelope';
import { findVault } from '../disk/find-vault';
import { clockOf } from '../args/globals';
import type { Globals } from '../args/globals';
import type { Io } from '../io';
import { openProject } from '../open-project';
import { progress } from '../output/progress';
import { pageOf } from './paging';
import type { More } from './paging';
import { describeTool, readArguments, toolDefinitions } from './tools';
import type { ToolDefinition } from './tools';
import { REVIEW_PROMPT, reviewPrompt } from './prompt';

const INSTRUCTIONS = [
  'Freshness Guard holds Markdown notes and docs against git.',
  'Start with obsidian_creation_pack. It and obsidian_creation_audit only read.',
  'After moving or renaming code, obsidian_creation_check lists the lines that broke, and obsidian_creation_repair mends them.',
  'To review a document against the code, follow the brief that obsidian_creation_review_queue gives.',
  "A note's authority_level says how far it can be trusted. Closing an item needs the commit or PR that did the work.",
  'No tool writes without allow_write: true; it shows the changes instead.',
  'Every tool takes `vault` (a folder or a name known to Obsidian), `repo` (PATH, NAME=PATH or a known NAME, or a list of them)',
  "and `include` (globs of the notes to audit); each defaults to the server's own.",
  'A long reply starts with its urgent part, and `more` names what is left: repeat the call with its `list`, and its `next_offset` as `offset`.',
  'exit_code 1 means that a gate said no, and 2 that it could not tell.',
  'Hints use command-line spelling: --source-commit is the argument source_commit.',
].join(' ');

/** The envelope of the command line, with the exit code that the command would have had. */
type Reply = Envelope & { readonly exit_code?: number; readonly more?: readonly More[] };

/** An operation that can write adds its plan to the result. A tool that only reads has no use for that. */
function withoutPlan(result: object): object {
  return Object.fromEntries(Object.entries(result).filter(([key]) => key !== 'dry_run' && key !== 'changes'));
}

/** Each call may name its own vault and repos. The projects of this many such choices are kept. */
const MAX_PROJECTS = 4;

interface Serving {
  readonly globals: Globals;
  readonly io: Io;
  readonly projects: LRUCache<string, Project>;
}

async function call(
  tool: ToolDefinition,
  given: Readonly<Record<string, unknown>>,
  { globals, io, projects }: Serving,
  signal: AbortSignal,
): Promise<Reply> {
  const { operation } = tool;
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
    } = readArguments(tool, given);
    if (offset && list === undefined)
      throw new GuardError('UsageError', 'offset needs list', 'Take both from `more` in the last reply.');
    if (isAllowed && list !== undefined)
      throw new GuardError(
        'UsageError',
        'paging is not available for a call that writes',
        'Page through the call without allow_write.',
      );
    root = findVault(vault, io, operation.needsNoVault || include.length > 0);
    const where = { vault, include, repo: [repo, globals.repo].flat() };
    const key = JSON.stringify([root, where]);
    const project =
      projects.get(key) ?? openProject(root, where, io, { pace: progress(io).pace, isReadInPieces: true });
    projects.set(key, project);
    // Nothing tells this server what the agent has done since its last call.
    project.apply({ kind: 'notes' }, { kind: 'repos' });
    const allowWrite = isAllowed && !globals.dryRun;
    const whole = await project.use(
      (workspace) => perform(operation, workspace, input, { now: clockOf(globals), allowWrite }),
      signal,
    );
    const { data, more } = pageOf(tool.writes ? whole : withoutPlan(whole), list, offset);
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
  const tools = toolDefinitions();
  const projects = new LRUCache<string, Project>({ max: MAX_PROJECTS });
  const server = new Server(
    { name: 'obsx', title: 'Freshness Guard', version },
    { capabilities: { tools: {}, prompts: {} }, instructions: INSTRUCTIONS },
  );
  server.setRequestHandler(ListToolsRequestSchema, () => ({ tools: tools.map(describeTool) }));
  server.setRequestHandler(ListPromptsRequestSchema, () => ({ prompts: [REVIEW_PROMPT] }));
  server.setRequestHandler(GetPromptRequestSchema, ({ params }) => {
    if (params.name === REVIEW_PROMPT.name) return reviewPrompt(params.arguments?.path);
    throw new McpError(ErrorCode.InvalidParams, `there is no prompt ${params.name}`);
  });
  server.setRequestHandler(CallToolRequestSchema, async ({ params }, { signal }): Promise<CallToolResult> => {
    const tool = tools.find(({ name }) => name === params.name);
    if (!tool) throw new McpError(ErrorCode.InvalidParams, `there is no tool ${params.name}`);
    const reply = await call(tool, params.arguments ?? {}, { globals, io, projects }, signal);
    return {
      content: [{ type: 'text', text: JSON.stringify(reply) }],
      structuredContent: reply,
      isError: !reply.ok,
    };
  });
  server.onerror = ({ message }) => void io.stderr.write(`obsx mcp: ${message}\n`);
  await server.connect(new StdioServerTransport());
}
