import * as z from 'zod/mini';
import { NOTES, notesInput } from './inputs';
import { defineOperation } from './operation';

export const findEvidence = defineOperation({
  name: 'find-evidence',
  summary: 'Find in history the commits that did unproven items',
  input: () => z.object({ ids: notesInput() }),
  argument: NOTES,
  examples: ['', '--allow-write', 'ERP-12 --allow-write'],
  writes: true,
  run: async (workspace, { ids = [] }, now) =>
    (await import('../backlog/find-evidence/find-evidence')).planEvidence(workspace, ids, now),
});
