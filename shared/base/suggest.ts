import { closest, distance } from 'fastest-levenshtein';

/** ` Did you mean x?`, or nothing when no choice is near. */
export function didYouMean(typed: string, choices: readonly string[]): string {
  const wanted = typed.slice(0, 100).toLowerCase();
  const lowered = choices.map((choice) => choice.toLowerCase());
  const best = closest(wanted, lowered) as string | undefined;
  if (best === undefined || distance(wanted, best) > Math.max(2, wanted.length / 3)) return '';
  return ` Did you mean ${choices[lowered.indexOf(best)]}?`;
}
