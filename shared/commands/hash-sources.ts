import * as z from 'zod/mini';
import { flag, NOTES, notesInput } from './inputs';
import { defineOperation } from './operation';

export const hashSources = defineOperation({
  name: 'hash-sources',
  summary: 'Pin the sources that have no pin, as they were at the baseline',
  input: () => z.object({ ids: notesInput(), force: flag('Pin every source again, as it is now') }),
  argument: NOTES,
  examples: ['', 'ERP-12 --allow-write'],
  writes: true,
  run: async (workspace, input, now) =>
    (await import('../backlog/views/hash-sources')).planHashSources(workspace, input, now),
});
