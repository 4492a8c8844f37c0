import { dirname } from 'node:path';
import { isFolder, realPath, upwardFrom } from '../../shared/base/paths';
import { checkoutAround } from '../../shared/repo/git/checkout';
import type { Globals } from '../args/globals';
import { findVault } from '../disk/find-vault';
import type { Io } from '../io';
import { WatchedProject } from './watched-project';

/** So many projects without an open document are kept, for when one is opened again. */
const MAX_SLEEPING = 3;

/**
 * The projects of the files that an editor has open. A file belongs to the vault and the repo that `obsx check` would
 * find from its folder, so the editor's own list of folders plays no part.
 */
export class Projects {
  /** The git program, where the editor names one. */
  gitPath: string | undefined;
  /** The one that was used last comes last. */
  private readonly byPlace = new Map<string, WatchedProject>();

  constructor(
    private readonly globals: Globals,
    private readonly env: Io['env'],
    private readonly onChange: (project: WatchedProject) => void,
  ) {}

  get awake(): WatchedProject[] {
    return [...this.byPlace.values()].filter(({ isAwake }) => isAwake);
  }

  of(file: string): WatchedProject {
    const { globals, env, gitPath } = this;
    const folder = realPath([...upwardFrom(dirname(file))].find(isFolder) ?? file);
    const vaultRoot = findVault(globals.vault, { cwd: folder, env }, 'nearby');
    const cwd = checkoutAround(folder)?.root ?? vaultRoot;
    const key = JSON.stringify([vaultRoot, cwd]);
    const watched: WatchedProject =
      this.byPlace.get(key) ??
      new WatchedProject({ vaultRoot, where: globals, cwd, env, gitPath }, () => this.onChange(watched));
    this.byPlace.delete(key);
    this.byPlace.set(key, watched);
    return watched;
  }

  /** Puts all but some projects to sleep. */
  keepAwake(used: ReadonlySet<WatchedProject | null>): void {
    const unused = [...this.byPlace].filter(([, watched]) => !used.has(watched));
    for (const [, watched] of unused) watched.sleep();
    for (const [key] of unused.slice(0, -MAX_SLEEPING)) this.byPlace.delete(key);
  }
}
