import type { App } from 'obsidian';
import { diskCache } from '../../shared/base/disk-cache';
import { Project } from '../../shared/engine/project/project';
import { Workspace } from '../../shared/engine/workspace';
import { loadFromDevice } from './device-storage';
import type { ObsidianVault } from './obsidian-vault';
import { yieldingPace } from './pace';
import type { Progress } from './progress';

export interface ProjectObserver {
  readonly progress: Progress;
  /** A HEAD, the settings or the acknowledgements have changed. */
  readonly onOutdated: () => void;
}

/** The core's project on Obsidian's vault, with the command line's cache. Its work pauses for typing and drawing, and `signal` ends it. */
export function openProject(
  app: App,
  vault: ObsidianVault,
  signal: AbortSignal,
  { progress, onOutdated }: ProjectObserver,
): Project {
  const pace = yieldingPace(signal, progress);
  const gitPath = (): string | undefined => loadFromDevice(app, 'git-path') ?? undefined;
  return new Project({
    root: () => vault.root,
    ownSettings: () => gitPath() ?? '',
    onOutdated,
    cacheStore: diskCache(process.env, vault.root),
    savesCacheLater: true,
    open: (kept) => {
      vault.observeFirstAudit();
      return Workspace.open({
        ...kept,
        vault,
        cwd: null,
        user: process.env.USER ?? process.env.USERNAME ?? 'obsidian',
        verificationSource: 'checked in Obsidian',
        gitPath: gitPath(),
        pace,
        pacesGitOutput: true,
        signal,
      });
    },
  });
}
