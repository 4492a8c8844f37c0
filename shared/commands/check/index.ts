import * as z from 'zod/mini';
import { texts } from '../inputs';
import { defineOperation } from '../operation';

export const check = defineOperation({
  name: 'check',
  summary: "Find the lines in a repo's Markdown that name a path, link, name, command or value that is gone",
  input: () => z.object({ paths: texts('Files or folders to check (default: all live Markdown)') }),
  argument: { key: 'paths', label: 'PATH' },
  needsNoVault: 'nearby',
  examples: ['', 'AGENTS.md docs', '--json'],
  run: async (workspace, { paths }) => ({
    data: (await (await import('./check')).checkFiles(workspace, { paths })).report,
  }),
  exitCode: ({ broken, unchecked }) => (broken.length > 0 ? 1 : unchecked.length > 0 ? 2 : 0),
});
