import { WORD } from './mentions';
import type { Version } from './version';

/** The words on the lines that differ between two versions of a file. Indentation and order do not count. */
export interface ChangedWords {
  readonly all: ReadonlySet<string>;
  /** Those that the newer version no longer holds anywhere. */
  readonly left: ReadonlySet<string>;
}

interface Index {
  readonly lines: ReadonlyMap<string, number>;
  readonly words: ReadonlySet<string>;
  readonly changes: Map<Version | null, ChangedWords>;
}

const indexes = new WeakMap<Version, Index>();

function countLines(text: string): Map<string, number> {
  const counts = new Map<string, number>();
  for (const line of text.split('\n')) {
    const trimmed = line.trim();
    counts.set(trimmed, (counts.get(trimmed) ?? 0) + 1);
  }
  return counts;
}

/** Built for the newer side alone: one file on disk is compared with many older versions. */
function indexOf(version: Version): Index {
  const text = version.text ?? '';
  const index = indexes.get(version) ?? {
    lines: countLines(text),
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
  const old = countLines(before?.text ?? '');
  const differing = [...old].filter(([line, count]) => lines.get(line) !== count).map(([line]) => line);
  for (const line of lines.keys()) if (!old.has(line)) differing.push(line);
  const all = new Set(differing.join('\n').match(WORD));
  const changed = { all, left: new Set([...all].filter((word) => !words.has(word))) };
  changes.set(before, changed);
  return changed;
}
