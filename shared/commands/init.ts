import * as z from 'zod/mini';
import { defineOperation } from './operation';

export const init = defineOperation({
  name: 'init',
  summary: 'Find the tasks, documents and status words of a repo or vault, and write its settings',
  input: () => z.object({}),
  needsNoVault: 'nearby',
  examples: ['', '--allow-write', "--include 'planning/**/*.md' --allow-write"],
  writes: true,
  run: async (workspace, _input, now) => (await import('../backlog/init/init')).planInit(workspace, now),
});
