import * as z from 'zod/mini';
import { GuardError } from '../base/errors';
import { once } from '../base/once';
import { realPath, resolveUserPath } from '../base/paths';
import type { Pruning } from '../engine/review/prune';
import type { Queue } from '../engine/review/queue';
import type { Recording } from '../engine/review/record';
import type { Workspace } from '../engine/workspace';
import type { NumberedRow } from '../review/rows';
import { flag, number, text, texts } from './inputs';
import { defineOperation, flagOf } from './operation';
import type { Outcome } from './operation';

export type ReviewData = (Queue & { readonly brief: string }) | Recording | Pruning;

const JUDGE_TIMEOUT_SECONDS = 600;
const LIMIT = { error: 'a whole number, 0 or more' };

const input = once(() =>
  z.object({
    paths: texts('Files or folders (default: all live Markdown)'),
    since: text('Only what is in doubt since this revision'),
    limit: z.optional(z.int(LIMIT).check(z.gte(0, LIMIT))).check(z.describe('The most blocks to give')),
    record: text('Record the verdicts in this file, one JSON object on each line; - reads standard input'),
    verdicts: z
      .optional(z.array(z.unknown(), { error: 'a list of verdicts' }))
      .check(z.describe('Verdicts to record, as the brief shows them')),
    judge: text('A command line to send the queue to, whose verdicts are recorded'),
    judge_timeout: number(0.1, 86_400, 'Seconds that the judge has for each piece (default: 600)'),
    interactive: flag('Ask about each reopened or false block: still true, edit or skip'),
    prune: flag('Clear the verdicts that no longer count'),
  }),
);

type Input = z.output<ReturnType<typeof input>>;

export function refuseMixedModes(given: Readonly<Record<string, unknown>>): void {
  const keysOf = (keys: string[]): string[] => keys.filter((key) => (given[key] ?? false) !== false);
  const modes = keysOf(['record', 'verdicts', 'judge', 'interactive', 'prune']);
  const extras = given.prune ? keysOf(['paths', 'since', 'limit']) : [];
  const [first, second] = [...modes, ...extras].map((key) => (key === 'paths' ? 'a path' : flagOf(key)));
  if (second)
    throw new GuardError('UsageError', `${first} cannot be given with ${second}`, 'Leave one of them out.');
}

/** The rows to record, or null when the queue is asked for. */
async function rowsOf({ host }: Workspace, { record, verdicts }: Input): Promise<NumberedRow[] | null> {
  if (record === undefined && verdicts === undefined) return null;
  const { rowsFromText, rowsFromValues } = await import('../review/rows');
  if (verdicts)
    return verdicts.every((one) => typeof one === 'string')
      ? rowsFromText(verdicts.join('\n'))
      : rowsFromValues(verdicts);
  if (host.readInput) return rowsFromText(await host.readInput(record ?? ''));
  throw new GuardError('UsageError', 'only the command line reads --record', 'Give the rows as verdicts.');
}

async function run(workspace: Workspace, given: Input, now: Date): Promise<Outcome<ReviewData>> {
  refuseMixedModes(given);
  const { paths, since, limit, prune, record, judge, judge_timeout: timeout = JUDGE_TIMEOUT_SECONDS } = given;
  if (prune) return (await import('../engine/review/prune')).planPruning(workspace);
  if (judge !== undefined) {
    const program = (await import('../engine/judge')).requireJudge(workspace.host, 'review', judge, timeout);
    const { readQueue } = await import('../engine/review/queue');
    const { blocks } = await readQueue(workspace, { paths, since, limit });
    return (await import('../engine/review/judge')).planJudging(workspace, program, blocks, now);
  }
  const rows = await rowsOf(workspace, given);
  if (rows) {
    const cwd = workspace.host.cwd ?? workspace.vault.root;
    const inputFile = record && record !== '-' ? realPath(resolveUserPath(cwd, record)) : undefined;
    return (await import('../engine/review/record')).planRecording(workspace, rows, {
      now,
      paths,
      inputFile,
    });
  }
  const { readQueue } = await import('../engine/review/queue');
  const queue = await readQueue(workspace, {
    paths,
    since,
    limit,
    isOnePiece: workspace.host.isReadInPieces,
  });
  const { BRIEF_FOR_TOOLS } = await import('../engine/review/brief');
  return { data: { brief: queue.blocks.length > 0 ? BRIEF_FOR_TOOLS : '', ...queue } };
}

export const review = defineOperation({
  name: 'review',
  summary: 'List the blocks of Markdown to read against the code; with --allow-write, record verdicts',
  input,
  argument: { key: 'paths', label: 'PATH' },
  commandLineOnly: ['record', 'judge', 'judge_timeout', 'interactive'],
  needsNoVault: 'nearby',
  writes: true,
  examples: [
    '',
    '--since origin/main',
    '--record - --allow-write',
    '--interactive --allow-write',
    '--prune --allow-write',
  ],
  run,
  exitCode: (data) => ('rejected' in data && data.rejected.length > 0 ? 1 : 0),
});
