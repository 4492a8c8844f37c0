import * as z from 'zod/mini';
import { audit } from '../freshness/audit';
import { IMPACTS, STATES } from '../freshness/finding';
import type { Report } from '../freshness/finding';
import { flag, NOTE, noteInput, NOTES, notesInput, text, texts, words } from './inputs';
import { defineOperation } from './operation';

export const status = defineOperation({
  name: 'status',
  summary: 'Show open sessions, recent events and what has gone stale',
  input: () => z.object({}),
  examples: ['', '--json'],
  run: async (workspace, _input, now) => ({
    data: await (await import('../context/status')).status(workspace, now),
  }),
});

export const freshnessAudit = defineOperation({
  name: 'freshness-audit',
  summary: 'Hold every note against git, and say how far each can be trusted',
  input: () =>
    z.object({
      strict: flag('Apply the age and HEAD rules to every live note, whatever its status, policy or sources'),
      fail_on: words([...STATES, ...IMPACTS], 'Exit 1 when a note has one of these states or impacts'),
      label: flag('Write authority_level: stale_needs_review into the stale notes'),
      all: flag('List every warning, with nothing folded'),
    }),
  commandLineOnly: ['all'],
  examples: ['', '--fail-on unproven,gone', "--include 'docs/**/*.md' --json", '--label --allow-write'],
  writes: true,
  async run(workspace, { strict, fail_on: failOn, label }, now) {
    const { report, assessments } = await audit(workspace, now, { strict });
    const failedOn = failOn?.filter((word) =>
      assessments.some(({ finding }) => finding.state === word || finding.impact === word),
    );
    const data: Report & { failed_on?: string[]; not_labelled?: string[] } = {
      ...report,
      ...(failedOn && { failed_on: failedOn }),
    };
    if (!label) return { data };
    const { planLabels } = await import('../work/label');
    const { plan, passedOver } = planLabels(assessments);
    return { data: { ...data, not_labelled: passedOver }, plan };
  },
  exitCode: (data) => (data.failed_on?.length ? 1 : 0),
});

export const explain = defineOperation({
  name: 'explain',
  summary: 'Show why a note is not fresh: its own words, beside the commits and the diff',
  input: () => z.object({ id: noteInput() }),
  argument: NOTE,
  examples: ['ERP-12', 'Backlog/erp/login.md --json'],
  run: async (workspace, { id }, now) => ({
    data: await (await import('../work/explain')).explain(workspace, id, now),
  }),
});

export const canComplete = defineOperation({
  name: 'can-complete',
  summary: 'Ask the completion gate whether an item may be closed',
  input: () =>
    z.object({
      id: noteInput(),
      status: text('The done status to close it with (default: done)'),
      source_commit: text('The commit that did the work: any git revision'),
      source_pr: text('The pull request that did the work'),
    }),
  argument: NOTE,
  examples: ['ERP-12', 'ERP-12 --source-commit HEAD', 'ERP-12 --status pr_merged --source-pr 42'],
  async run(workspace, { id, ...offer }) {
    const [{ askGate }, { findNote }] = await Promise.all([
      import('../work/completion'),
      import('../work/find-note'),
    ]);
    return { data: await askGate(workspace, await findNote(workspace, id), offer) };
  },
  exitCode: ({ allowed }) => (allowed ? 0 : 1),
});

export const verify = defineOperation({
  name: 'verify',
  summary: 'Record that notes are true now',
  input: () =>
    z.object({
      ids: notesInput(),
      by: text('Who checked (default: the user)'),
      because: text('How it was checked'),
      source: texts('Add and pin a source: a file, folder, glob, path#Symbol, path:10-20 or [[note]]'),
      pin: flag('Make sources of the paths and symbols that the note names'),
      valid_until: text('The date until which it holds, in place of the age limit'),
      unchanged: flag('Take every stale note whose impact is none'),
      upstream: flag(
        'Also verify the stale notes that it derives from, and drop links to missing or deprecated ones',
      ),
      force: flag('Renew a note that is already fresh, verified and pinned'),
      strict: flag('Judge as freshness-audit --strict does'),
    }),
  argument: NOTES,
  examples: [
    'ERP-12 --because "read the handler" --allow-write',
    'ERP-12 --source src/auth.ts#login --allow-write',
    '--unchanged',
  ],
  writes: true,
  run: async (workspace, input, now) => (await import('../work/verify')).planVerify(workspace, input, now),
});
