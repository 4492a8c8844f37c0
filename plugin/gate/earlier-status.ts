/**
 * The status to restore, out of those saved before `current`, oldest first. The editor saves while
 * someone types, so a blank, or the start of another status, is a word half deleted or half typed.
 */
export function earlierStatus(saved: readonly (string | null)[], current: string): string | null {
  const words = saved.filter((status) => status !== null);
  const isPartOf = (word: string, other: string): boolean => other !== word && other.startsWith(word);
  const whole = words.filter((word) => ![...words, current].some((other) => isPartOf(word, other)));
  return whole.at(-1) ?? saved[0] ?? null;
}
