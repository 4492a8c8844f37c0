import type { Cache } from '../../base/cache';
import { getOrAdd, groupBy, unique } from '../../base/collections';
import { NO_COMMITS } from '../git/ancestry';
import type { CommitSet } from '../git/ancestry';
import type { ChangeLog, LoggedCommit } from '../git/change-log';
import type { Repo } from '../git/repo';
import { findDeclarationChanges } from './declaration-changes';
import type { DeclarationChange } from './declaration-changes';
import { DeclarationMemory } from './declaration-memory';
import type { DeclarationReader } from './declarations';
import { isNamedLikeSource } from './file-kinds';

export { codeChanges } from './declaration-changes';
export type { DeclarationChange } from './declaration-changes';

/** Asks what became of a name in the commits that a set lacks, such as those that a line's author had not seen. */
export interface NameQuestion {
  readonly name: string;
  readonly seen: CommitSet;
}

/** What commits did to the declarations of names. It searches only for what it is asked, and for nothing twice. */
export class DeclarationHistory {
  /** The searched commits of which this clone lacks a source file, so that not all their changes are known. */
  readonly incomplete = new Set<LoggedCommit>();
  private readonly byName = new Map<string, DeclarationChange[]>();
  private readonly memory: DeclarationMemory;
  /** The names that were searched for in each commit whose answers cannot be stored, such as the uncommitted changes. */
  private readonly unstored = new Map<LoggedCommit, Set<string>>();
  private expected: NameQuestion[] = [];
  private loading = Promise.resolve();

  constructor(
    private readonly repo: Repo,
    log: ChangeLog,
    private readonly reader: DeclarationReader,
    cache: Cache,
  ) {
    this.memory = new DeclarationMemory(() => cache.table('declarations', repo.checkout.commonDir), log);
  }

  /**
   * Newest first. It has all the changes in the commits that were asked about. Whether it has those of other commits
   * depends on earlier questions, so a caller must leave them out.
   */
  changesTo(name: string): readonly DeclarationChange[] {
    return this.byName.get(name) ?? [];
  }

  /** Those of some names that were searched for as far back as history goes, so that at most the newest commits are left. */
  searchedToTheRoot(names: readonly string[]): Set<string> {
    const { memory } = this;
    const groups = groupBy(unique(names), (name) => memory.recordOf(name).searched);
    return new Set([...groups].flatMap(([searched, alike]) => (memory.hasRoot(searched) ? alike : [])));
  }

  /** Has the next `load` answer these too. Reading old files takes most of its time, whatever is searched for. */
  expect(questions: readonly NameQuestion[]): void {
    this.expected = this.expected.concat(questions);
  }

  /** Must have run for a name before `changesTo` is asked about it. */
  load(questions: readonly NameQuestion[]): Promise<void> {
    const all = questions.concat(this.expected.splice(0));
    const answer = (): Promise<void> => this.answer(all);
    // Two checks may ask at the same time, and the second then finds much of its answer stored.
    return (this.loading = this.loading.then(answer, answer));
  }

  private async answer(questions: readonly NameQuestion[]): Promise<void> {
    if (questions.length === 0) return;
    const { repo, memory } = this;
    const records = new Map(
      unique(questions.map(({ name }) => name)).map((name) => [name, memory.recordOf(name)]),
    );

    // Names that were searched for in the same commits are searched for together again.
    const needsAll = new Set(questions.flatMap(({ name, seen }) => (seen === NO_COMMITS ? name : [])));
    const groups = [...groupBy(questions, ({ name }) => records.get(name)?.searched ?? '')].flatMap(
      ([searched, all]) =>
        [...groupBy(all, ({ name }) => needsAll.has(name)).values()].map((alike) => {
          const sets = unique(alike.map(({ seen }) => seen));
          const commits = memory
            .unsearched(searched)
            .filter((commit) => sets.some((seen) => !seen.has(commit)))
            .filter((commit) => !alike.every(({ name }) => this.unstored.get(commit)?.has(name)));
          return { names: unique(alike.map(({ name }) => name)), commits: new Set(commits) };
        }),
    );
    const commitsFor = new Map(groups.flatMap(({ names, commits }) => names.map((name) => [name, commits])));
    const isAsked = (name: string, commit: LoggedCommit): boolean => !!commitsFor.get(name)?.has(commit);
    const { found, lacking } = await findDeclarationChanges(repo, this.reader, {
      commits: unique(groups.flatMap(({ commits }) => [...commits])).sort((a, b) => a.index - b.index),
      names: [...records.keys()],
      isAsked,
    });

    const foundByName = groupBy(found, ({ name }) => name);
    for (const [name, record] of records) {
      const stored = memory.changesIn(record, name);
      const inStored = new Set(stored.map(({ commit }) => commit));
      // What could not be stored is still known from an earlier question.
      const earlier = this.changesTo(name).filter(
        ({ commit }) => !inStored.has(commit) && !isAsked(name, commit),
      );
      const all = [...stored, ...earlier, ...(foundByName.get(name) ?? [])];
      const changes = all
        .filter(({ path }) => !repo.roles.isGenerated(path))
        .sort((a, b) => a.commit.index - b.commit.index);
      // A half-typed name has no changes, and as a key it would keep the text that it was cut from in memory.
      if (changes.length > 0) this.byName.set(name, changes);
      else this.byName.delete(name);
    }
    for (const { commit, path } of lacking) if (isNamedLikeSource(path)) this.incomplete.add(commit);
    const partlyRead = new Set(lacking.map(({ commit }) => commit));
    const isFinal = (commit: LoggedCommit): boolean =>
      commit.sha !== null && !partlyRead.has(commit) && !repo.shallowEdge.has(commit.sha);
    for (const { names, commits } of groups) {
      memory.add(names, new Set([...commits].filter(isFinal)), foundByName);
      for (const commit of [...commits].filter((one) => !isFinal(one))) {
        const searched = getOrAdd(this.unstored, commit, () => new Set<string>());
        // A copy does not keep the text that a name was cut from in memory.
        for (const name of structuredClone(names)) searched.add(name);
      }
    }
  }
}
