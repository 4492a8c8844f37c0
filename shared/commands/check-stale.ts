import * as z from 'zod/mini';
import { defineOperation } from './operation';

export const checkStale = defineOperation({
  name: 'check-stale',
  summary: 'Compare pinned sources with their pins, and exit 1 when any differs',
  input: () => z.object({}),
  examples: ['', '--json'],
  run: async (workspace) => ({
    data: await (await import('../backlog/views/check-stale')).checkStale(workspace),
  }),
  exitCode: ({ results, unknown }) => (results.length > 0 ? 1 : unknown.length > 0 ? 2 : 0),
});
