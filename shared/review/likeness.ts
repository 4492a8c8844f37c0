import { unique } from '../base/collections';
import { shortHash } from './hash';

const SAMPLE_SIZE = 12;
const HASH_LENGTH = 3;

/** The hashes of a text's words, in their own order. They are too short to give a word away. */
export function wordHashes(text: string): string[] {
  const words = unique(text.toLowerCase().match(/[\p{L}\p{N}]{1,12}/gu) ?? []);
  return unique(words.map((word) => shortHash(word, HASH_LENGTH))).sort();
}

/** The lowest hashes stand for the whole text, as any two texts would choose the same ones from what they share. */
export function sampleOf(hashes: readonly string[]): string {
  return hashes.slice(0, SAMPLE_SIZE).join('');
}

/** Estimates how many of all their words two texts share, from 0 to 1. */
export function likenessTo(sample: string): (hashes: readonly string[]) => number {
  const own = new Set(sample.match(new RegExp(`.{${HASH_LENGTH}}`, 'g')));
  const highest = own.size < SAMPLE_SIZE ? 'z' : sample.slice(-HASH_LENGTH);
  return (hashes) => {
    let [shared, others] = [0, 0];
    for (const hash of hashes) {
      if (hash > highest) break;
      if (own.has(hash)) shared++;
      else others++;
    }
    return shared === 0 ? 0 : Math.round((100 * shared) / (own.size + others)) / 100;
  };
}
