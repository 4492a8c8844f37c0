import { getOrAdd } from '../../base/collections';
import type { LoggedChange } from './change-log';
import type { Repo } from './repo';
import { readContents } from './revision';

const NO_FILE = Buffer.alloc(0);

/** The versions of a file that are to be compared. */
export type Sides = Pick<LoggedChange, 'before' | 'after'>;

/** One version of a file, which is held from its arrival until the last change that needs it. */
interface Version {
  readonly id: string;
  readonly comparisons: Comparison[];
  /** The versions of the same file, also where that has moved. */
  readonly file: Version[];
  bytes: Buffer;
  usesLeft: number;
}

interface Comparison {
  /** Its place in the list of changes. */
  readonly place: number;
  /** In the order in which they are handed over. Null is a side without a file. */
  readonly sides: readonly (Version | null)[];
  awaited: number;
}

/** The versions that some changes involve, by id, and those of each file side by side. */
function planReading(newestFirst: readonly Sides[]): { byId: Map<string, Version>; files: Version[][] } {
  const [byId, files] = [new Map<string, Version>(), [] as Version[][]];
  for (const [place, { before, after }] of newestFirst.entries()) {
    const ids = [before[0] ?? null, after, ...before.slice(1)];
    const sides = ids.map((id) => (id === null ? null : (byId.get(id) ?? null)));
    const file = (sides[1] ?? sides.find(Boolean))?.file ?? [];
    if (file.length === 0) files.push(file);
    const comparison: Comparison = { place, sides, awaited: 0 };
    // The newer side goes first, as git stores an older version as the difference to a newer one.
    for (let step = 0; step < ids.length; step++) {
      const side = step < 2 ? 1 - step : step;
      const id = ids[side];
      if (!id) continue;
      let version = sides[side] ?? byId.get(id);
      if (!version) {
        byId.set(id, (version = { id, comparisons: [], file, bytes: NO_FILE, usesLeft: 0 }));
        file.push(version);
      }
      sides[side] = version;
      version.comparisons.push(comparison);
      version.usesLeft++;
      comparison.awaited++;
    }
  }
  return { byId, files };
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
 * Hands over the sides of each change: the file in the first parent that has it, in the commit, and in the other
 * parents. A side without a file is empty. Each version is read once, and is let go as soon as no other change needs it. git stores
 * a file as the difference to another of its versions, so the order that saves memory is also its quickest. `take`
 * must not keep the bytes.
 *
 * Returns the changes of which this clone lacks a version.
 */
export async function readChanges<Change extends Sides>(
  repo: Repo,
  newestFirst: readonly Change[],
  take: (change: Change, sides: readonly Buffer[]) => void,
): Promise<Set<Change>> {
  const { byId, files } = planReading(newestFirst);
  const pool = new BufferPool();
  const onVersion = (id: string, bytes: Buffer): void => {
    const version = byId.get(id) as Version;
    version.bytes = bytes;
    for (const comparison of version.comparisons) {
      if (--comparison.awaited > 0) continue;
      const { place, sides } = comparison;
      take(
        newestFirst[place] as Change,
        sides.map((side) => side?.bytes ?? NO_FILE),
      );
      for (const side of sides) {
        if (!side || --side.usesLeft > 0) continue;
        pool.takeBack(side.bytes);
        side.bytes = NO_FILE;
      }
    }
  };
  const ids = files.flatMap((file) => file.map(({ id }) => id));
  const unread = await readContents(repo, ids, onVersion, pool.lend);
  const lacking = [...unread].flatMap((id) => byId.get(id)?.comparisons ?? []);
  return new Set(lacking.map(({ place }) => newestFirst[place] as Change));
}
