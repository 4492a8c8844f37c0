import { groupBy } from '../../base/collections';
import { docstringTest } from './docstrings';
import { isTest } from './file-kinds';

const IS_WORD_BYTE = Uint8Array.from({ length: 256 }, (_, byte) =>
  Number(/\w/.test(String.fromCharCode(byte))),
);
const COMMENT_BEFORE = /^\s*(?:\/\*|\*(?:\s|$)|<!--|-- |;;)|(?:^|\s)(?:\/\/|#+ )/;
const TEST_TITLE_BEFORE = /^\s*(?:describe|it|test|context)(?:\.\w+)*\(\s*(["'`])(?:(?!\1).)*$/;
const MAX_LINE_BYTES = 400;
const [DOLLAR, HYPHEN] = Buffer.from('$-');

const nextHash = (hash: number, byte: number): number => (Math.imul(hash, 31) + byte) & 0x3fffffff;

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
type OnHit = (word: string, offset: number) => void;

const longestRunIn = (word: string): string =>
  word.split(/\W+/).reduce((longest, run) => (run.length > longest.length ? run : longest));

/**
 * Gives a function that looks for some words in bytes. It hashes each run of letters and digits as it goes, so one
 * pass serves any number of words. `git grep` takes minutes for a few hundred.
 */
export function wordScanner(words: readonly string[]): (bytes: Buffer, onHit: OnHit) => void {
  const byHash = groupBy(
    words.map((word) => ({ word, runStart: word.indexOf(longestRunIn(word)) })),
    ({ word }) => Buffer.from(longestRunIn(word)).reduce(nextHash, 0),
  );
  // Most words of a file are turned away here, which is much quicker than asking the map.
  const mayBeWanted = new Uint8Array(0x10000);
  for (const hash of byHash.keys()) mayBeWanted[hash & 0xffff] = 1;
  return (bytes, onHit) => {
    const { length } = bytes;
    for (let at = 0, start = 0, hash = 0; at <= length; at++) {
      const byte = at < length ? (bytes[at] as number) : 0;
      if (IS_WORD_BYTE[byte]) {
        hash = nextHash(hash, byte);
        continue;
      }
      const hit = at > start && mayBeWanted[hash & 0xffff] ? byHash.get(hash) : undefined;
      if (hit)
        for (const { word, runStart } of hit) if (standsAt(word, bytes, start - runStart)) onHit(word, start - runStart);
      start = at + 1;
      hash = 0;
    }
  };
}

/** Whether a word stands whole at an offset. A hyphen goes on with a word only if the word has one itself. */
function standsAt(word: string, bytes: Buffer, start: number): boolean {
  const end = start + word.length;
  const goesOn = (byte = 0): boolean =>
    !!IS_WORD_BYTE[byte] || byte === DOLLAR || (byte === HYPHEN && word.includes('-'));
  for (let at = 0; at < word.length; at++) if (bytes[start + at] !== word.charCodeAt(at)) return false;
  return !goesOn(bytes[start - 1]) && !goesOn(bytes[end]);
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
