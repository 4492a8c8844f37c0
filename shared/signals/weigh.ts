import { SIGNALS } from './table';
import type { SignalId } from './table';

export function hasProof(signals: readonly SignalId[]): boolean {
  return signals.some((id) => SIGNALS[id].weight === 'proof');
}

/** One doubt lowers a reference, and it takes two to hide it. Support raises only what is not hidden. */
export function weigh(signals: readonly SignalId[]): 'certain' | 'likely' | 'hidden' {
  if (signals.length === 0) return 'certain';
  const doubts = new Set(signals.filter((id) => SIGNALS[id].weight === 'doubt'));
  const hasPair = signals.some((id) =>
    SIGNALS[id].hidesBeside?.some((other) => doubts.has(other as SignalId)),
  );
  if (hasProof(signals) || doubts.size >= 2 || hasPair) return 'hidden';
  return signals.includes('corroborated') ? 'certain' : 'likely';
}

/** Whether it takes a reader to say if a reference matters. What a reader has settled, no other line opens again. */
export function maySettle(signals: readonly SignalId[]): boolean {
  return signals.length > 0 && weigh(signals) !== 'hidden';
}
