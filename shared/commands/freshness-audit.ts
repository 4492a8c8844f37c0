import * as z from 'zod/mini';
import { failsOn } from '../backlog/state/acknowledged';
import { IMPACTS, STATES } from '../backlog/state/finding';
import type { Report } from '../backlog/state/finding';
import { flag, formatInput, sinceInput, words } from './inputs';
import { defineOperation } from './operation';
import type { AuditSince } from '../backlog/audit/since';

export const freshnessAudit = defineOperation({
  name: 'freshness-audit',
  summary: 'Hold every note against git, and say how far each can be trusted',
  input: () =>
    z.object({
      strict: flag('Apply the age and HEAD rules to every live note'),
      fail_on: words([...STATES, ...IMPACTS], 'Exit 1 on these states or impacts'),
      since: sinceInput(),
      format: formatInput(),
      label: flag('Write authority_level: stale_needs_review into the stale notes'),
      all: flag('List every warning, with nothing folded'),
    }),
  commandLineOnly: ['all', 'format'],
  examples: [
    '',
    '--fail-on unproven,gone',
    '--since origin/main --fail-on unproven,gone --format github',
    "--include 'docs/**/*.md' --json",
    '--label --allow-write',
  ],
  writes: true,
  async run(workspace, { strict, fail_on: failOn, label, since }, now) {
    const { report, assessments } =
      since === undefined
        ? await (await import('../backlog/audit/report')).audit(workspace, now, { strict })
        : await (await import('../backlog/audit/since')).auditSince(workspace, now, { since, strict });
    const failedOn = failOn?.filter((word) => assessments.some(({ finding }) => failsOn(finding, word)));
    const data: Report & { since?: AuditSince; failed_on?: string[]; not_labelled?: string[] } = {
      ...report,
      ...(failedOn && { failed_on: failedOn }),
    };
    if (!label) return { data };
    const { planLabels } = await import('../backlog/audit/label');
    const { plan, passedOver } = planLabels(workspace, assessments);
    return { data: { ...data, not_labelled: passedOver }, plan };
  },
  exitCode: (data) => (data.failed_on?.length ? 1 : data.since?.unchecked ? 2 : 0),
});
