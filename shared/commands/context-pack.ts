import * as z from 'zod/mini';
import { flag, number } from './inputs';
import { defineOperation } from './operation';
import { backlogId } from './sync';

export const contextPack = defineOperation({
  name: 'context-pack',
  summary: 'Print what an agent should read first, warnings on top; with --allow-write, save it',
  input: () =>
    z.object({
      backlog_id: backlogId(),
      budget: number(200, 10_000_000, 'The most characters to print (default: 8000)'),
      check: flag('Only exit 1 if the saved pack is stale or missing'),
    }),
  needsNoVault: 'repo',
  examples: ['', '--repo erp --backlog-id ERP-12', '--allow-write', '--check'],
  writes: true,
  takesAnyRepoName: true,
  run: async (workspace, input, now) =>
    (await import('../backlog/pack/briefing')).contextPack(workspace, input, now),
  exitCode: ({ state }) => (state === 'stale' || state === 'missing' ? 1 : 0),
});
