import * as z from 'zod/mini';
import { audit } from '../../audit/report';
import { IMPACTS, STATES } from '../../rules/finding';
import type { Report } from '../../rules/finding';
import { flag, words } from '../inputs';
import { defineOperation } from '../operation';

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
    const { planLabels } = await import('./label');
    const { plan, passedOver } = planLabels(assessments);
    return { data: { ...data, not_labelled: passedOver }, plan };
  },
  exitCode: (data) => (data.failed_on?.length ? 1 : 0),
});
