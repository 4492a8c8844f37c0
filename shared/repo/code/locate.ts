import { dirname, isAbsolute, join, resolve } from 'node:path';
import { getOrAdd } from '../../base/collections';
import { globBase, isGlob, isInside, matcher } from '../../base/globs';
import { isFolder, pathWithin, realPath, statOf, upwardFrom, isMarkdown } from '../../base/paths';
import { oneLine } from '../../base/text';
import { checkoutAt, submodulesOf } from '../git/checkout';
import type { Repo } from '../git/repo';
import type { Repos } from '../git/repos';
import { LinkIndex } from '../../document/notes/lookup';
import type { NoteStore } from '../../document/notes/store';
import type { Vault } from '../../vault/vault';
import { parseEntry } from './entry';
import type { Entry } from './entry';
import { symlinksOnWayTo } from './pointers';
import { WorkTree } from './snapshot';
import type { Overlay, Pattern } from './snapshot';
import { loadOutliner } from './symbols/languages';
import type { Outliner } from './symbols/outline';

/** An entry with the place where it lives, or would if it still existed. */
export interface Source extends Entry {
  readonly workTree: WorkTree;
  /** Its path in that work tree, with any symlinks followed. */
  readonly path: string;
  /** The files that it stands for when it is no single file. */
  readonly pattern: Pattern;
  /** It is null when the entry has no symbol, or when symbols are not read in the file's language. */
  readonly outliner: Outliner | null;
  /** The symlinks in its work tree that lead from the entry as it was typed to `path`. */
  readonly symlinks: readonly string[];
}

/** An entry that cannot be a source, with a sentence that says why. */
export interface BadEntry {
  readonly typed: string;
  readonly fault: string;
}

export interface Places {
  readonly vault: Vault;
  readonly repos: Repos;
  readonly notes: NoteStore;
}

const MAX_ENTRY_LENGTH = 1000;

function badEntry(typed: string, fault: string): BadEntry {
  return { typed, fault: `the source "${oneLine(typed, 80)}" ${fault}` };
}

/** Finds the sources that entries name: in the note's repo, the vault, or the repo that the first segment names. */
export class Locator {
  private readonly workTrees = new Map<Repo | null, WorkTree>();
  private readonly submodules = new Map<Repo, WorkTree>();
  private readonly declaredSubmodules = new Map<Repo, string[]>();
  private readonly isRoot = new Map<string, boolean>();
  private readonly located = new Map<Repo | null, Map<string, Promise<Source | BadEntry | null>>>();
  private links: Promise<LinkIndex> | undefined;

  constructor(
    private readonly places: Places,
    private readonly overlay: Overlay = new Map(),
  ) {}

  /** The work tree of a repo. Given null, it is that of a vault which is in no repo. */
  workTree(repo: Repo | null): WorkTree {
    const { vault } = this.places;
    const listFiles = (): Promise<string[]> =>
      repo?.workingFiles() ?? vault.list((folder) => !/(?:^|\/)\./.test(folder));
    return getOrAdd(this.workTrees, repo, () => this.openWorkTree(repo?.root ?? vault.root, repo, listFiles));
  }

  /** Gives null when the entry could only be in the note's repo, and the note has none. */
  locate(typed: string, repo: Repo | null, notePath: string): Promise<Source | BadEntry | null> {
    if (typed.startsWith('[[')) return this.find(typed, repo, notePath);
    const known = getOrAdd(this.located, repo, () => new Map<string, Promise<Source | BadEntry | null>>());
    return getOrAdd(known, typed, () => this.find(typed, repo, notePath));
  }

  /** Takes an entry that `locate` found nowhere for a deleted file of the vault, if it is a note or its folder exists. */
  async formerVaultFile(typed: string): Promise<Source | BadEntry | null> {
    const entry = parseEntry(typed);
    const absolute = resolve(this.places.vault.root, entry.target);
    const isLikely = isMarkdown(entry.target) || isFolder(dirname(absolute));
    return isLikely ? this.sourceAt(entry, { absolute, repo: this.places.repos.holder }) : null;
  }

  private openWorkTree(root: string, repo: Repo | null, listFiles: () => Promise<string[]>): WorkTree {
    const { vault, repos } = this.places;
    const readHeadIn = async (folder: string): Promise<string | null> =>
      (checkoutAt(folder) && (await repos.holding(folder)?.refs())?.head) ?? null;
    return new WorkTree(root, repo, { vaultRoot: vault.root, overlay: this.overlay, listFiles, readHeadIn });
  }

  private async find(typed: string, repo: Repo | null, notePath: string): Promise<Source | BadEntry | null> {
    const entry = parseEntry(typed);
    const bad = (fault: string): BadEntry => badEntry(typed, fault);
    if (typed.length > MAX_ENTRY_LENGTH) return bad(`is over the limit of ${MAX_ENTRY_LENGTH} characters`);
    if (/^(?:[a-z]+:\/\/|~)/i.test(typed)) return bad('is outside the known repos and the vault');
    if (entry.lines && (entry.lines.from < 1 || entry.lines.to < entry.lines.from)) {
      return bad('has no valid range; write it as path:10-20');
    }
    const candidate = entry.isLink
      ? await this.linkedNote(entry.target, notePath)
      : this.likeliestPlace(entry.target, repo);
    return candidate && this.sourceAt(entry, candidate);
  }

  private async sourceAt(entry: Entry, candidate: Candidate): Promise<Source | BadEntry> {
    const real = realPath(candidate.absolute);
    const inside = this.findWorkTree(real, candidate.repo);
    if (!inside) return badEntry(entry.typed, 'leads outside the known repos and the vault');
    if (this.isInAbsentSubmodule(inside.workTree.repo, inside.path))
      return badEntry(
        entry.typed,
        'lies in a submodule that is not checked out; run git submodule update --init',
      );
    const outliner = entry.symbol === null ? null : await loadOutliner(inside.path);
    const { workTree, path } = inside;
    const links = real === candidate.absolute ? [] : symlinksOnWayTo(candidate.absolute);
    const symlinks = links.flatMap((link) => pathWithin(workTree.root, link) || []);
    return { ...entry, workTree, path, outliner, symlinks, pattern: patternFor(path, workTree.repo) };
  }

  private async linkedNote(target: string, from: string): Promise<Candidate> {
    const { vault, repos, notes } = this.places;
    const links = await (this.links ??= notes.paths().then((paths) => new LinkIndex(paths)));
    const path = links.find(target, from) ?? (/\.\w{1,5}$/.test(target) ? target : `${target}.md`);
    return { absolute: resolve(vault.root, path), repo: repos.holder };
  }

  private likeliestPlace(target: string, repo: Repo | null): Candidate | null {
    const { vault, repos } = this.places;
    const exists = (root: string, path: string): boolean =>
      !!statOf(resolve(root, path)) ||
      (isGlob(path) && globBase(path) !== '' && !!statOf(resolve(root, globBase(path))));
    const inRepo = repo && { absolute: resolve(repo.root, target), repo };
    const inVault = { absolute: resolve(vault.root, target), repo: repos.holder };
    if (repo && exists(repo.root, target)) return inRepo;
    if (isAbsolute(target) || target.startsWith('..') || exists(vault.root, target)) {
      return exists(vault.root, target) ? inVault : (inRepo ?? inVault);
    }
    const [first = '', ...rest] = target.split('/');
    const named = repos.named(first).repo;
    if (!named) return inRepo;
    // A package's folder often has the name of its repo. A file deleted from that folder is not looked for at the root.
    if (repo && !exists(named.root, rest.join('/')) && exists(repo.root, first)) return inRepo;
    return { absolute: join(named.root, ...rest), repo: named };
  }

  /** Finds a path in a checked-out submodule. The outer repo has no history of its files, so they need a pin. */
  private inSubmodule(outer: Repo, path: string): { workTree: WorkTree; path: string } | null {
    const { repos } = this.places;
    const absolute = join(outer.root, path);
    const folders = [...upwardFrom(absolute)].filter(({ length }) => length > outer.root.length);
    const root = folders.find((folder) =>
      getOrAdd(this.isRoot, folder, () => !!statOf(join(folder, '.git'))),
    );
    const inner = root === undefined ? null : repos.holding(root);
    if (!inner) return null;
    const make = (): WorkTree => this.openWorkTree(inner.root, null, () => inner.workingFiles());
    const isKnown = inner === repos.holder || repos.known.includes(inner);
    const workTree = isKnown ? this.workTree(inner) : getOrAdd(this.submodules, inner, make);
    return { workTree, path: pathWithin(inner.root, absolute) ?? '' };
  }

  /** Whether a path that is in no checked-out submodule lies in one that `.gitmodules` declares. */
  private isInAbsentSubmodule(repo: Repo | null, path: string): boolean {
    const folders = repo ? getOrAdd(this.declaredSubmodules, repo, () => submodulesOf(repo.checkout)) : [];
    return folders.some((folder) => isInside(path, folder));
  }

  private findWorkTree(absolute: string, likely: Repo | null): { workTree: WorkTree; path: string } | null {
    const { vault, repos } = this.places;
    for (const repo of [likely, ...repos.known, repos.holder]) {
      const path = repo && pathWithin(repo.root, absolute);
      if (repo && path !== null)
        return this.inSubmodule(repo, path) ?? { workTree: this.workTree(repo), path };
    }
    const path = pathWithin(vault.root, absolute);
    return path === null ? null : { workTree: this.workTree(null), path };
  }
}

/** An absolute path, with the repo that most likely holds it. */
interface Candidate {
  readonly absolute: string;
  readonly repo: Repo | null;
}

/** The vault's own files do not count as part of a folder of code. They do count in a folder of the vault. */
function patternFor(path: string, repo: Repo | null): Pattern {
  const glob = isGlob(path) ? matcher([path], { nocase: false }) : null;
  const isOfVault = path !== '' && !!repo?.roles.isVaultFile(`${globBase(path)}/any.md`);
  const counts = (file: string): boolean => !repo || isOfVault || repo.counts(file);
  return { key: path, test: (file) => (isInside(file, path) || !!glob?.(file)) && counts(file) };
}
