import { sha256 } from '../../base/sha256';
import type { Lines } from './entry';
import type { Source } from './locate';
import type { Snapshot } from './snapshot';
import { ABSENT, UNREADABLE } from './version';

export { ABSENT, UNREADABLE };

/** The SHA-256 of no bytes. It is the pin of a source that did not exist yet. */
export const HASH_OF_NOTHING = 'e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855';

/** Many notes may rest on one folder. A snapshot gives each the same list of files, which is hashed once. */
const folderHashes = new WeakMap<readonly string[], string>();

export function splitLines(text: string): string[] {
  return text === '' ? [] : text.replace(/\n$/, '').split('\n');
}

export function hashLines(lines: readonly string[], { from, to }: Lines): string {
  return sha256(`${lines.slice(from - 1, to).join('\n')}\n`);
}

/** The files that a source stands for. `ownPath` is the note's own file, which is never one of them. */
export function filesOf(source: Source, snapshot: Snapshot, ownPath: string | null): readonly string[] {
  if (snapshot.file(source.path)) return [source.path];
  if (source.symbol !== null || source.lines) return [];
  const files = snapshot.files(source.pattern);
  return ownPath !== null && source.pattern.test(ownPath) ? files.filter((path) => path !== ownPath) : files;
}

function hashFolder(paths: readonly string[], snapshot: Snapshot): string {
  if (paths.length === 0) return ABSENT;
  if (!folderHashes.has(paths) && paths.every((path) => snapshot.file(path)?.hash))
    folderHashes.set(paths, sha256(paths.map((path) => `${snapshot.file(path)?.hash}  ${path}\n`).join('')));
  return folderHashes.get(paths) ?? UNREADABLE;
}

/**
 * The SHA-256 of a source's content, or `ABSENT` or `UNREADABLE`. Every reader and writer of pins uses this one
 * function. Users' pins hold its results, so what it hashes must not change.
 */
export function fingerprint(source: Source, snapshot: Snapshot, ownPath: string | null): string {
  const file = snapshot.file(source.path);
  if (!file) return hashFolder(filesOf(source, snapshot, ownPath), snapshot);
  if (source.symbol !== null && source.outliner) return file.symbolHash(source.outliner, source.symbol);
  if (!source.lines) return file.hash ?? UNREADABLE;
  const { text } = file;
  if (text === null) return UNREADABLE;
  const lines = splitLines(text);
  return source.lines.from > lines.length ? ABSENT : hashLines(lines, source.lines);
}
