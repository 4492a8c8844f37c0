import * as z from 'zod/mini';
import { IMPACTS, STATES } from '../backlog/state/finding';
import { flag, NOTES, texts, words } from './inputs';
import { defineOperation } from './operation';

export const acknowledge = defineOperation({
  name: 'acknowledge',
  summary: "Record today's warnings as known, so that only new ones fail a check",
  input: () =>
    z.object({
      ids: texts('Notes, files, folders or globs (default: all)'),
      state: words(
        STATES.filter((state) => state !== 'fresh' && state !== 'deprecated'),
        'Only these states',
      ),
      impact: words(IMPACTS, 'Only these impacts'),
      undo: flag('Take the acknowledgements back'),
      strict: flag('Judge as audit --strict does'),
    }),
  argument: NOTES,
  needsNoVault: 'nearby',
  commandLineOnly: ['strict'],
  examples: [
    '--allow-write',
    '--state unproven --allow-write',
    "'docs/**' --impact gone --allow-write",
    'ERP-12 --undo --allow-write',
  ],
  writes: true,
  run: async (workspace, input, now) =>
    (await import('../backlog/acknowledge/acknowledge')).planAcknowledge(workspace, input, now),
});
