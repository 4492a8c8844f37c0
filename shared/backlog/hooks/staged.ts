import { isMarkdown } from '../../base/paths';
import { isInside } from '../../base/globs';
import type { Workspace } from '../../engine/workspace';
import { readIndex, readTree } from '../../repo/git/contents';
import type { Tree } from '../../repo/git/contents';
import { resolveCommits } from '../../repo/git/refs';
import type { Repo } from '../../repo/git/repo';
import { fileStem } from '../../document/notes/note';
import type { Note } from '../../document/notes/note';
import { inScope } from '../../vault/listing';
import type { Edit } from './edits';

/** What a merge or a cherry-pick brings along was claimed there, and not by this commit. */
async function parentTrees(repo: Repo): Promise<Tree[]> {
  const others = await resolveCommits(repo.git, ['MERGE_HEAD', 'CHERRY_PICK_HEAD']);
  return Promise.all([repo.headTree(), ...[...others.values()].map((sha) => readTree(repo.git, sha))]);
}

function isMovedFrom(gone: Note, note: Note): boolean {
  if (gone.fields.id !== null && note.fields.id !== null) return gone.id === note.id;
  return gone.text === note.text || gone.title === note.title || fileStem(gone.path) === fileStem(note.path);
}

/** The audited notes that the next commit changes, as they are staged. A moved note keeps its past. */
export async function stagedEdits(workspace: Workspace, repo: Repo, indexFile?: string): Promise<Edit[]> {
  const { vaultFolder } = repo.roles;
  if (vaultFolder === null) return [];
  const inVault = (path: string): string =>
    vaultFolder !== '' && isInside(path, vaultFolder) ? path.slice(vaultFolder.length + 1) : path;
  const isAudited = inScope(workspace.scope);
  const [index, parents] = await Promise.all([readIndex(repo.git, indexFile), parentTrees(repo)]);
  const changed = [...index].filter(
    ([path, blob]) =>
      parents.every((tree) => tree.get(path) !== blob) &&
      isInside(path, vaultFolder) &&
      isAudited(inVault(path)),
  );
  if (changed.length === 0) return [];
  const removed = parents.flatMap((tree) =>
    [...tree].filter(([path]) => !index.has(path) && isMarkdown(path)),
  );
  const versionsOf = (path: string): string[] => parents.flatMap((tree) => tree.get(path) ?? []);
  await repo.blobs.load([...changed, ...removed].flatMap(([path, blob]) => [blob, ...versionsOf(path)]));

  const parse = (path: string, blob: string): Note =>
    workspace.notes.parse(inVault(path), repo.blobs.get(blob)?.toString() ?? '');
  const gone = removed.map(([path, blob]) => parse(path, blob));
  return changed.map(([path, blob]) => {
    const after = parse(path, blob);
    const earlier = versionsOf(path).map((version) => parse(path, version));
    return { after, earlier: earlier.length > 0 ? earlier : gone.filter((note) => isMovedFrom(note, after)) };
  });
}
