import { composed } from '../../base/text';
import { shortHash } from '../hash';
import type { QuoteEvidence } from '../verdict';

/** A quote without its text. The hash starts with a rolling one, by which it can be searched for. */
export type QuoteKey = Pick<QuoteEvidence, 'length' | 'hash'>;

/** One place where a quote stands. */
export interface Occurrence {
  readonly line: number;
  readonly endLine: number;
  readonly text: string;
}

const BASE = 1_000_003;
/** Where a word, a number such as `1.25` or a name such as `dry-run` goes on. */
const INSIDE_WORD = /(?<=\w)\w|(?<=\d)\.\d|(?<=[a-z])-[a-z]|(?<=[a-z]-)[a-z]/iy;
/** A quote may end after a number's dot, as `^8.` does to watch only a major version, but may not start there. */
const AFTER_DOT = /(?<=\d\.)\d/y;

export const withoutSpace = (text: string): string => composed(text).replace(/\s+/g, '');

function rollingHash(text: string, length: number): number {
  let hash = 0;
  for (let at = 0; at < length; at++) hash = (Math.imul(hash, BASE) + text.charCodeAt(at)) | 0;
  return hash;
}

export function keyOfQuote(quote: string): QuoteKey {
  const bare = withoutSpace(quote);
  const rolling = (rollingHash(bare, bare.length) >>> 0).toString(16).padStart(8, '0');
  return { length: bare.length, hash: rolling + shortHash(bare) };
}

/** A file's text, in which quotes are found by their hashes, white space aside. */
export class QuotedText {
  private readonly text: string;
  private readonly bare: string;
  /** For each character of the bare text, its offset and its line in the whole one. */
  private readonly offsets: Uint32Array;
  private readonly lines: Uint32Array;

  constructor(text: string) {
    this.text = composed(text);
    this.bare = withoutSpace(text);
    this.offsets = new Uint32Array(this.bare.length);
    this.lines = new Uint32Array(this.bare.length);
    for (let [at, index, line] = [0, 0, 1]; index < this.bare.length && at < this.text.length; at++) {
      const code = this.text.charCodeAt(at);
      if (code === 10) line++;
      if (code !== this.bare.charCodeAt(index)) continue;
      this.offsets[index] = at;
      this.lines[index++] = line;
    }
  }

  /** Whether it has some text, even if only as part of a longer word. */
  includes(quote: string): boolean {
    return this.bare.includes(withoutSpace(quote));
  }

  find({ length, hash }: QuoteKey): Occurrence[] {
    const { bare } = this;
    if (length > bare.length) return [];
    const wanted = parseInt(hash.slice(0, 8), 16) | 0;
    let power = 1;
    for (let step = 0; step < length; step++) power = Math.imul(power, BASE);
    const found: Occurrence[] = [];
    let rolling = rollingHash(bare, length);
    for (let at = 0; at + length <= bare.length; at++) {
      if (rolling === wanted) {
        const [start = 0, last = 0] = [this.offsets[at], this.offsets[at + length - 1]];
        const isWhole =
          !this.isAt(INSIDE_WORD, start) && !this.isAt(AFTER_DOT, start) && !this.isAt(INSIDE_WORD, last + 1);
        if (isWhole && shortHash(bare.slice(at, at + length)) === hash.slice(8)) {
          const [line = 1, endLine = 1] = [this.lines[at], this.lines[at + length - 1]];
          found.push({ line, endLine, text: this.text.slice(start, last + 1) });
        }
      }
      rolling =
        (Math.imul(rolling, BASE) + bare.charCodeAt(at + length) - Math.imul(bare.charCodeAt(at), power)) | 0;
    }
    return found;
  }

  private isAt(place: RegExp, offset: number): boolean {
    place.lastIndex = offset;
    return place.test(this.text);
  }
}
