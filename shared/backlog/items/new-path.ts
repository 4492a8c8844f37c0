import { posix } from 'node:path';
import type { Workspace } from '../../engine/workspace';
import { globBase, isInside } from '../../base/globs';
import { isMarkdown } from '../../base/paths';
import { inScope } from '../../vault/listing';

/**
 * Where a new item goes: `Backlog/PROJECT/ID.md` where that is audited, and otherwise the first folder of `include`
 * in which it is an open task. Where `include` leaves no such place, it goes to `Backlog/` all the same.
 */
export async function pathOfNewItem(workspace: Workspace, project: string, id: string): Promise<string> {
  const { scope, notes } = workspace;
  const existing = [...(await notes.paths()), ...(await notes.paths(scope))];
  // Globs match in any letter case, and a second folder that differs only by case would be a nuisance.
  const asOnDisk = (folder: string): string =>
    existing.find((path) => isInside(path.toLowerCase(), folder.toLowerCase()))?.slice(0, folder.length) ??
    folder;
  const usual = `${asOnDisk('Backlog')}/${project}/${id}.md`;
  const isAudited = inScope(scope);
  if (isAudited(usual)) return usual;

  const folders = scope.include.map(globBase).filter((base) => !isMarkdown(base));
  const places = folders.flatMap((base) =>
    [project, '', 'tasks'].map((inner) => posix.join(asOnDisk(base), inner, `${id}.md`)),
  );
  const isOpenTask = (path: string): boolean =>
    isAudited(path) && workspace.kindOf(path) === 'task' && notes.parse(path, '').stage === 'open';
  return places.find(isOpenTask) ?? usual;
}
