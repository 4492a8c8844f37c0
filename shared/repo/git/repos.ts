import { homedir } from 'node:os';
import { dirname, join } from 'node:path';
import type { Cache } from '../../base/cache';
import { getOrAdd, unique } from '../../base/collections';
import { GuardError } from '../../base/errors';
import { isFolder, pathWithin, resolveUserPath } from '../../base/paths';
import { didYouMean } from '../../base/suggest';
import { configFoldersOf } from '../../vault/config-folder';
import type { Settings } from '../../vault/settings';
import { checkoutAround, checkoutAt, folderName, isLinkedWorktree } from './checkout';
import type { Checkout } from './checkout';
import { Git } from './git';
import type { GitOptions } from './git';
import { readRemotes } from './remotes';
import { Repo } from './repo';
import { fileRoles } from './roles';
import type { FileRoles } from './roles';

export interface RepoSources extends GitOptions {
  readonly vaultRoot: string;
  readonly cwd: string | null;
  readonly settings: Settings;
  readonly cache?: Cache;
  /** Each `--repo`: `PATH`, `NAME=PATH` or a known `NAME`. */
  readonly flags: readonly string[];
  /** Names and paths from `sync_config.json`. */
  readonly synced: ReadonlyMap<string, string>;
}

/** What a repo's name stands for. `path` is null when no folder is known for it, and `repo` when no repo is there. */
export interface Mapping {
  readonly name: string;
  readonly path: string | null;
  readonly repo: Repo | null;
}

/** Finds repos by name, and knows which one a note belongs to when it does not say. */
export class Repos {
  /** One mapping for each `--repo`. */
  readonly flagged: readonly Mapping[];
  /** One mapping for each entry of the setting `repos`. */
  readonly configured: readonly Mapping[];
  /** The repo that the vault is in, even when that repo holds no code and only backs the vault up. */
  readonly holder: Repo | null;
  /** The repo of a note that names none. */
  readonly fallback: Repo | null;
  /** The fallback, and the repos that a flag or a setting names. */
  readonly given: readonly Repo[];
  /** Every repo in which a note's commit is looked for. The fallback comes first. */
  readonly known: readonly Repo[];
  /** The work trees that hold the vault and the current folder. */
  private readonly around: { vault: Checkout | null; cwd: Checkout | null };
  private readonly byRoot = new Map<string, Repo>();
  private readonly byName = new Map<string, Mapping>();
  /** The repos that `--repo PATH` gave without a name. They also go by the names of their remotes. */
  private readonly unnamed: { checkout: Checkout; mapping: Mapping }[] = [];
  private readonly remoteNames = new Map<string, string[]>();

  constructor(private readonly sources: RepoSources) {
    const { vaultRoot, cwd, settings, flags } = sources;
    this.around = { vault: checkoutAround(vaultRoot), cwd: cwd === null ? null : checkoutAround(cwd) };
    const named = new Map(flags.map((flag) => [flag, this.mapNamedFlag(flag)]));
    this.configured = Object.entries(settings.repos).map(([name, path]) =>
      this.map(name, resolveUserPath(vaultRoot, path)),
    );
    this.flagged = flags.map((flag) => named.get(flag) ?? this.mapBareFlag(flag));
    this.holder = this.around.vault && this.open(this.around.vault, folderName(this.around.vault));

    // When the settings name repos, one that consists of the vault alone is taken for its backup.
    const isBackup = (checkout: Checkout): boolean =>
      this.configured.length > 0 && checkout.root === vaultRoot;
    const nearby = [this.around.vault, this.around.cwd].flatMap((checkout) =>
      checkout && !isBackup(checkout) ? this.openWorktree(checkout, folderName(checkout)) : [],
    );
    const chosen =
      this.flagged.find(({ path }) => path !== null) ??
      (this.configured.length === 1 ? this.configured[0] : undefined);
    this.fallback = chosen ? chosen.repo : (nearby[0] ?? null);
    const synced = [...sources.synced.keys()].map((name) => this.named(name));
    const mapped = [...this.flagged, ...this.configured, ...synced].map(({ repo }) => repo);
    this.given = unique([this.fallback, ...mapped]).filter((repo) => repo !== null);
    this.known = unique([...this.given, ...nearby]);
  }

  /** The mappings that lead to no repo. */
  get broken(): Mapping[] {
    return unique([...this.flagged, ...this.configured]).filter(({ repo }) => repo === null);
  }

  /** The repo of the current folder. */
  get current(): Repo | null {
    return this.around.cwd && this.open(this.around.cwd, folderName(this.around.cwd));
  }

  /** The work tree that holds a path. */
  holding(path: string): Repo | null {
    const checkout = checkoutAround(path);
    return checkout && this.open(checkout, folderName(checkout));
  }

  /** What a name stands for, in any letter case. */
  named(name: string): Mapping {
    return getOrAdd(this.byName, name.toLowerCase(), () => this.search(name));
  }

  /** When several repos were given, this is the one that has the same name as a note's project. */
  ofProject(project: string | null): Repo | null {
    const wanted = this.given.length > 1 ? project?.toLowerCase() : undefined;
    return this.given.find(({ name }) => name.toLowerCase() === wanted) ?? null;
  }

  /** The repo that a command is about when no note names one. */
  get main(): Repo | null {
    return this.flagged[0]?.repo ?? this.known.find((known) => known === this.current) ?? this.fallback;
  }

  require(): Repo {
    if (this.main) return this.main;
    throw new GuardError(
      'RepoNotFound',
      'no repo was found',
      'Run this inside the repo, or pass --repo PATH.',
    );
  }

  /** A `--repo` that is neither a path to a repo nor a known name is a mistake in the command. */
  checkFlags(): void {
    const lost = this.flagged.find(({ path }) => path === null);
    if (!lost) return;
    const names = this.known.map(({ name }) => name);
    throw new GuardError(
      'RepoNotFound',
      `--repo ${lost.name} is neither a git repo nor a known name`,
      `Pass --repo PATH or --repo NAME=PATH, or add it to "repos" in .obsx/config.json.${didYouMean(lost.name, names)}`,
    );
  }

  /** Reads `--repo NAME=PATH`. Null for a flag of another form. */
  private mapNamedFlag(flag: string): Mapping | null {
    const [, name, path] = /^([^=/\\]+)=(.+)$/.exec(flag) ?? [];
    return name && path
      ? this.map(name, resolveUserPath(this.sources.cwd ?? this.sources.vaultRoot, path))
      : null;
  }

  /** Reads `--repo PATH` or `--repo NAME`. */
  private mapBareFlag(flag: string): Mapping {
    const path = resolveUserPath(this.sources.cwd ?? this.sources.vaultRoot, flag);
    if (!/[/\\]|^[.~]+$/.test(flag) && (this.byName.has(flag.toLowerCase()) || !checkoutAt(path))) {
      return this.named(flag);
    }
    const checkout = isFolder(path) ? checkoutAround(path) : null;
    if (!checkout) return { name: flag, path: null, repo: null };
    const repo = this.openWorktree(checkout, folderName(checkout));
    const mapping = { name: repo.name, path, repo };
    this.unnamed.push({ checkout, mapping });
    // The flag also stands in for a configured repo that is not at its path on this machine.
    const lost = [...this.byName].filter(([name, known]) => !known.repo && this.hasRemote(checkout, name));
    for (const name of [folderName(checkout), ...lost.map(([name]) => name)]) {
      if (!this.byName.get(name.toLowerCase())?.repo || name === repo.name)
        this.byName.set(name.toLowerCase(), mapping);
    }
    return mapping;
  }

  private map(name: string, path: string): Mapping {
    return getOrAdd(this.byName, name.toLowerCase(), () => {
      const checkout = isFolder(path) ? checkoutAround(path) : null;
      // A plain folder inside the vault would lead to the repo that backs the vault up, which is not the code.
      const isStray = checkout?.root === this.sources.vaultRoot && pathWithin(checkout.root, path) !== '';
      return { name, path, repo: checkout && !isStray ? this.openWorktree(checkout, name) : null };
    });
  }

  /** Looks for a repo that no flag or setting names: by its remotes, nearby, beside the vault and in `~/git`. */
  private search(name: string): Mapping {
    const wanted = name.toLowerCase();
    const at = (path: string | undefined): Checkout | null => (path === undefined ? null : checkoutAt(path));
    const flagged = this.unnamed.find(({ checkout }) => this.hasRemote(checkout, wanted));
    if (flagged) return flagged.mapping;
    const isNamed = (checkout: Checkout | null): boolean =>
      !!checkout && (folderName(checkout).toLowerCase() === wanted || this.hasRemote(checkout, wanted));
    const beside = /^[^/\\]*[^/\\.][^/\\]*$/.test(name)
      ? [dirname(this.sources.vaultRoot), join(homedir(), 'git')]
      : [];
    const checkout =
      at([...this.sources.synced].find(([known]) => known.toLowerCase() === wanted)?.[1]) ??
      [this.around.cwd, this.around.vault].find(isNamed) ??
      beside.map((folder) => at(join(folder, name))).find(Boolean);
    if (checkout) return { name, path: checkout.root, repo: this.openWorktree(checkout, name) };
    // A name such as `acme/erp` is tried again without its owner.
    const short = /^[\w.-]+\/([\w.-]+)$/.exec(name)?.[1];
    return short ? { ...this.named(short), name } : { name, path: null, repo: null };
  }

  /** Whether one of the repo's remotes has this name, which is given in lower case. */
  private hasRemote({ root }: Checkout, name: string): boolean {
    const read = (): string[] =>
      readRemotes(new Git(root, this.sources)).map((remote) => remote.name.toLowerCase());
    return getOrAdd(this.remoteNames, root, read).includes(name);
  }

  /** Opens a repo. If the current folder is in one of its linked worktrees, that worktree is opened instead. */
  private openWorktree(checkout: Checkout, name: string): Repo {
    const { cwd } = this.around;
    const isInLinked =
      cwd?.commonDir === checkout.commonDir && isLinkedWorktree(cwd) && !isLinkedWorktree(checkout);
    return this.open(isInLinked ? cwd : checkout, name);
  }

  private open(checkout: Checkout, name: string): Repo {
    return getOrAdd(
      this.byRoot,
      checkout.root,
      () => new Repo(name, checkout, this.roles(checkout), this.sources),
    );
  }

  private roles(checkout: Checkout): FileRoles {
    const { vaultRoot, settings } = this.sources;
    const { vault } = this.around;
    const vaultFolder = pathWithin(
      (vault?.commonDir === checkout.commonDir ? vault : checkout).root,
      vaultRoot,
    );
    return fileRoles(vaultFolder, settings, vaultFolder === '' ? configFoldersOf(vaultRoot) : []);
  }
}
