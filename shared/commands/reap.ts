import * as z from 'zod/mini';
import { flag, NOTES } from './inputs';
import { defineOperation } from './operation';
import { JUDGE_KEYS, triageFields } from './triage';

export const reap = defineOperation({
  name: 'reap',
  summary: 'Close the items that triage finds already done or obsolete',
  input: () => z.object({ ...triageFields(), yes: flag('Close them all, without asking about each') }),
  argument: NOTES,
  commandLineOnly: JUDGE_KEYS,
  examples: ['', '--allow-write', 'ERP-12 ERP-31 --yes --allow-write'],
  writes: true,
  asks: true,
  run: async (workspace, input, now) =>
    (await import('../backlog/triage/reap')).planReap(workspace, input, now),
  exitCode: ({ skipped }) => (skipped.some(({ cause }) => cause === 'refused') ? 1 : 0),
});
