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
import { canonical } from '../../document/notes/vocabulary';

export interface RepoSources extends GitOptions {
  readonly vaultRoot: string;
  readonly configDir: string;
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

/** Of several mappings that lead to one repo, the first is kept. */
export function oneForEachRepo(mappings: readonly Mapping[]): Mapping[] {
  const keyOf = (mapping: Mapping): Repo | string => mapping.repo ?? mapping.name.toLowerCase();
  return mappings.filter(
    (one, index) => mappings.findIndex((other) => keyOf(other) === keyOf(one)) === index,
  );
}

/** Finds repos by name, and knows which one a note belongs to when it does not say. */
export class Repos {
  /** One mapping for each `--repo`. */
  readonly flagged: readonly Mapping[];
  /** One mapping for each entry of the setting `repos`. */
  readonly configured: readonly Mapping[];
  /** The repo that the vault is in, even when that repo holds no code and only backs the vault up. */
  readonly holder: Repo | null;
  /** The repo of a note that shows in no way which one it is about. */
  readonly fallback: Repo | null;
  /** The fallback, and the repos that a flag or a setting names. */
  readonly given: readonly Repo[];
  /** Every repo in which a note's commit is looked for. The fallback comes first. */
  readonly known: readonly Repo[];
  /** The repos that a note's project can name, with those that are missing. */
  readonly projects: readonly Mapping[];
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
    const byFlag = new Map(this.byName);
    this.configured = Object.entries(settings.repos).map(
      ([name, path]) => byFlag.get(name.toLowerCase()) ?? this.map(name, resolveUserPath(vaultRoot, path)),
    );
    this.flagged = flags.map((flag) => named.get(flag) ?? this.mapBareFlag(flag));
    this.holder = this.around.vault && this.open(this.around.vault, folderName(this.around.vault));

    const [own, current] = [this.around.vault, this.searchedCwd].map((checkout) =>
      checkout && !this.isBackup(checkout) ? this.openWorktree(checkout, folderName(checkout)) : null,
    );
    const chosen =
      this.flagged.find(({ path }) => path !== null) ??
      (this.configured.length === 1 ? this.configured[0] : undefined);
    this.fallback = chosen ? chosen.repo : (own ?? current ?? null);

    const synced = [...sources.synced.keys()].map((name) => this.named(name));
    const mapped = [...this.flagged, ...this.configured, ...synced];
    this.given = unique([this.fallback, ...mapped.map(({ repo }) => repo)]).filter((repo) => repo !== null);
    this.known = unique([...this.given, own, current]).filter((repo) => !!repo);
    this.projects = unique([...mapped, ...(own ? [{ name: own.name, path: own.root, repo: own }] : [])]);
  }

  /** Whether notes can be about different repos, so that whatever is said of one must name it. */
  get areSeveral(): boolean {
    return oneForEachRepo(this.projects).length > 1;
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

  /** Like `named`, but it also finds the current repo where the settings leave that out. A session may run in one. */
  workedIn(name: string): Mapping {
    const [mapping, current] = [this.named(name), this.current];
    return mapping.path === null && current?.name === name
      ? { name, path: current.root, repo: current }
      : mapping;
  }

  /**
   * The repos that a project's name stands for: those of that name, else those whose folder or remote has it.
   * Letter case, spaces and hyphens do not count. More than one means that the name is ambiguous.
   */
  ofProject(project: string): Mapping[] {
    const wanted = canonical(project);
    const named = this.projects.filter(({ name }) => canonical(name) === wanted);
    if (named.length > 0 || !this.areSeveral) return oneForEachRepo(named);
    const otherNames = ({ checkout }: Repo): string[] => [folderName(checkout), ...this.remotesOf(checkout)];
    return oneForEachRepo(
      this.projects.filter(({ repo }) => repo && otherNames(repo).some((name) => canonical(name) === wanted)),
    );
  }

  /** The repo that a command is about when no note names one. */
  get main(): Repo | null {
    const { cwd } = this.around;
    return this.flagged[0]?.repo ?? (cwd && !this.isBackup(cwd) ? this.current : this.fallback);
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

  /** Once the settings name the repos, the current folder adds none, so that every folder gives the same answers. */
  private get searchedCwd(): Checkout | null {
    return Object.keys(this.sources.settings.repos).length > 0 ? null : this.around.cwd;
  }

  /** When the settings name repos, one that they leave out and that has the vault at its root is the vault's backup. */
  private isBackup({ root }: Checkout): boolean {
    const { configured, sources } = this;
    return (
      configured.length > 0 &&
      root === sources.vaultRoot &&
      !configured.some(({ repo }) => repo?.root === root)
    );
  }

  /** Reads `--repo NAME=PATH`. Null for a flag of another form. */
  private mapNamedFlag(flag: string): Mapping | null {
    const [, name, path] = /^([^=/\\]+)=(.+)$/.exec(flag) ?? [];
    if (!name || !path) return null;
    // Of two flags with one name, the first counts.
    const earlier = this.byName.get(name.toLowerCase());
    return earlier ?? this.map(name, resolveUserPath(this.sources.cwd ?? this.sources.vaultRoot, path));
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
    const lost = [...this.byName].filter(
      ([name, known]) => !known.repo && this.remotesOf(checkout).includes(name),
    );
    for (const name of [folderName(checkout), ...lost.map(([name]) => name)]) {
      if (!this.byName.get(name.toLowerCase())?.repo || name === repo.name)
        this.byName.set(name.toLowerCase(), mapping);
    }
    return mapping;
  }

  private map(name: string, path: string): Mapping {
    const checkout = isFolder(path) ? checkoutAround(path) : null;
    // A plain folder inside the vault would lead to the repo that backs the vault up, which is not the code.
    const isStray = checkout?.root === this.sources.vaultRoot && pathWithin(checkout.root, path) !== '';
    const mapping = { name, path, repo: checkout && !isStray ? this.openWorktree(checkout, name) : null };
    getOrAdd(this.byName, name.toLowerCase(), () => mapping);
    return mapping;
  }

  /** Looks for a repo that no flag or setting names: by its remotes, nearby, beside the vault and in `~/git`. */
  private search(name: string): Mapping {
    const wanted = name.toLowerCase();
    const at = (path: string | undefined): Checkout | null => (path === undefined ? null : checkoutAt(path));
    const flagged = this.unnamed.find(({ checkout }) => this.remotesOf(checkout).includes(wanted));
    if (flagged) return flagged.mapping;
    const isNamed = (checkout: Checkout | null): boolean =>
      !!checkout &&
      (folderName(checkout).toLowerCase() === wanted || this.remotesOf(checkout).includes(wanted));
    const beside = /^[^/\\]*[^/\\.][^/\\]*$/.test(name)
      ? [dirname(this.sources.vaultRoot), join(homedir(), 'git')]
      : [];
    const checkout =
      at([...this.sources.synced].find(([known]) => known.toLowerCase() === wanted)?.[1]) ??
      [this.searchedCwd, this.around.vault].find(isNamed) ??
      beside.map((folder) => at(join(folder, name))).find(Boolean);
    if (checkout) return { name, path: checkout.root, repo: this.openWorktree(checkout, name) };
    // A name such as `acme/erp` is tried again without its owner.
    const short = /^[\w.-]+\/([\w.-]+)$/.exec(name)?.[1];
    return short ? { ...this.named(short), name } : { name, path: null, repo: null };
  }

  /** The names of a repo's remotes, in lower case. */
  private remotesOf({ root }: Checkout): string[] {
    return getOrAdd(this.remoteNames, root, () =>
      readRemotes(new Git(root, this.sources)).map((remote) => remote.name.toLowerCase()),
    );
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
    const { vaultRoot, configDir, settings } = this.sources;
    const { vault } = this.around;
    const vaultFolder = pathWithin(
      (vault?.commonDir === checkout.commonDir ? vault : checkout).root,
      vaultRoot,
    );
    const configFolders = vaultFolder === '' ? configFoldersOf({ root: vaultRoot, configDir }) : [];
    return fileRoles(vaultFolder, settings, configFolders);
  }
}
