import { bodyStartOf } from '../document/notes/frontmatter';
import { extractReferences } from './extract';

const GUARD_COMMENT = /<!--\s*obsx-(?:keep|ignore)\b.{0,600}?-->/gi;
const REFERENCE = '\0';

/** A formatter may change any mark, so only letters and digits count. */
const lettersOf = (text: string): string => text.replace(/[^\p{L}\p{N}\0]+/gu, '');

/** A text with one mark for each run of characters that holds a reference, such as a link with its label. */
function withoutReferences(text: string): string {
  const characters = text.split('');
  for (const { start, end } of extractReferences(text, bodyStartOf(text)).references)
    characters.fill(REFERENCE, start, end);
  return characters
    .join('')
    .replace(/\[[^\s[\]]{1,400}\](?=\(<?\0)/g, (label) => (/[./#]/.test(label) ? '' : label))
    .replace(/\0+/g, REFERENCE);
}

/**
 * Whether an edit of a note only repaired or kept references, or changed its layout. Nobody need have read the note
 * for that, so such an edit does not renew it.
 */
export function sayTheSame(before: string, after: string): boolean {
  const [old = '', next = ''] = [before, after].map((text) => text.replace(GUARD_COMMENT, ''));
  if (lettersOf(old) === lettersOf(next)) return true;
  // No repair adds more than a few words, and this saves parsing most notes that were really edited.
  const [oldCount = 0, nextCount = 0] = [old, next].map((text) => text.match(/(?<!\S)\p{L}+(?!\S)/gu)?.length);
  if (Math.abs(oldCount - nextCount) > 3 + oldCount / 10) return false;
  return lettersOf(withoutReferences(old)) === lettersOf(withoutReferences(next));
}
