import { unique } from '../base/collections';
import type { Breakage, Citation } from '../references/outcome';
import type { SignalId } from '../signals/table';

const MIN_WITNESSES = 2;

/**
 * These ask whether a text meant the thing that went, and the ledger shows that witnesses answer them. Other signals ask
 * whether its sentence tells of today, or whether it works all the same, or are the user's own choice.
 */
const ANSWERABLE: readonly SignalId[] = ['code-has-word', 'unknown-program', 'unlinked', 'unproven-kind'];

type Entry = readonly [Citation, Breakage];

const signalsOf = ([{ reference }, { signals = [] }]: Entry): SignalId[] =>
  unique([...(reference.signals ?? []), ...signals]);

const thingOf = ([{ reference }]: Entry): string => `${reference.target}#${reference.fragment ?? ''}`;

function isWitness(entry: Entry): boolean {
  return !!entry[1].removedBy && signalsOf(entry).every((id) => id === 'unlinked');
}

/**
 * A page goes stale as a whole. Each thing on it that a commit plainly took away is a witness that it describes this
 * repo and has fallen behind. Takes the breakages of one page, and gives those whose signals its witnesses outweigh.
 */
export function findCorroborated(breakages: readonly Entry[]): Entry[] {
  if (new Set(breakages.filter(isWitness).map(thingOf)).size < MIN_WITNESSES) return [];
  return breakages.filter((entry) => {
    const signals = signalsOf(entry);
    const isAnswered = signals.length > 0 && signals.every((id) => ANSWERABLE.includes(id));
    return isAnswered && entry[0].reference.kind !== 'dependency';
  });
}
