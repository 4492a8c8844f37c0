import { GuardError } from '../../base/errors';
import type { Repo } from '../../repo/git/repo';
import type { Patch } from '../../document/notes/edit';
import { entriesOf } from '../../document/notes/fields';
import { property } from '../../document/notes/note';
import type { Note } from '../../document/notes/note';
import { isBad, whyAbsent } from '../../repo/code/source-check';
import { ABSENT, fingerprint, UNREADABLE } from '../../repo/code/fingerprint';
import type { Locator, Source } from '../../repo/code/locate';
import { changedPointer, hashWithPointers, loadSymlinks } from '../../repo/code/pointers';

export function sourceError(note: Note, fault: string): GuardError {
  return new GuardError(
    'SourceError',
    `${note.path}: ${fault}`,
    'A source is a file, folder or glob in a known repo or the vault, path#Symbol, path:10-20, or a [[note]].',
  );
}

/** The pin of a source as it is on disk, for a note whose baseline is HEAD. Null when the source is not there. */
export async function hashNow(note: Note, source: Source): Promise<string | null> {
  const { workTree } = source;
  const { repo } = workTree;
  if (workTree.file(source.path)?.blobId !== null) await workTree.loadFolders([source.pattern]);
  // A file that a sparse checkout leaves out is read from git.
  await repo?.blobs.load([workTree.file(source.path)?.blobId ?? []].flat());
  const hash = fingerprint(source, workTree, workTree.pathOf(note));
  if (hash === UNREADABLE) throw sourceError(note, `the source "${source.typed}" cannot be read`);
  if (hash === ABSENT) return null;
  if (!repo || (source.symlinks.length === 0 && workTree.file(source.path))) return hash;
  const head = workTree.tree(await repo.headTree());
  await loadSymlinks(source, [head]);
  return changedPointer(source, head, workTree) === null ? hash : hashWithPointers(hash, source, workTree);
}

/** Pins an entry that a person has just given. If it cannot be a source, this throws an error that says why. */
export async function pinNew(
  locator: Locator,
  note: Note,
  repo: Repo | null,
  typed: string,
): Promise<string> {
  const source = await locator.locate(typed, repo, note.path);
  if (!source)
    throw sourceError(
      note,
      `the source "${typed}" is not in the vault, and the note has no repo; pass --repo`,
    );
  if (isBad(source)) throw sourceError(note, source.fault);
  const hash = await hashNow(note, source);
  if (hash === null) throw sourceError(note, whyAbsent(source, source.workTree));
  return hash;
}

export interface SourceEdits {
  /** The new text of each entry that changes, by its old text. Null drops the entry. */
  readonly renamed?: ReadonlyMap<string, string | null>;
  readonly added?: readonly string[];
  /** New pins, by the entry as it will be written. Other entries keep theirs. */
  readonly pins: ReadonlyMap<string, string>;
}

/** Writes sources and pins back under whichever keys the note keeps them. */
export function sourcesPatch(note: Note, { renamed, added = [], pins }: SourceEdits): Patch {
  const rename = (entry: string): string[] => {
    const now = renamed?.get(entry);
    return now === null ? [] : [now ?? entry];
  };
  const pinOf = (entry: string): string | undefined => pins.get(entry) ?? note.fields.pins.get(entry);
  const listed = (key: string): readonly string[] => entriesOf(note.properties.get(key)) ?? [];
  const mainKey =
    listed('sources').length === 0 && note.properties.has('sources_of_truth')
      ? 'sources_of_truth'
      : 'sources';
  const patch: Record<string, string | string[] | null | undefined> = {};
  const all = new Set(note.fields.sources.flatMap(rename));

  for (const key of ['sources', 'sources_of_truth']) {
    const entries = [
      ...listed(key).flatMap(rename),
      ...(key === mainKey ? added.filter((entry) => !all.has(entry)) : []),
    ];
    if (entries.join('\n') !== listed(key).join('\n'))
      patch[key] = entries.length > 0 ? [...new Set(entries)] : null;
  }
  for (const entry of added) all.add(entry);
  // An older form has one `source` and its `source_hash`, in place of the two lists.
  const single = property(note, 'source_hash') && property(note, 'source');
  if (single) {
    const [entry = null] = rename(single);
    Object.assign(patch, { source: entry, source_hash: entry && pinOf(entry) });
    all.delete(entry ?? '');
  }
  const lines = [...all].flatMap((entry) => (pinOf(entry) ? `${pinOf(entry)}  ${entry}` : []));
  return { ...patch, source_hashes: lines.length > 0 ? lines : null };
}
