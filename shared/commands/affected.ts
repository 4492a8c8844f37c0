import * as z from 'zod/mini';
import { flag, text, texts, word } from './inputs';
import { defineOperation } from './operation';

export const affected = defineOperation({
  name: 'affected',
  summary: 'List the notes that a change touches',
  input: () =>
    z.object({
      paths: texts('Files or folders of a repo'),
      staged: flag('The staged change'),
      since: text('The commits since HEAD left this revision'),
      format: word(['text', 'github'], 'Print text, or annotations for a GitHub workflow'),
    }),
  argument: { key: 'paths', label: 'PATH' },
  commandLineOnly: ['format'],
  needsNoVault: 'repo',
  examples: ['src/auth.ts', '--staged', '--since origin/main --format github'],
  run: async (workspace, input) => ({
    data: { notes: await (await import('../backlog/views/affected')).affected(workspace, input) },
  }),
});
