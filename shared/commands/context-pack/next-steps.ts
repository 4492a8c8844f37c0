import type { Assessment } from '../../audit/assessment';
import type { State } from '../../rules/finding';
import { statusWord } from '../../notes/status-words';
import { isSet } from '../backlog/items';
import { fixedGroup } from './budget';
import type { Group } from './budget';
import type { PackInputs } from './pack-inputs';
import { inert } from './pack-lines';

export function awaitsDecision({ note }: Assessment): boolean {
  return isSet(note, 'needs_decision') || statusWord(note.fields.status) === 'proposed';
}

function isWorkable(assessment: Assessment): boolean {
  const { status } = assessment.note.fields;
  const isHeldUp = statusWord(status) === 'blocked' || assessment.finding.state === 'conflicting';
  return status !== null && !isHeldUp && !awaitsDecision(assessment);
}

function whereToStart(
  { stop }: PackInputs,
  open: readonly Assessment[],
  chosen: Assessment | null,
): string | null {
  if (!chosen && (stop?.earlier ?? stop)?.next)
    return "The last session's next step comes first; the code shows whether it is still due.";
  const item = chosen ?? open.find(isWorkable);
  if (!item) return null;
  const caution =
    item.finding.state === 'fresh' ? '' : ` It is ${item.finding.state}, so it needs checking first.`;
  return `${chosen ? 'The chosen item' : 'The first open item that can be taken'} is ${inert(item.note.id, 100)}.${caution}`;
}

/** Worded as facts, as agent hosts may take commands in supplied context for an injection. */
export function nextSteps(
  inputs: PackInputs,
  open: readonly Assessment[],
  chosen: Assessment | null,
): Group[] {
  const has = (state: State): boolean => inputs.assessments.some(({ finding }) => finding.state === state);
  const steps = [
    whereToStart(inputs, open, chosen),
    has('stale') &&
      'For a stale note, `obsx creation explain ID` shows what changed, and `obsx creation verify ID --allow-write` records that it still holds.',
    has('unproven') &&
      '`obsx creation find-evidence` looks for the commits of all unproven completions at once.',
    open.length > 0 &&
      'Finished work is closed with its commit: `obsx creation backlog update ID --status done --source-commit SHA --allow-write`.',
  ].filter((step) => typeof step === 'string');
  if (steps.length === 0) return [];
  return [fixedGroup('', '## Next steps', '', ...steps.map((step, index) => `${index + 1}. ${step}`))];
}
