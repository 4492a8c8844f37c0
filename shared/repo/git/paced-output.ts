import type { Readable } from 'node:stream';

/** A pipe gives 64 KB at once, and reading the declarations in that much code can take 30 ms. */
const PIECE_BYTES = 8192;

/** Hands a program's output to a reader in small pieces, and lets the host pause between them. */
export class PacedOutput {
  /** Resolves once all that has arrived so far was handed over. It never rejects. */
  handedOver: Promise<void> = Promise.resolve();

  constructor(
    private readonly pause: (piece: Buffer) => Promise<void> | undefined,
    private readonly take: (piece: Buffer) => void,
    private readonly onFailure: (error: unknown) => void,
  ) {}

  /** The stream waits meanwhile, so that its output does not pile up in memory. */
  add(chunk: Buffer, stream: Readable): void {
    stream.pause();
    this.handedOver = this.handedOver
      .then(() => this.handOver(chunk))
      .then(() => void stream.resume(), this.onFailure);
  }

  private async handOver(chunk: Buffer): Promise<void> {
    for (let at = 0; at < chunk.length; at += PIECE_BYTES) {
      const piece = chunk.subarray(at, at + PIECE_BYTES);
      await this.pause(piece);
      this.take(piece);
    }
  }
}
