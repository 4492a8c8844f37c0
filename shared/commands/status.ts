import * as z from 'zod/mini';
import { defineOperation } from './operation';

export const status = defineOperation({
  name: 'status',
  summary: 'Show open sessions, recent events and what has gone stale',
  input: () => z.object({}),
  examples: ['', '--json'],
  run: async (workspace, _input, now) => ({
    data: await (await import('../backlog/views/status')).status(workspace, now),
  }),
});
