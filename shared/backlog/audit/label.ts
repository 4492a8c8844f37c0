import type { Assessment } from './assessment';
import type { Change } from '../../vault/vault';
import { tryEdit } from '../writing/note-change';
import { whyNotWritable, changeOf } from '../../engine/writable';
import type { Workspace } from '../../engine/workspace';

/** Keeps `repo_grounded` while the label stands in its place, so that `verify` can put it back. */
export const AUTHORITY_BEFORE_LABEL = 'authority_before_label';

/**
 * Labels the stale notes for those who read the raw files, such as Dataview and Bases, which cannot ask git.
 * A note that cannot be edited is passed over, and does not stop the others.
 */
export function planLabels(
  workspace: Workspace,
  assessments: readonly Assessment[],
): { plan: Change[]; passedOver: string[] } {
  const plan: Change[] = [];
  const passedOver: string[] = [];
  for (const assessment of assessments) {
    const { note, finding } = assessment;
    const { authority } = note.fields;
    if (finding.state !== 'stale' || authority === 'stale_needs_review') continue;
    const refusal = whyNotWritable(workspace, note);
    const text = tryEdit(assessment, {
      authority_level: 'stale_needs_review',
      [AUTHORITY_BEFORE_LABEL]: authority === 'repo_grounded' ? authority : undefined,
    });
    if (typeof text !== 'string') passedOver.push(text.message);
    else if (refusal !== null) passedOver.push(`${refusal}; it was not labelled`);
    else plan.push(...changeOf(note, text));
  }
  return { plan, passedOver };
}
