import { closest, distance } from 'fastest-levenshtein';

/** Gives " Did you mean x?" to add to a message, or an empty text when no choice is close to what was typed. */
export function didYouMean(typed: string, choices: readonly string[]): string {
  const wanted = typed.slice(0, 100).toLowerCase();
  const lowered = choices.map((choice) => choice.toLowerCase());
  const best = closest(wanted, lowered) as string | undefined;
  if (best === undefined || distance(wanted, best) > Math.max(2, wanted.length / 3)) return '';
  return ` Did you mean ${choices[lowered.indexOf(best)]}?`;
}
