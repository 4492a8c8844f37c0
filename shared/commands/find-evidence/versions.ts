import { getOrAdd } from '../../base/collections';
import type { Workspace } from '../../audit/workspace';
import type { Repo } from '../../git/repo';
import type { Note } from '../../notes/note';

/** A note as a loaded blob has it; null when there is none, or it cannot be read. */
export type VersionReader = (path: string, blob: string | null) => Note | null;

export function versionReader({ notes }: Workspace, { blobs }: Repo): VersionReader {
  const versions = new Map<string, Note>();
  return (path, blob) => {
    const bytes = blob === null ? null : blobs.get(blob);
    if (!bytes) return null;
    const version = getOrAdd(versions, `${blob} ${path}`, () => notes.parse(path, bytes.toString()));
    return version.damage ? null : version;
  };
}
