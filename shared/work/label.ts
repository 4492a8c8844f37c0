import type { Assessment } from '../freshness/assess';
import type { Change } from '../vault/vault';
import { planEdit } from './note-change';

/** For readers of the raw files, Dataview and Bases, none of which can ask git. */
export function planLabels(assessments: readonly Assessment[]): Change[] {
  return assessments
    .filter(
      ({ note, finding }) => finding.state === 'stale' && note.fields.authority !== 'stale_needs_review',
    )
    .flatMap((assessment) => planEdit(assessment, { authority_level: 'stale_needs_review' }));
}
