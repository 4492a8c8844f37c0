import { getOrAdd } from '../../base/collections';
import type { LoggedChange } from './change-log';
import type { Repo } from './repo';
import { readContents } from './revision';

const NO_FILE = Buffer.alloc(0);

/** All the versions that a change involves. */
const idsOf = ({ before, after }: LoggedChange): readonly string[] =>
  after === null ? before : [after, ...before];

/** The versions of some changes, with those of one file side by side, also where the file has moved. */
function versionsInOrder(newestFirst: readonly LoggedChange[]): string[] {
  const files: string[][] = [];
  const fileOf = new Map<string, string[]>();
  for (const change of newestFirst) {
    const ids = idsOf(change);
    const file = fileOf.get(ids.find((id) => fileOf.has(id)) ?? '') ?? [];
    if (file.length === 0) files.push(file);
    for (const id of ids) {
      if (fileOf.has(id)) continue;
      fileOf.set(id, file);
      file.push(id);
    }
  }
  return files.flat();
}

/** The versions of a long history come to gigabytes. To ask for new memory for each takes longer than to read it. */
class BufferPool {
  private readonly free = new Map<number, ArrayBufferLike[]>();
  private readonly lent = new WeakSet<Buffer>();

  readonly lend = (length: number): Buffer => {
    const size = 2 ** Math.ceil(Math.log2(length + 1));
    const bytes = Buffer.from(this.free.get(size)?.pop() ?? new ArrayBuffer(size), 0, length);
    this.lent.add(bytes);
    return bytes;
  };

  takeBack(bytes: Buffer): void {
    if (this.lent.delete(bytes)) getOrAdd(this.free, bytes.buffer.byteLength, () => []).push(bytes.buffer);
  }
}

/**
 * Hands over the two sides of each change: the file in the first parent that has it, and in the commit. A side
 * without a file is empty. Each version is read once, and is let go as soon as no other change needs it. git stores
 * a file as the difference to another of its versions, so the order that saves memory is also its quickest. `take`
 * must not keep the bytes.
 *
 * Returns the changes of which this clone lacks a version.
 */
export async function readChanges(
  repo: Repo,
  newestFirst: readonly LoggedChange[],
  take: (change: LoggedChange, before: Buffer, after: Buffer, ...otherParents: Buffer[]) => void,
): Promise<Set<LoggedChange>> {
  const unread = new Set(newestFirst);
  const changesWith = new Map<string, LoggedChange[]>();
  for (const change of newestFirst)
    for (const id of idsOf(change)) getOrAdd(changesWith, id, () => []).push(change);
  const held = new Map<string, { bytes: Buffer; uses: number }>();
  const bytesOf = (id: string | null | undefined): Buffer => held.get(id ?? '')?.bytes ?? NO_FILE;
  const pool = new BufferPool();
  const onVersion = (id: string, bytes: Buffer): void => {
    const changes = changesWith.get(id) ?? [];
    held.set(id, { bytes, uses: changes.length });
    for (const change of changes) {
      const ids = idsOf(change);
      if (!ids.every((one) => held.has(one)) || !unread.delete(change)) continue;
      take(change, bytesOf(change.before[0]), bytesOf(change.after), ...change.before.slice(1).map(bytesOf));
      for (const one of ids) {
        const version = held.get(one);
        if (!version || --version.uses > 0) continue;
        held.delete(one);
        pool.takeBack(version.bytes);
      }
    }
  };
  await readContents(repo, versionsInOrder(newestFirst), onVersion, pool.lend);
  return unread;
}
