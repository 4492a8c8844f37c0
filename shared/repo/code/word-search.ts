import { groupBy } from '../../base/collections';
import { isTest } from './file-kinds';

const IS_WORD_BYTE = Uint8Array.from({ length: 256 }, (_, byte) =>
  Number(/[\w$]/.test(String.fromCharCode(byte))),
);
const COMMENT_BEFORE = /^\s*(?:\/\*|\*(?:\s|$)|<!--|-- |;;)|(?:^|\s)(?:\/\/|#+ )/;
const TEST_TITLE_BEFORE = /^\s*(?:describe|it|test|context)(?:\.\w+)*\(\s*(["'`])(?:(?!\1).)*$/;
const MAX_LINE_BYTES = 400;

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

/**
 * Gives a function that finds which of some words a code file uses. It hashes each word of the file as it goes,
 * so one pass serves any number of words. `git grep` takes minutes for a few hundred.
 */
export function wordSearch(words: readonly string[]): (path: string, bytes: Buffer) => Set<string> {
  const byHash = groupBy(words, (word) => Buffer.from(word).reduce(nextHash, 0));
  // Most words of a file are turned away here, which is much quicker than asking the map.
  const mayBeWanted = new Uint8Array(0x10000);
  for (const hash of byHash.keys()) mayBeWanted[hash & 0xffff] = 1;
  return (path, bytes) => {
    const found = new Set<string>();
    if (bytes.subarray(0, 8000).includes(0)) return found;
    // This stands outside the loop, where a function that used the loop's variables would have them copied for each byte.
    const take = (candidates: readonly string[], start: number, end: number): void => {
      const word = candidates.find((one) => !found.has(one) && one === bytes.toString('latin1', start, end));
      if (word !== undefined && !isOnlyTalk(path, bytes, start)) found.add(word);
    };
    for (let at = 0, start = 0, hash = 0; at <= bytes.length; at++) {
      const byte = at < bytes.length ? (bytes[at] as number) : 0;
      if (IS_WORD_BYTE[byte]) {
        hash = nextHash(hash, byte);
        continue;
      }
      const candidates = at - start > 1 && mayBeWanted[hash & 0xffff] ? byHash.get(hash) : undefined;
      if (candidates) take(candidates, start, at);
      start = at + 1;
      hash = 0;
    }
    return found;
  };
}
