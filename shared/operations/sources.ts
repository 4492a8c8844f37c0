import * as z from 'zod/mini';
import { flag, NOTES, notesInput, text, texts, word } from './inputs';
import { defineOperation } from './operation';

export const checkStale = defineOperation({
  name: 'check-stale',
  summary: 'Compare pinned sources with their pins, and exit 1 when any differs',
  input: z.object({}),
  examples: ['', '--json'],
  run: async (workspace) => ({ data: await (await import('../work/check-stale')).checkStale(workspace) }),
  exitCode: ({ results, unknown }) => (results.length > 0 ? 1 : unknown.length > 0 ? 2 : 0),
});

export const hashSources = defineOperation({
  name: 'hash-sources',
  summary: 'Pin the sources that have no pin, as they were at the baseline',
  input: z.object({ ids: notesInput, force: flag('Pin every source again, as it is now') }),
  argument: NOTES,
  examples: ['', 'ERP-12 --allow-write'],
  writes: true,
  run: async (workspace, input, now) =>
    (await import('../work/hash-sources')).planHashSources(workspace, input, now),
});

export const affected = defineOperation({
  name: 'affected',
  summary: 'List the notes that a change touches',
  input: z.object({
    paths: texts('Files or folders of a repo'),
    staged: flag('The staged change'),
    since: text('The commits since HEAD left this revision'),
    format: word(['text', 'github'], 'Print text, or annotations for a GitHub workflow'),
  }),
  argument: { key: 'paths', label: 'PATH' },
  commandLineOnly: ['format'],
  examples: ['src/auth.ts', '--staged', '--since origin/main --format github'],
  run: async (workspace, input) => ({
    data: { notes: await (await import('../work/affected')).affected(workspace, input) },
  }),
});
