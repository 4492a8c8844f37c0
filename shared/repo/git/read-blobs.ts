import { GitFailure, orFailure } from './git';
import type { Git } from './git';

/** Takes one file's content. It must not keep the bytes, if the whole is not to pile up in memory. */
export type BlobReader = (id: string, bytes: Buffer) => void;

/** Cuts the output of `cat-file --batch` into blobs, in whatever pieces it arrives. */
function batchSplitter(onBlob: BlobReader): (chunk: Buffer) => void {
  let pieces: Buffer[] = [];
  let length = 0;
  let needed = 1;
  return (chunk) => {
    pieces.push(chunk);
    length += chunk.length;
    if (length < needed) return;
    const output = pieces.length === 1 ? chunk : Buffer.concat(pieces);
    let at = 0;
    for (;;) {
      const start = output.indexOf(10, at) + 1;
      const [id = '', type, size] = start === 0 ? [] : output.toString('latin1', at, start - 1).split(' ');
      const end = start === 0 ? output.length + 1 : size === undefined ? start : start + Number(size) + 1;
      needed = end - at;
      if (end > output.length) break;
      if (type === 'blob') onBlob(id, output.subarray(start, end - 1));
      at = end;
    }
    pieces = [output.subarray(at)];
    length = output.length - at;
  };
}

/** Hands over each blob as git sends it, and returns the ids of those that this clone does not have. */
export async function readBlobs(git: Git, ids: Iterable<string>, onBlob: BlobReader): Promise<Set<string>> {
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
    });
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
