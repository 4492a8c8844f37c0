import * as z from 'zod/mini';
import { flag, NOTES, notesInput, number, requiredText, text, texts, word } from './inputs';
import { defineOperation } from './operation';

export const checkStale = defineOperation({
  name: 'check-stale',
  summary: 'Compare pinned sources with their pins, and exit 1 when any differs',
  input: () => z.object({}),
  examples: ['', '--json'],
  run: async (workspace) => ({ data: await (await import('../work/check-stale')).checkStale(workspace) }),
  exitCode: ({ results, unknown }) => (results.length > 0 ? 1 : unknown.length > 0 ? 2 : 0),
});

export const hashSources = defineOperation({
  name: 'hash-sources',
  summary: 'Pin the sources that have no pin, as they were at the baseline',
  input: () => z.object({ ids: notesInput(), force: flag('Pin every source again, as it is now') }),
  argument: NOTES,
  examples: ['', 'ERP-12 --allow-write'],
  writes: true,
  run: async (workspace, input, now) =>
    (await import('../work/hash-sources')).planHashSources(workspace, input, now),
});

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
  examples: ['src/auth.ts', '--staged', '--since origin/main --format github'],
  run: async (workspace, input) => ({
    data: { notes: await (await import('../work/affected')).affected(workspace, input) },
  }),
});

export const stalenessGate = defineOperation({
  name: 'staleness-gate',
  summary: 'Before work starts on a design document, exit 1 when it is old or the code has moved on',
  input: () =>
    z.object({
      doc: requiredText('The document: a path, in the vault or outside it, or the id of a note'),
      resume: flag('Work on it has already begun, so skip the check'),
      resume_if_branch: text('Skip the check when a local branch matches this glob'),
      refine: text('A command line to run once on a stale document, with its path as the last argument'),
      max_age_hours: number(0, 1_000_000, 'The age above which it is stale (default: 24)'),
      flavor: text('The workflow that is asking, for the messages'),
      kind: text('What the messages call the document (default: TRD)'),
    }),
  argument: { key: 'doc', label: 'DOC' },
  commandLineOnly: ['refine'],
  needsNoVault: true,
  examples: [
    'docs/billing.md',
    "docs/billing.md --resume-if-branch 'feature/billing-*' --refine ./refine.sh",
  ],
  run: async (workspace, input, now) => ({
    data: await (await import('../context/staleness-gate')).stalenessGate(workspace, input, now),
  }),
  exitCode: ({ state, refined }) => (state === 'stale' && !refined ? 1 : 0),
});
