export interface ChangedLines {
  readonly removed: readonly string[];
  readonly added: readonly string[];
}

export interface Ranked {
  readonly index: number;
  /** The words that count most, of those that the text shares with the change. */
  readonly words: readonly string[];
}

// The usual constants of BM25.
const SATURATION = 1.2;
const LENGTH_WEIGHT = 0.75;
/** A word that the change took away says more than one that it only touched. */
const WEIGHT_OF_REMOVED = 2;
const MAX_WORDS = 6;

/** Each word in lower case and, for a name such as `sessionMinutes` or `dry-run`, its parts as well. */
function countTerms(text: string): Map<string, number> {
  const counts = new Map<string, number>();
  for (const word of text.match(/[\p{L}\p{N}_]+(?:-[\p{L}\p{N}_]+)*/gu) ?? []) {
    const parts = word.split(/[_-]+|(?<=\p{Ll})(?=\p{Lu})/u);
    for (const term of (parts.length > 1 ? [word, ...parts] : parts).map((one) => one.toLowerCase()))
      if (term.length > 2 || /^\d\d$/.test(term)) counts.set(term, (counts.get(term) ?? 0) + 1);
  }
  return counts;
}

/** The texts that share words with a change, the most alike first. */
export function rankByLikeness(texts: readonly string[], { removed, added }: ChangedLines): Ranked[] {
  const [gone, come] = [countTerms(removed.join('\n')), countTerms(added.join('\n'))];
  const counted = texts.map((text) => {
    const terms = [...countTerms(text)];
    const length = terms.reduce((sum, [, count]) => sum + count, 0);
    return { length, shared: terms.filter(([term]) => gone.has(term) || come.has(term)) };
  });
  const holders = new Map<string, number>();
  for (const { shared } of counted)
    for (const [term] of shared) holders.set(term, (holders.get(term) ?? 0) + 1);
  const usualLength = counted.reduce((sum, { length }) => sum + length, 0) / counted.length;

  const scored = counted.map(({ length, shared }, index) => {
    const damping = SATURATION * (1 - LENGTH_WEIGHT + (LENGTH_WEIGHT * length) / usualLength);
    const weights = shared.map(([term, count]) => {
      const having = holders.get(term) ?? 0;
      const rarity = Math.log(1 + (texts.length - having + 0.5) / (having + 0.5));
      const emphasis = come.has(term) ? 1 : WEIGHT_OF_REMOVED;
      return { term, weight: (emphasis * rarity * count * (SATURATION + 1)) / (count + damping) };
    });
    const words = weights.toSorted((a, b) => b.weight - a.weight).map(({ term }) => term);
    return {
      index,
      words: words.slice(0, MAX_WORDS),
      score: weights.reduce((sum, one) => sum + one.weight, 0),
    };
  });
  return scored.filter(({ score }) => score > 0).sort((a, b) => b.score - a.score);
}
