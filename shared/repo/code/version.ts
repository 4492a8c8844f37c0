import { getOrAdd } from '../../base/collections';
import { sha256 } from '../../base/sha256';
import type { Outline, Outliner } from './symbols/outline';

const LFS_POINTER = /^version https:\/\/git-lfs\S+\noid sha256:([0-9a-f]{64})\n/;

/** These two words stand in the place of a hash when there is none. */
export const ABSENT = 'absent';
export const UNREADABLE = 'unreadable';

function isBinary(bytes: Buffer): boolean {
  return bytes.subarray(0, 8000).includes(0);
}

/** Turns CRLF into LF and removes a BOM. A binary file is returned as it is. */
export function normalised(bytes: Buffer): Buffer {
  const hasBom = bytes[0] === 0xef && bytes[1] === 0xbb && bytes[2] === 0xbf;
  if (isBinary(bytes) || (!hasBom && !bytes.includes(13))) return bytes;
  return Buffer.from(bytes.toString('latin1', hasBom ? 3 : 0).replaceAll('\r\n', '\n'), 'latin1');
}

/**
 * One content of one file. It remembers its hashes, but not its bytes, so that thousands of versions fit in memory.
 * Whatever is asked of it is null when the content cannot be read.
 */
export class Version {
  /** A syntax tree is some sixty times the size of its text, so only the last one is kept. */
  private static lastParsed: { version: Version; outliner: Outliner; outline: Outline } | undefined;
  private knownHash: string | undefined;
  private symbolHashes: Map<Outliner, Map<string, string>> | undefined;
  private lentBytes: Buffer | null = null;

  constructor(
    /** The blob that must be loaded before it can be read. It is null for a file on disk. */
    readonly blobId: string | null,
    private readonly read: () => Buffer | null,
  ) {}

  get hash(): string | null {
    if (this.knownHash !== undefined) return this.knownHash;
    const bytes = this.lentBytes ?? this.read();
    if (!bytes) return null;
    // For a file in LFS, git keeps only a pointer, but the pointer holds this very hash.
    const pointed = bytes.length < 200 ? LFS_POINTER.exec(bytes.toString())?.[1] : undefined;
    return (this.knownHash = pointed ?? sha256(normalised(bytes)));
  }

  /** The text of a binary file is empty. */
  get text(): string | null {
    const bytes = this.lentBytes ?? this.read();
    return bytes && (isBinary(bytes) ? '' : normalised(bytes).toString());
  }

  outline(outliner: Outliner): Outline | null {
    const last = Version.lastParsed;
    if (last?.version === this && last.outliner === outliner) return last.outline;
    const { text } = this;
    if (text === null) return null;
    Version.lastParsed = { version: this, outliner, outline: outliner(text) };
    return Version.lastParsed.outline;
  }

  /** The hash of a symbol's canonical form, or `ABSENT` or `UNREADABLE`. */
  symbolHash(outliner: Outliner, name: string): string {
    this.symbolHashes ??= new Map();
    const hashes = getOrAdd(this.symbolHashes, outliner, () => new Map<string, string>());
    if (!hashes.has(name)) {
      const outline = this.outline(outliner);
      const symbol = outline?.find(name);
      if (outline) hashes.set(name, symbol ? sha256(symbol.canonical) : ABSENT);
    }
    return hashes.get(name) ?? UNREADABLE;
  }

  /** Takes its hash, and does any further work on it, at a moment when the caller has its bytes at hand. */
  takeHashes(bytes: Buffer, work?: (version: Version) => void): void {
    this.lentBytes = bytes;
    try {
      void this.hash;
      work?.(this);
    } finally {
      this.lentBytes = null;
    }
  }
}

export function isSameContent(a: Version | null, b: Version | null): boolean {
  return a === b || (!!a && !!b && a.hash !== null && a.hash === b.hash);
}
