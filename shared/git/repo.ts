import { unique } from '../base/collections';
import type { PathTest } from '../base/globs';
import { shallowEdge } from './checkout';
import type { Checkout } from './checkout';
import { Blobs, listWorkingFiles, readTree } from './contents';
import type { Tree } from './contents';
import { Git } from './git';
import type { GitOptions } from './git';
import { loadHistory } from './history';
import type { History, Reach } from './history';
import { readRefs, resolveCommits } from './refs';
import type { Refs } from './refs';
import { readRemotes } from './remotes';
import type { Remote } from './remotes';
import type { FileRoles } from './roles';

/** One work tree, as it was when first asked: every answer is kept. */
export class Repo {
  readonly git: Git;
  readonly root: string;
  readonly blobs: Blobs;
  readonly shallowEdge: ReadonlySet<string>;
  private readonly commits = new Map<string, string | null>();
  private loadedRefs: Promise<Refs> | undefined;
  private loadedTree: Promise<Tree> | undefined;
  private loadedFiles: Promise<string[]> | undefined;
  private loadedRemotes: Remote[] | undefined;
  private loadedHistory: History | undefined;

  constructor(
    readonly name: string,
    readonly checkout: Checkout,
    readonly roles: FileRoles,
    options: GitOptions,
  ) {
    this.root = checkout.root;
    this.git = new Git(checkout.root, options);
    this.blobs = new Blobs(this.git);
    this.shallowEdge = shallowEdge(checkout);
  }

  get isShallow(): boolean {
    return this.shallowEdge.size > 0;
  }

  /** Whether a change to this file is a change to the code. */
  readonly counts: PathTest = (path) => !this.roles.isVaultFile(path) && !this.roles.isGenerated(path);

  refs(): Promise<Refs> {
    return (this.loadedRefs ??= readRefs(this.git));
  }

  /** The first call starts git and waits for it, so ask only when the answer matters. */
  remotes(): readonly Remote[] {
    return (this.loadedRemotes ??= readRemotes(this.git));
  }

  headTree(): Promise<Tree> {
    return (this.loadedTree ??= this.refs().then(({ head }) =>
      head ? readTree(this.git, head) : new Map(),
    ));
  }

  workingFiles(): Promise<string[]> {
    return (this.loadedFiles ??= listWorkingFiles(this.git));
  }

  /** Looks up SHAs or their prefixes, for `commit` to answer. */
  async loadCommits(prefixes: readonly string[]): Promise<void> {
    const asked = unique(prefixes).filter((prefix) => !this.commits.has(prefix));
    const found = await resolveCommits(this.git, asked);
    for (const prefix of asked) {
      // git would also take a branch or a tag whose name is all hex digits.
      const sha = found.get(prefix);
      this.commits.set(prefix, sha?.startsWith(prefix) ? sha : null);
    }
  }

  commit(prefix: string): string | null {
    return this.commits.get(prefix) ?? null;
  }

  async history(reach: Reach): Promise<History> {
    if (this.loadedHistory?.covers(reach, Infinity)) return this.loadedHistory;
    return (this.loadedHistory = await loadHistory(this.git, await this.refs(), reach));
  }
}
