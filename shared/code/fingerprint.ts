import { sha256 } from '../base/sha256';
import type { Lines } from './entry';
import type { Source } from './locate';
import type { Snapshot } from './snapshot';

export const ABSENT = 'absent';
export const UNREADABLE = 'unreadable';

/** The pin of a source that did not exist yet. */
export const HASH_OF_NOTHING = 'e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855';

export function splitLines(text: string): string[] {
  return text === '' ? [] : text.replace(/\n$/, '').split('\n');
}

export function hashLines(lines: readonly string[], { from, to }: Lines): string {
  return sha256(`${lines.slice(from - 1, to).join('\n')}\n`);
}

/** The files that a source stands for. A note is never part of its own sources. */
export function filesOf(source: Source, snapshot: Snapshot, ownPath: string | null): readonly string[] {
  if (snapshot.file(source.path)) return [source.path];
  if (source.symbol !== null || source.lines) return [];
  return snapshot.files(source.pattern).filter((path) => path !== ownPath);
}

/** The one function that computes a source's SHA-256, for every reader and writer; or says why there is none. */
export function fingerprint(source: Source, snapshot: Snapshot, ownPath: string | null): string {
  const file = snapshot.file(source.path);
  if (!file) {
    const paths = filesOf(source, snapshot, ownPath);
    const hashes = paths.map((path) => snapshot.file(path)?.hash);
    if (!hashes.every(Boolean)) return UNREADABLE;
    return paths.length === 0
      ? ABSENT
      : sha256(paths.map((path, index) => `${hashes[index]}  ${path}\n`).join(''));
  }
  if (source.symbol !== null && source.outliner) {
    const outline = file.outline(source.outliner);
    const symbol = outline?.find(source.symbol);
    return symbol ? sha256(symbol.canonical) : outline ? ABSENT : UNREADABLE;
  }
  if (!source.lines) return file.hash ?? UNREADABLE;
  if (file.text === null) return UNREADABLE;
  const lines = splitLines(file.text);
  return source.lines.from > lines.length ? ABSENT : hashLines(lines, source.lines);
}
