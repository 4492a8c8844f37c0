import * as z from 'zod/mini';
import { flag, number, requiredText, text } from './inputs';
import { defineOperation } from './operation';

export const stalenessGate = defineOperation({
  name: 'staleness-gate',
  summary: 'Before work starts on a design document, exit 1 when it is old or the code has moved on',
  input: () =>
    z.object({
      doc: requiredText('The document: any path, or the id of a note'),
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
    data: await (
      await import('../backlog/staleness-gate/staleness-gate')
    ).stalenessGate(workspace, input, now),
  }),
  exitCode: ({ state, refined }) => (state === 'stale' && !refined ? 1 : 0),
});
