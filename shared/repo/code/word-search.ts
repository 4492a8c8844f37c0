import { groupBy } from '../../base/collections';
import { docstringTest } from './docstrings';
import { isTest } from './file-kinds';

const HASH_BITS = 0x3fffffff;
/** For so few words, a search for each is quicker than one pass for all. */
const FEW_WORDS = 12;
/** More words than this would fill a small filter. */
const MANY_WORDS = 500;
/** The bits of a hash are set for a letter, a digit or an underscore, and none for any other byte. */
const WORD_MASK = Int32Array.from({ length: 256 }, (_, byte) =>
  /\w/.test(String.fromCharCode(byte)) ? HASH_BITS : 0,
);
const COMMENT_BEFORE = /^\s*(?:\/\*|\*(?:\s|$)|<!--|-- |;;)|(?:^|\s)(?:\/\/|#+ )/;
const TEST_TITLE_BEFORE = /^\s*(?:describe|it|test|context)(?:\.\w+)*\(\s*(["'`])(?:(?!\1).)*$/;
const MAX_LINE_BYTES = 400;
const [DOLLAR, HYPHEN] = Buffer.from('$-');

const nextHash = (hash: number, byte: number): number => (hash << 5) + (byte - hash);

/** Whether the word at an offset stands in a comment, or in the title of a test. */
function isOnlyTalk(path: string, bytes: Buffer, offset: number): boolean {
  const nearby = bytes.toString('latin1', Math.max(0, offset - MAX_LINE_BYTES), offset);
  const before = nearby.slice(nearby.lastIndexOf('\n') + 1);
  if (before.length === MAX_LINE_BYTES) return false;
  return (
    (COMMENT_BEFORE.test(before) && !before.includes('*/')) ||
    (isTest(path) && TEST_TITLE_BEFORE.test(before))
  );
}

/** Takes a word, and the offset at which it stands. */
export type OnHit = (word: string, offset: number) => void;

const longestRunIn = (word: string): string =>
  word.split(/\W+/).reduce((longest, run) => (run.length > longest.length ? run : longest));

/** Gives a function that looks for some words in bytes. The hits come in the order of their lines. */
export function wordScanner(wanted: readonly string[]): (bytes: Buffer, onHit: OnHit) => void {
  const words = wanted.filter((word) => /\w/.test(word));
  if (words.length > FEW_WORDS) return scannerOfMany(words);
  return (bytes, onHit) => {
    const hits: [word: string, offset: number][] = [];
    for (const word of words)
      for (let at = bytes.indexOf(word); at !== -1; at = bytes.indexOf(word, at + 1))
        if (standsAt(word, bytes, at)) hits.push([word, at]);
    for (const [word, offset] of hits.sort((a, b) => a[1] - b[1])) onHit(word, offset);
  };
}

/**
 * Hashes each run of letters and digits as it goes, so that one pass serves any number of words. `git grep` takes
 * minutes for a few hundred.
 */
function scannerOfMany(words: readonly string[]): (bytes: Buffer, onHit: OnHit) => void {
  const byHash = groupBy(
    words.map((word) => ({ word, runEnd: word.indexOf(longestRunIn(word)) + longestRunIn(word).length })),
    ({ word }) => Buffer.from(longestRunIn(word)).reduce((hash, byte) => nextHash(hash, byte) & HASH_BITS, 0),
  );
  // Most words of a file are turned away here, which is much quicker than asking the map.
  const filterBits = words.length > MANY_WORDS ? 0xfffff : 0xffff;
  const mayBeWanted = new Uint8Array(filterBits + 1);
  for (const hash of byHash.keys()) mayBeWanted[hash & filterBits] = 1;
  const confirm = (bytes: Buffer, end: number, hash: number, onHit: OnHit): void => {
    for (const { word, runEnd } of byHash.get(hash) ?? [])
      if (standsAt(word, bytes, end - runEnd)) onHit(word, end - runEnd);
  };
  return (bytes, onHit) => {
    const [{ length }, masks] = [bytes, WORD_MASK];
    let hash = 0;
    // A branch at each end of a word would take as long as all the rest, so masks take its place.
    for (let at = 0; at < length; at++) {
      const byte = bytes[at] as number;
      const mask = masks[byte] as number;
      if (mayBeWanted[hash & ~mask & filterBits] === 1 && mask === 0) confirm(bytes, at, hash, onHit);
      hash = nextHash(hash, byte) & mask;
    }
    confirm(bytes, length, hash, onHit);
  };
}

/**
 * Whether a word stands whole at an offset. A hyphen goes on with a word only if the word has one itself, and
 * `$HOME_DIR` is a use of `HOME_DIR`.
 */
function standsAt(word: string, bytes: Buffer, start: number): boolean {
  const end = start + word.length;
  const goesOn = (byte = 0): boolean =>
    !!WORD_MASK[byte] || byte === DOLLAR || (byte === HYPHEN && word.includes('-'));
  for (let at = 0; at < word.length; at++) if (bytes[start + at] !== word.charCodeAt(at)) return false;
  const isVariable = bytes[start - 1] === DOLLAR && word === word.toUpperCase();
  return (isVariable || !goesOn(bytes[start - 1])) && !goesOn(bytes[end]);
}

/** Gives a function that finds which of some words a code file uses. A word may be like `$scope` or `--dry-run`. */
export function wordSearch(words: readonly string[]): (path: string, bytes: Buffer) => Set<string> {
  const scan = wordScanner(words.filter((word) => word.length > 1));
  return (path, bytes) => {
    const found = new Set<string>();
    if (bytes.subarray(0, 8000).includes(0)) return found;
    const isInDocstring = docstringTest(path, bytes);
    scan(bytes, (word, start) => {
      if (!found.has(word) && !isOnlyTalk(path, bytes, start) && !isInDocstring(start)) found.add(word);
    });
    return found;
  };
}
