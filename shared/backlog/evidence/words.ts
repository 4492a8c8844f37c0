import { stemmer } from 'stemmer';
import { getOrAdd } from '../../base/collections';
import { eachPaced } from '../../base/pace';
import type { Pace } from '../../base/pace';
import { READING_COMMITS } from '../../base/progress';
import type { Note } from '../../document/notes/note';

/** Words that any title or subject may have, so that sharing them shows nothing even in a short history. */
const COMMON_WORDS = `a about after all an and any are as at be before but by can do does for from has have if in into is
  it its more must new no not now of on only or our out should so some than that the their them then there these this
  to too up use via was we when where which while with without yet
  add allow change chore complete create done enable ensure feat feature fix implement improve make merge branch pull
  request remove support task epic issue item ticket story update wip work`;
const COMMON_STEMS = new Set(COMMON_WORDS.split(/\s+/).map((word) => stemmer(word)));

/** Chinese and Japanese set no spaces between words, so each pair of their characters stands for one. */
const UNSPACED = /[\u3040-\u30ff\u3400-\u9fff]/;
const WORD =
  /[\u3040-\u30ff\u3400-\u9fff]+|[^\P{L}\u3040-\u30ff\u3400-\u9fff](?:(?![\u3040-\u30ff\u3400-\u9fff])[\p{L}\p{M}\p{N}])+/gu;
const MAX_TEXT_LENGTH = 20_000;
const FEW_TEXTS = 5;

/** Splits texts into their words. It remembers each word's stem, as a history repeats the same few thousand. */
export class WordReader {
  private readonly stems = new Map<string, string>();

  /** The words of a text as they are written, by their stems. `parseOrders` has "parse" and "orders". */
  read(text: string): Map<string, string> {
    const spaced = text
      .slice(0, MAX_TEXT_LENGTH)
      .normalize('NFC')
      .replace(/(\p{Ll})(\p{Lu})/gu, '$1 $2');
    const words = new Map<string, string>();
    for (const word of spaced.toLowerCase().match(WORD) ?? []) {
      if (UNSPACED.test(word)) {
        for (let at = 0; at + 1 < word.length; at++)
          words.set(word.slice(at, at + 2), word.slice(at, at + 2));
        continue;
      }
      const stem = getOrAdd(this.stems, word, () => stemmer(word));
      if (!COMMON_STEMS.has(stem)) words.set(stem, word);
    }
    return words;
  }
}

/**
 * Whether most of a title's words stand in some texts. "[cleanup] Remove the gateway" says nothing beyond
 * `src/gateway.ts`, so it is about that file as a whole. "Retry when the gateway is slow" is about something in it.
 */
export function isAllAbout({ title, id }: Note, texts: readonly string[]): boolean {
  const reader = new WordReader();
  const withoutTags = title.replace(id, '').replace(/\[[^\]]*\]|^[^:]{0,30}: /g, ' ');
  const known = reader.read(texts.join(' '));
  // Its first word is mostly a verb, for which the texts may have another.
  return [withoutTags, withoutTags.replace(/\S+/, '')].some((text) => {
    const words = [...reader.read(text).keys()];
    return words.filter((word) => known.has(word)).length * 2 > words.length;
  });
}

/** Which of some texts have each term. A term weighs more the fewer of them have it. */
export class TermIndex<Text> {
  private readonly holders = new Map<string, Text[]>();
  private size = 0;

  async add(texts: readonly Text[], termsOf: (text: Text) => Iterable<string>, pace: Pace): Promise<this> {
    this.size += texts.length;
    await eachPaced(texts, READING_COMMITS, pace, (text) => {
      for (const term of termsOf(text)) getOrAdd(this.holders, term, () => []).push(text);
    });
    return this;
  }

  holding(term: string): readonly Text[] {
    return this.holders.get(term) ?? [];
  }

  /** A term that no text has weighs as much as one that a single text has. */
  weight(term: string): number {
    return Math.log(1 + (this.size + 1) / (this.holders.get(term)?.length ?? 1));
  }

  totalWeight(terms: Iterable<string>): number {
    let total = 0;
    for (const term of terms) total += this.weight(term);
    return total;
  }

  /** Whether at most this share of the texts have a term. In a short history, a few texts always may. */
  isRare(term: string, share: number): boolean {
    return this.holding(term).length <= Math.max(FEW_TEXTS, this.size * share);
  }
}
