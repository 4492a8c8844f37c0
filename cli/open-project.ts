import { Project } from '../shared/engine/project/project';
import type { Host } from '../shared/engine/workspace';
import { diskCache } from '../shared/base/disk-cache';
import type { Io } from './io';
import { openWorkspace } from './open-workspace';
import type { Where } from './open-workspace';

/** The project of a server, on a vault on disk. */
export function openProject(
  root: string,
  where: Where,
  place: Pick<Io, 'cwd' | 'env'>,
  { onOutdated, ...extras }: Partial<Host> & { readonly onOutdated?: () => void } = {},
): Project {
  return new Project({
    root: () => root,
    cacheStore: diskCache(place.env, root),
    onOutdated,
    open: (kept) => openWorkspace(root, where, place, { ...kept, ...extras }),
  });
}
