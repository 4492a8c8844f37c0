import { sha256 } from '../base/sha256';
import type { Outline, Outliner } from './symbols/outline';

const LFS_POINTER = /^version https:\/\/git-lfs\S+\noid sha256:([0-9a-f]{64})\n/;

function isBinary(bytes: Buffer): boolean {
  return bytes.subarray(0, 8000).includes(0);
}

/** Text with CRLF as LF and no BOM; anything else as it is. */
export function normalised(bytes: Buffer): Buffer {
  const hasBom = bytes[0] === 0xef && bytes[1] === 0xbb && bytes[2] === 0xbf;
  if (isBinary(bytes) || (!hasBom && !bytes.includes(13))) return bytes;
  return Buffer.from(bytes.toString('latin1', hasBom ? 3 : 0).replaceAll('\r\n', '\n'), 'latin1');
}

/** One content of one file. What is derived from it is computed once, and is null when it cannot be read. */
export class Version {
  private knownHash: string | null | undefined;
  private knownText: string | null | undefined;
  private knownOutline: Outline | undefined;

  constructor(
    /** The blob to load before it can be read; null for a file on disk. */
    readonly blobId: string | null,
    private readonly read: () => Buffer | null,
  ) {}

  get hash(): string | null {
    if (this.knownHash !== undefined) return this.knownHash;
    const bytes = this.read();
    // git keeps only a pointer to a file in LFS, but the pointer holds this very hash.
    const pointed = bytes && bytes.length < 200 ? LFS_POINTER.exec(bytes.toString())?.[1] : undefined;
    return (this.knownHash = bytes && (pointed ?? sha256(normalised(bytes))));
  }

  /** Empty for a binary file. */
  get text(): string | null {
    if (this.knownText !== undefined) return this.knownText;
    const bytes = this.read();
    return (this.knownText = bytes && (isBinary(bytes) ? '' : normalised(bytes).toString()));
  }

  outline(outliner: Outliner): Outline | null {
    return this.text === null ? null : (this.knownOutline ??= outliner(this.text));
  }
}

export function isSameContent(a: Version | null, b: Version | null): boolean {
  return a === b || (!!a && !!b && a.hash !== null && a.hash === b.hash);
}
