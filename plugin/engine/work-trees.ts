import { pathWithin } from '../../shared/base/paths';
import type { Repo } from '../../shared/repo/git/repo';
import { readRevision, withWritten } from '../../shared/repo/git/revision';
import type { Revision, RevisionName } from '../../shared/repo/git/revision';

interface Kept {
  readonly revision: Revision;
  /** The paths in the repo that have been edited since it was read. */
  readonly edited: Set<string>;
}

/**
 * The files on disk of each repo, kept from one check to the next. Reading them takes a look at every tracked
 * file, which is too much for each pause in typing.
 */
export class WorkTrees {
  private readonly kept = new Map<Repo, Kept>();

  async read(repo: Repo, name: RevisionName): Promise<Revision> {
    if (name.kind !== 'work-tree') return readRevision(repo, name);
    const kept = this.kept.get(repo);
    if (kept?.edited.size === 0) return kept.revision;
    const revision = kept
      ? { ...kept.revision, files: await withWritten(repo, kept.revision.files, kept.edited) }
      : await readRevision(repo, name);
    this.kept.set(repo, { revision, edited: new Set() });
    return revision;
  }

  /** Takes an absolute path. Only git can say whether a file that is new to a repo is ignored there. */
  noteChanged(file: string): void {
    for (const [repo, { revision, edited }] of this.kept) {
      const path = pathWithin(repo.root, file);
      if (path === null) continue;
      if (revision.files.has(path)) edited.add(path);
      else this.kept.delete(repo);
    }
  }

  forget(): void {
    this.kept.clear();
  }
}
