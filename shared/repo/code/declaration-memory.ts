import type { CacheTable } from '../../base/cache';
import { getOrAdd } from '../../base/collections';
import type { ChangeLog, LoggedCommit } from '../git/change-log';
import type { DeclarationChange } from './declaration-changes';

/** What the cache has on one name. */
export interface NameRecord {
  /** The commits that were searched for it, as runs of places in the list of commits, such as `0-9 12-12`. */
  readonly searched: string;
  readonly changes: readonly (Omit<DeclarationChange, 'commit' | 'name'> & { readonly sha: string })[];
}

/** The key of the list of all the commits that were ever searched. It only grows, and no name has a space. */
const COMMITS = 'all commits';
const NOTHING: NameRecord = { searched: '', changes: [] };

const shortSha = ({ sha }: LoggedCommit): string => sha?.slice(0, 14) ?? '';

function marksOf(runs: string, length: number): Uint8Array {
  const marks = new Uint8Array(length);
  for (const [, first, last] of runs.matchAll(/(\d+)-(\d+)/g)) marks.fill(1, Number(first), Number(last) + 1);
  return marks;
}

function runsOf(marks: Uint8Array): string {
  const runs: string[] = [];
  for (let first = marks.indexOf(1); first !== -1;) {
    const gap = marks.indexOf(0, first);
    const end = gap === -1 ? marks.length : gap;
    runs.push(`${first}-${end - 1}`);
    first = marks.indexOf(1, end);
  }
  return runs.join(' ');
}

/**
 * Keeps, for each name, which commits were searched for it and what they did to it. That holds on any branch, so
 * after a commit, a rebase or a switch only the new commits are searched.
 */
export class DeclarationMemory {
  /** The list of commits as it was last read. It may have grown since, but no commit ever changes its place. */
  private places: Map<string, number> | undefined;
  private ownPlaces: number[] | undefined;
  private readonly unsearchedBy = new Map<string, readonly LoggedCommit[]>();

  constructor(
    private readonly openTable: () => CacheTable<NameRecord | string[]>,
    private readonly log: ChangeLog,
  ) {}

  private get table(): CacheTable<NameRecord | string[]> {
    return this.openTable();
  }

  recordOf(name: string): NameRecord {
    return (this.table.get(name) as NameRecord | undefined) ?? NOTHING;
  }

  /** The stored changes to a name that the history of the log's revision has. */
  changesIn({ changes }: NameRecord, name: string): DeclarationChange[] {
    const own = this.log.ancestorsOf(this.log.uncommitted);
    return changes.flatMap(({ sha, ...change }) => {
      const commit = this.log.find(sha);
      return commit && own.has(commit) ? { commit, name, ...change } : [];
    });
  }

  /** Those of the revision's own commits that a record has not searched. */
  unsearched(searched: string): readonly LoggedCommit[] {
    return getOrAdd(this.unsearchedBy, searched, () => this.findUnsearched(searched));
  }

  private findUnsearched(searched: string): LoggedCommit[] {
    const places = (this.places ??= this.readPlaces());
    const { ownCommits } = this.log;
    const placeOf = (this.ownPlaces ??= ownCommits.map((commit) => places.get(shortSha(commit)) ?? -1));
    const marks = marksOf(searched, places.size);
    return ownCommits.filter((_commit, index) => !marks[placeOf[index] ?? -1]);
  }

  /** Whether a record has searched the oldest commit of all. */
  hasRoot(searched: string): boolean {
    return searched !== '' && this.unsearched(searched).at(-1) !== this.log.ownCommits.at(-1);
  }

  /** Adds all that some commits did to some names. */
  add(
    names: readonly string[],
    commits: ReadonlySet<LoggedCommit>,
    found: ReadonlyMap<string, readonly DeclarationChange[]>,
  ): void {
    if (commits.size === 0) return;
    const places = this.placesWith([...commits].map(shortSha));
    const added = [...commits].flatMap((commit) => places.get(shortSha(commit)) ?? []);
    const widened = new Map<string, string>();
    const widen = (searched: string): string => {
      const marks = marksOf(searched, places.size);
      for (const place of added) marks[place] = 1;
      return runsOf(marks);
    };
    for (const name of names) {
      const { searched, changes } = this.recordOf(name);
      // Another check of the same program may have stored a commit's changes meanwhile.
      const stored = new Set(changes.map(({ sha }) => sha));
      const newer = (found.get(name) ?? []).flatMap(({ commit, name: _name, ...change }) =>
        commit.sha !== null && commits.has(commit) && !stored.has(commit.sha)
          ? { sha: commit.sha, ...change }
          : [],
      );
      this.table.set(name, {
        searched: getOrAdd(widened, searched, () => widen(searched)),
        changes: [...changes, ...newer],
      });
    }
  }

  private placesWith(shas: readonly string[]): Map<string, number> {
    const known = this.places;
    if (known && shas.every((sha) => known.has(sha))) return known;
    const places = (this.places = this.readPlaces());
    this.ownPlaces = undefined;
    this.unsearchedBy.clear();
    for (const sha of shas) getOrAdd(places, sha, () => places.size);
    this.table.setShared(COMMITS, [...places.keys()]);
    return places;
  }

  private readPlaces(): Map<string, number> {
    const shas = (this.table.get(COMMITS) as string[] | undefined) ?? [];
    return new Map(shas.map((sha, place) => [sha, place]));
  }
}
