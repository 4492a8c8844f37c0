import { GitFailure, orFailure } from './git';
import type { Git } from './git';

/** Takes one file's content. It must not keep the bytes, if the whole is not to pile up in memory. */
export type BlobReader = (id: string, bytes: Buffer) => void;

/** Gives the room in which a blob is put together that does not arrive in one piece. */
export type Allocator = (length: number) => Buffer;

/** Cuts the output of `cat-file --batch` into blobs, in whatever pieces it arrives. A line end follows each. */
function batchSplitter(onBlob: BlobReader, allocate: Allocator): (chunk: Buffer) => void {
  let header = '';
  let open: { id: string; isBlob: boolean; bytes: Buffer; filled: number } | null = null;
  return (chunk) => {
    for (let at = 0; at < chunk.length;) {
      if (open) {
        const copied = chunk.copy(open.bytes, open.filled, at);
        open.filled += copied;
        at += copied + 1;
        if (at > chunk.length) return;
        if (open.isBlob) onBlob(open.id, open.bytes);
        open = null;
        continue;
      }
      const lineEnd = chunk.indexOf(10, at);
      header += chunk.toString('latin1', at, lineEnd === -1 ? chunk.length : lineEnd);
      if (lineEnd === -1) return;
      const [id = '', type, size] = header.split(' ');
      [header, at] = ['', lineEnd + 1];
      if (size === undefined) continue;
      const end = at + Number(size);
      if (end >= chunk.length)
        open = { id, isBlob: type === 'blob', bytes: allocate(Number(size)), filled: 0 };
      else {
        if (type === 'blob') onBlob(id, chunk.subarray(at, end));
        at = end + 1;
      }
    }
  };
}

/** Hands over each blob as git sends it, and returns the ids of those that this clone does not have. */
export async function readBlobs(
  git: Git,
  ids: Iterable<string>,
  onBlob: BlobReader,
  allocate: Allocator = (length) => Buffer.allocUnsafe(length),
): Promise<Set<string>> {
  const unread = new Set(ids);
  const { blobMemory } = git.options;
  for (const id of blobMemory ? unread : []) {
    const bytes = blobMemory?.get(id);
    if (bytes && unread.delete(id)) onBlob(id, bytes);
  }
  const read = async (input: readonly string[]): Promise<void> => {
    if (input.length === 0) return;
    const split = batchSplitter((id, bytes) => {
      blobMemory?.offer(id, bytes);
      if (unread.delete(id)) onBlob(id, bytes);
    }, allocate);
    await git.run(['cat-file', '--batch', '--buffer'], { input, onChunk: (chunk) => (split(chunk), false) });
  };
  const failure = await orFailure(read([...unread]));
  if (failure instanceof GitFailure && unread.size > 0) {
    // Asked for an object that a partial clone lacks, git gives up on the whole batch.
    const listPresent = ['rev-list', '--objects', '--missing=allow-any', '--ignore-missing', '--stdin'];
    await read((await git.text(listPresent, { input: [...unread] })).match(/^\w+/gm) ?? []);
  }
  return unread;
}

/** Those of some blobs that git says this clone does not have. */
export async function findLackingBlobs(git: Git, ids: readonly string[]): Promise<Set<string>> {
  const answer =
    ids.length === 0 ? '' : await orFailure(git.text(['cat-file', '--batch-check'], { input: ids }));
  return new Set(answer instanceof GitFailure ? [] : answer.match(/^\w+(?= missing$)/gm));
}
