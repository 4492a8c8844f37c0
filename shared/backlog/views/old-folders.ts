import { getOrAdd } from '../../base/collections';
import { ABSENT, fingerprint, HASH_OF_NOTHING, UNREADABLE } from '../../repo/code/fingerprint';
import type { Source } from '../../repo/code/locate';
import type { Snapshot } from '../../repo/code/snapshot';
import { readTree } from '../../repo/git/contents';
import { GitFailure, orFailure } from '../../repo/git/git';
import type { Note } from '../../document/notes/note';

/** The audit only tells whether a folder changed. Pinning one as it was takes its whole hash at the baseline. */
export class OldFolders {
  private readonly snapshots = new Map<string, Promise<Snapshot>>();

  /** Null when git cannot say what the folder held at that commit. */
  async hashAt(note: Note, source: Source, sha: string | null): Promise<string | null> {
    const { workTree, pattern } = source;
    const { repo } = workTree;
    if (!repo) return null;
    if (sha === null) return HASH_OF_NOTHING;
    const read = async (): Promise<string> => {
      const snapshot = await getOrAdd(this.snapshots, `${repo.root} ${sha}`, async () =>
        workTree.tree(await readTree(repo.git, sha)),
      );
      await workTree.loadHashes(snapshot.files(pattern).map((path) => snapshot.file(path)));
      return fingerprint(source, snapshot, workTree.pathOf(note));
    };
    const hash = await orFailure(read());
    if (hash instanceof GitFailure || hash === UNREADABLE) return null;
    return hash === ABSENT ? HASH_OF_NOTHING : hash;
  }
}
