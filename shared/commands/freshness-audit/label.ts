import type { Assessment } from '../../audit/assessment';
import type { Change } from '../../vault/vault';
import { changeOf, tryEdit } from '../common/note-change';

/** For readers of the raw files, Dataview and Bases, none of which can ask git. One odd note stops no other. */
export function planLabels(assessments: readonly Assessment[]): { plan: Change[]; passedOver: string[] } {
  const plan: Change[] = [];
  const passedOver: string[] = [];
  for (const assessment of assessments) {
    const { note, finding } = assessment;
    if (finding.state !== 'stale' || note.fields.authority === 'stale_needs_review') continue;
    const text = tryEdit(assessment, { authority_level: 'stale_needs_review' });
    if (typeof text === 'string') plan.push(...changeOf(note, text));
    else passedOver.push(text.message);
  }
  return { plan, passedOver };
}
