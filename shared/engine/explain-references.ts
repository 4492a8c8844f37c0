import { positionFinder } from '../document/markdown/span';
import type { Explained } from '../references/diagnostic';
import { isBreakage } from '../references/outcome';
import type { Citation, Outcome } from '../references/outcome';
import type { ReadSubject, Surroundings } from '../references/subject';
import { isSurelyPath } from '../rules/path/tokens';
import { hasProof } from '../signals/weigh';
import { weighBroken } from './diagnose';

type Result = Pick<Explained, 'result' | 'signals' | 'message'>;

/** Null for what turned out to be no reference, such as `and/or`, or a number that stands near a name. */
function resultOf(citation: Citation, outcome: Outcome, { settings }: Surroundings): Result | null {
  const { kind, target, signals = [], isTentative } = citation.reference;
  if (isBreakage(outcome)) {
    const weighed = weighBroken({ ...citation, breakage: outcome }, settings);
    return { result: weighed.result, signals: weighed.signals, message: outcome.message };
  }
  if (outcome.status === 'unchecked')
    return { result: 'unchecked', signals, message: outcome.obstacle.message };
  if (kind === 'value') return null;
  if (outcome.status === 'holds') return { result: 'holds', signals: [] };
  if (isTentative && outcome.signal === 'never-existed') return null;
  if (hasProof(signals))
    return kind === 'path' && !isSurelyPath(target) ? null : { result: 'hidden', signals };
  const isNoPath = kind === 'path' && !isSurelyPath(target) && outcome.signal === 'never-existed';
  return isNoPath ? null : { result: 'hidden', signals: [...signals, outcome.signal] };
}

/** Every reference of a note with its result, in the order of the text. */
export function explainReferences(
  { note }: ReadSubject,
  checked: readonly (readonly [Citation, Outcome])[],
  surroundings: Surroundings,
): Explained[] {
  const positionOf = positionFinder(note.text);
  return checked
    .toSorted(([a], [b]) => a.reference.start - b.reference.start)
    .flatMap(([citation, outcome]) => {
      const { start, kind, text } = citation.reference;
      const result = resultOf(citation, outcome, surroundings);
      return result ? { path: note.path, ...positionOf(start), kind, text, ...result } : [];
    });
}
