import * as z from 'zod/mini';
import { flag, texts } from './inputs';
import { defineOperation } from './operation';

export const repair = defineOperation({
  name: 'repair',
  summary: 'Put the new path or name in the place of each reference that moved',
  input: () =>
    z.object({
      paths: texts('Notes, files or folders to repair (default: all that check covers)'),
      keep: texts('Say that this mention is meant, in the named files'),
      likely: flag('Also repair the references that are only likely to be wrong'),
      interactive: flag('Then ask about each line that is left: guess, keep, edit, archive or skip'),
    }),
  commandLineOnly: ['interactive'],
  argument: { key: 'paths', label: 'NOTE|PATH' },
  needsNoVault: 'nearby',
  examples: ['', '--allow-write', '--interactive --allow-write', 'AGENTS.md --keep src/old.ts --allow-write'],
  writes: true,
  run: async (workspace, input) => (await import('../engine/repair/plan')).planRepair(workspace, input),
});
