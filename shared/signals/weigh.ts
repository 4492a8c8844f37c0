import { SIGNALS } from './table';
import type { SignalId } from './table';

export function hasProof(signals: readonly SignalId[]): boolean {
  return signals.some((id) => SIGNALS[id].weight === 'proof');
}

/** One doubt lowers a reference, and it takes two to hide it. */
export function weigh(signals: readonly SignalId[]): 'certain' | 'likely' | 'hidden' {
  if (signals.length === 0) return 'certain';
  const doubts = new Set(signals.filter((id) => SIGNALS[id].weight === 'doubt'));
  const hasPair = signals.some((id) =>
    SIGNALS[id].hidesBeside?.some((other) => doubts.has(other as SignalId)),
  );
  return hasProof(signals) || doubts.size >= 2 || hasPair ? 'hidden' : 'likely';
}
