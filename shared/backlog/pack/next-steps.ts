import { shellQuote } from '../../base/shell';
import type { Assessment } from '../audit/assessment';
import { fixedGroup } from './budget';
import type { Group } from './budget';
import { cautionOn } from './open-items';
import type { OpenNotes } from './open-items';
import type { PackInputs } from './pack-inputs';
import { inert, MAX_ID_LENGTH } from './pack-lines';
import { brokenInstructions } from './pack-warnings';
import { isRepairable, isStatement } from '../../references/diagnostic';

export interface Chosen {
  readonly assessment: Assessment;
  readonly isProbablyDone: boolean;
}

/** Nothing is offered as the next work without a word on what is wrong with it. */
function withCaution(sentence: string, item: Assessment): string {
  const caution = cautionOn(item);
  return caution === null ? `${sentence}.` : `${sentence}, but ${caution}, so it needs checking first.`;
}

function whereToStart({ stop }: PackInputs, { offers }: OpenNotes, chosen: Chosen | null): string[] {
  if (chosen) {
    const sentence = `The chosen item is ${inert(chosen.assessment.note.id, MAX_ID_LENGTH)}`;
    return [
      chosen.isProbablyDone
        ? `${sentence}. It is probably done, so the first step is to compare it with the code.`
        : withCaution(sentence, chosen.assessment),
    ];
  }
  if ((stop?.earlier ?? stop)?.next)
    return ["The last session's next step comes first; the code shows whether it is still due."];
  const best = offers[0]?.assessment;
  if (!best) return [];
  const id = inert(best.note.id, MAX_ID_LENGTH);
  return [
    `${withCaution(`The first open item that can be taken is ${id}`, best)} \`obsx context-pack --backlog-id ID\` gives an item's own pack.`,
  ];
}

/** These are worded as facts, because a host may take orders in a hook's context for an injection. */
export function nextStepGroups(
  inputs: PackInputs,
  open: OpenNotes,
  chosen: Chosen | null,
  named: ReadonlySet<Assessment>,
): Group[] {
  const shown = [...named, ...(chosen ? [chosen.assessment] : [])];
  const broken = [...brokenInstructions(inputs), ...shown.flatMap(({ finding }) => finding.broken)];
  // The chosen item is about to be worked on and closed, so it need not be verified.
  const hasState = (wanted: string): boolean => [...named].some(({ finding }) => finding.state === wanted);
  const id = chosen ? shellQuote(inert(chosen.assessment.note.id, MAX_ID_LENGTH)) : 'ID';
  const steps = [
    ...whereToStart(inputs, open, chosen),
    broken.some(isRepairable) && '`obsx repair FILE --allow-write` rewrites the references that only moved.',
    broken.some(isStatement) &&
      '`obsx review FILE` shows the false and reopened blocks with their evidence, and how to settle them.',
    hasState('stale') &&
      'For a stale note, `obsx explain ID` shows what changed, and `obsx verify ID --allow-write` records that it still holds.',
    hasState('unproven') && '`obsx find-evidence` looks for the commits of all unproven completions at once.',
    (chosen ? chosen.assessment.note.stage === 'open' : open.offers.length > 0) &&
      `Finished work is closed with its commit: \`obsx backlog update ${id} --status done --source-commit SHA --allow-write\`.`,
  ].filter((step) => typeof step === 'string');
  return steps.length === 0
    ? []
    : [fixedGroup('', '## Next steps', '', ...steps.map((step, index) => `${index + 1}. ${step}`))];
}
