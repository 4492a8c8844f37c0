import { unique } from '../base/collections';
import type { Breakage, Citation } from '../references/outcome';
import type { SignalId } from '../signals/table';

/** A text of this length seldom fits a lost thing by chance, so one witness is enough for it. */
const TELLING_LENGTH = 16;
const MAX_ANSWERED = 2;

/**
 * These ask whether a text meant the thing that went. The rest ask whether its sentence tells of today, or whether it
 * works all the same, or are the user's own choice. No other line can answer that.
 */
const ANSWERABLE: readonly SignalId[] = [
  'code-has-word',
  'common-name',
  'from-root',
  'in-sample',
  'never-held',
  'other-workspace',
  'unknown-program',
  'unlinked',
  'unproven-kind',
  'written-after',
];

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
  const witnesses = new Set(breakages.filter(isWitness).map(thingOf));
  return breakages.filter((entry) => {
    const { kind, target } = entry[0].reference;
    const signals = signalsOf(entry);
    const isTelling = target.length >= TELLING_LENGTH && !witnesses.has(thingOf(entry));
    return (
      witnesses.size >= (isTelling ? 1 : 2) &&
      kind !== 'dependency' &&
      signals.length > 0 &&
      signals.length <= MAX_ANSWERED &&
      signals.every((id) => ANSWERABLE.includes(id))
    );
  });
}
