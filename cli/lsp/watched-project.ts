import { join } from 'node:path';
import type { PathTest } from '../../shared/base/globs';
import { isFolder, pathWithin, statOf } from '../../shared/base/paths';
import type { Project } from '../../shared/engine/project/project';
import type { Workspace } from '../../shared/engine/workspace';
import { FileIndex } from '../../shared/repo/code/file-index';
import { GitFailure, orFailure } from '../../shared/repo/git/git';
import { ignoreTest } from '../../shared/repo/git/ignored';
import { WORK_TREE } from '../../shared/repo/git/revision';
import type { Revision } from '../../shared/repo/git/revision';
import type { Io } from '../io';
import { openProject } from '../open-project';
import type { Where } from '../open-workspace';
import { TreeWatcher } from './watcher';

const POLL_MS = 250;
/** A checkout or a formatter writes many files, and they are taken together. */
const SETTLE_MS = 50;
/** Where the system refuses to watch the files, git is asked about them this often. */
const LOOK_MS = 3000;
const OF_TOOLS = /(?:^|\/)(?:\.git|\.obsidian)(?:\/|$)/;

/** What a work tree was last seen to have. */
interface Listing {
  readonly revision: Revision;
  readonly files: FileIndex;
  readonly isIgnored: PathTest;
}

export interface ProjectPlace extends Pick<Io, 'cwd' | 'env'> {
  readonly vaultRoot: string;
  readonly where: Where;
  readonly gitPath?: string;
}

/** A project that keeps itself up to date while it is awake, by watching git and the work trees. */
export class WatchedProject {
  readonly project: Project;
  private readonly listings = new Map<string, Listing>();
  private readonly watchers = new Map<string, TreeWatcher>();
  private readonly changed = new Set<string>();
  private polling: NodeJS.Timeout | undefined;
  private looking: NodeJS.Timeout | undefined;
  private settling: NodeJS.Timeout | undefined;

  constructor(
    place: ProjectPlace,
    private readonly onChange: () => void,
  ) {
    this.project = openProject(place.vaultRoot, place.where, place, {
      gitPath: place.gitPath,
      onOutdated: () => {
        // A checkout also changes the notes that no watcher sees, such as those on a network drive.
        this.project.apply({ kind: 'notes' });
        this.settleSoon();
      },
    });
  }

  get isAwake(): boolean {
    return this.polling !== undefined;
  }

  /** Resolves once the files are watched. */
  wake(): Promise<void> {
    if (this.isAwake) return Promise.resolve();
    this.polling = setInterval(() => this.project.poll(), POLL_MS).unref();
    this.project.apply({ kind: 'notes' }, { kind: 'repos' });
    return this.watchRepos();
  }

  sleep(): void {
    for (const timer of [this.polling, this.looking, this.settling]) clearTimeout(timer);
    this.polling = this.looking = this.settling = undefined;
    for (const watcher of this.watchers.values()) watcher.close();
    this.watchers.clear();
  }

  /** Takes the absolute path of a file or a folder that may have changed. */
  noteChanged(file: string): void {
    if (!this.isAwake) return;
    this.changed.add(file);
    this.settleSoon();
  }

  /** Hands the changes that have been noted to the project at once. */
  flush(): void {
    for (const file of this.changed) {
      const kind = this.kindOfChange(file);
      if (kind) this.project.apply({ kind, file });
    }
    this.changed.clear();
  }

  private settleSoon(): void {
    if (!this.isAwake) return;
    this.settling ??= setTimeout(() => {
      this.settling = undefined;
      this.flush();
      this.onChange();
      void this.watchRepos();
    }, SETTLE_MS);
  }

  /** Editors save through a second file, and so the system's own word on what happened says little. */
  private kindOfChange(file: string): 'saved' | 'moved' | null {
    const known = [...this.listings].flatMap(([root, { files }]) => {
      const path = pathWithin(root, file);
      return path === null ? [] : files.has(path);
    });
    if (known.length > 0 && !known.includes(true)) return statOf(file) ? 'moved' : null;
    return statOf(file) && !isFolder(file) ? 'saved' : 'moved';
  }

  /** What keeps the project from opening is told by the check of a document. */
  private watchRepos(): Promise<void> {
    return this.project.use((workspace) => this.readListings(workspace)).catch(() => undefined);
  }

  private async readListings(workspace: Workspace): Promise<void> {
    for (const { root } of this.project.checkouts) {
      const repo = workspace.repos.holding(root);
      const answers =
        repo &&
        (await orFailure(Promise.all([workspace.readRevision(repo, WORK_TREE), ignoreTest(repo.git)])));
      if (!answers || answers instanceof GitFailure) continue;
      const [revision, isIgnored] = answers;
      const before = this.listings.get(root);
      const files = before?.revision === revision ? before.files : new FileIndex(revision.files.keys());
      this.listings.set(root, { revision, files, isIgnored });
      // A change of the ignored folders, such as a checkout may bring, shows in which folders have files.
      if (files !== before?.files) this.watchers.get(root)?.cover(revision.files.keys());
      if (this.isAwake && !this.watchers.has(root)) this.watch(root);
    }
  }

  private watch(root: string): void {
    const observer = {
      isLeftOut: (file: string) => this.isLeftOut(root, pathWithin(root, file) ?? ''),
      onChange: (file: string) => this.noteChanged(file),
      onFailure: () => void (this.looking ??= setInterval(() => this.look(), LOOK_MS).unref()),
    };
    this.watchers.set(root, new TreeWatcher(root, observer));
  }

  private isLeftOut(root: string, path: string): boolean {
    const listing = this.listings.get(root);
    if (OF_TOOLS.test(path)) return true;
    // Another repo inside this one has a project of its own.
    if (path !== '' && statOf(join(root, path, '.git'))) return true;
    return !!listing && !listing.files.has(path) && listing.isIgnored(path);
  }

  private look(): void {
    this.project.apply({ kind: 'notes' }, { kind: 'work-tree' });
    this.settleSoon();
  }
}
