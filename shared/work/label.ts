import { GuardError } from '../base/errors';
import type { Assessment } from '../freshness/assess';
import type { Change } from '../vault/vault';
import { planEdit } from './note-change';

/** For readers of the raw files, Dataview and Bases, none of which can ask git. One odd note stops no other. */
export function planLabels(assessments: readonly Assessment[]): { plan: Change[]; passedOver: string[] } {
  const plan: Change[] = [];
  const passedOver: string[] = [];
  for (const assessment of assessments) {
    const { note, finding } = assessment;
    if (finding.state !== 'stale' || note.fields.authority === 'stale_needs_review') continue;
    try {
      plan.push(...planEdit(assessment, { authority_level: 'stale_needs_review' }));
    } catch (error) {
      if (!(error instanceof GuardError)) throw error;
      passedOver.push(error.message);
    }
  }
  return { plan, passedOver };
}
