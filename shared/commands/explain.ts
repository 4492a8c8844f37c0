import * as z from 'zod/mini';
import { NOTE, noteInput } from './inputs';
import { defineOperation } from './operation';

export const explain = defineOperation({
  name: 'explain',
  summary: 'Show why a note is not fresh: its own words, beside the commits and the diff',
  input: () => z.object({ id: noteInput() }),
  argument: NOTE,
  needsNoVault: 'repo',
  examples: ['ERP-12', 'Backlog/erp/login.md --json'],
  run: async (workspace, { id }, now) => ({
    data: await (await import('../backlog/explain/explain')).explain(workspace, id, now),
  }),
});
