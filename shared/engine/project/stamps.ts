import { join, posix } from 'node:path';
import { contentKey } from '../../base/cache';
import { fileStamp } from '../../base/disk';
import { eachPaced } from '../../base/pace';
import { headStamp } from '../../repo/git/checkout';
import type { Repo } from '../../repo/git/repo';
import { WORK_TREE } from '../../repo/git/revision';
import type { Revision } from '../../repo/git/revision';
import { SYNC_CONFIG_PATH } from '../../repo/git/synced-repos';
import { SETTINGS_PATH } from '../../vault/settings';
import { ACKNOWLEDGED_FOLDER } from '../acknowledgements';
import type { Workspace } from '../workspace';
import { REVIEWS_FOLDER } from '../../review/store';

export function settingsStamp(vaultRoot: string): string {
  return [SETTINGS_PATH, SYNC_CONFIG_PATH].map((path) => fileStamp(join(vaultRoot, path))).join();
}

/** For what people have recorded about warnings. Each record is a new file, which changes its folder. */
export function recordsStamp(vaultRoot: string): string {
  return [ACKNOWLEDGED_FOLDER, REVIEWS_FOLDER].map((folder) => fileStamp(join(vaultRoot, folder))).join();
}

/** The stamp of each file that is not as HEAD has it, by its path in the repo. */
export async function uncommittedStamps(
  repo: Repo,
  { committed, files }: Revision,
): Promise<Map<string, string>> {
  const paths: string[] = [];
  for (const [path, id] of files) if (committed.get(path) !== id) paths.push(path);
  for (const path of committed.keys()) if (!files.has(path)) paths.push(path);
  const stamps = new Map<string, string>();
  await eachPaced(paths, 'Looking for uncommitted changes', repo.pace, (path) =>
    stamps.set(path, fileStamp(join(repo.root, path))),
  );
  return stamps;
}

/**
 * All these stamps in one, for a vault that lies in its only repo. A process that does not live long enough to be
 * told of changes compares this with the stamp of an earlier run.
 */
export async function projectStamp(workspace: Workspace, repo: Repo): Promise<string> {
  const { notes, auditScope, vault } = workspace;
  const [refs, revision, notePaths] = await Promise.all([
    repo.refs(),
    workspace.readRevision(repo, WORK_TREE),
    notes.paths(auditScope),
  ]);
  const ignoredNotes = notePaths
    .filter((path) => !revision.files.has(posix.join(repo.roles.vaultFolder ?? '', path)))
    .map((path) => [path, fileStamp(join(vault.root, path))]);
  return contentKey(
    JSON.stringify([
      [vault.root, auditScope, settingsStamp(vault.root), recordsStamp(vault.root)],
      [refs, headStamp(repo.checkout)],
      [...(await uncommittedStamps(repo, revision)), ...ignoredNotes].sort(),
    ]),
  );
}
