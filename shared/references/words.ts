import { looksLikeCode, WORD } from './mentions';
import type { Version } from '../code/version';

/** The words on the lines that differ between two versions of a file. Indentation and order do not count. */
export interface ChangedWords {
  readonly all: ReadonlySet<string>;
  /** Those that the newer version no longer holds anywhere. */
  readonly left: ReadonlySet<string>;
}

interface Index {
  readonly lines: readonly string[];
  readonly words: ReadonlySet<string>;
  readonly changes: Map<Version | null, ChangedWords>;
}

const indexes = new WeakMap<Version, Index>();

/** The lines that one side has more often than the other. Those that stand where they stood cancel out first. */
function differingLines(before: readonly string[], after: readonly string[]): string[] {
  const surplus = new Map<string, number>();
  const count = (line: string | undefined, step: number): void => {
    const trimmed = line?.trim();
    if (trimmed) surplus.set(trimmed, (surplus.get(trimmed) ?? 0) + step);
  };
  let tail = 0;
  while (tail < Math.min(before.length, after.length) && before.at(-1 - tail) === after.at(-1 - tail)) tail++;
  for (let index = 0; index < Math.max(before.length, after.length) - tail; index++) {
    const old = index < before.length - tail ? before[index] : undefined;
    const now = index < after.length - tail ? after[index] : undefined;
    if (old === now) continue;
    count(old, -1);
    count(now, 1);
  }
  return [...surplus.keys()].filter((line) => surplus.get(line) !== 0);
}

/** In a comment, `serve` is English and not the function of that name. */
function wordsOf(line: string): string[] {
  const words = line.match(WORD) ?? [];
  return /^(?:\/[/*]|[#*] )/.test(line) ? words.filter(looksLikeCode) : words;
}

/** Built for the newer side alone: one file on disk is compared with many older versions. */
function indexOf(version: Version): Index {
  const text = version.text ?? '';
  const index = indexes.get(version) ?? {
    lines: text.split('\n'),
    words: new Set(text.match(WORD)),
    changes: new Map(),
  };
  indexes.set(version, index);
  return index;
}

export function holdsWord(version: Version | null, word: string): boolean {
  return !!version && indexOf(version).words.has(word);
}

export function changedWords(before: Version | null, after: Version | null): ChangedWords {
  if (!after) {
    const words = before ? indexOf(before).words : new Set<string>();
    return { all: words, left: words };
  }
  const { lines, words, changes } = indexOf(after);
  const known = changes.get(before);
  if (known) return known;
  const differing = differingLines((before?.text ?? '').split('\n'), lines);
  const all = new Set(differing.flatMap(wordsOf));
  const changed = { all, left: new Set([...all].filter((word) => !words.has(word))) };
  changes.set(before, changed);
  return changed;
}
