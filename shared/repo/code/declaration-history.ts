import type { Cache } from '../../base/cache';
import { getOrAdd, groupBy, unique } from '../../base/collections';
import { eachPaced } from '../../base/pace';
import type { Pace } from '../../base/pace';
import { compareText } from '../../base/text';
import type { LoggedChange, LoggedCommit, ChangeLog } from '../git/change-log';
import type { Repo } from '../git/repo';
import { readContents } from '../git/revision';
import type { Declaration, DeclarationReader } from './declarations';
import { declaresOwnNames, isData } from './file-kinds';
import type { CommitSet } from '../git/ancestry';

/** A declaration that a commit removed, or gave another signature or value. */
export interface DeclarationChange {
  readonly commit: LoggedCommit;
  readonly name: string;
  readonly form: Declaration['form'];
  readonly path: string;
  readonly before: string;
  /** Null when it was removed. */
  readonly after: string | null;
  /** The commit declared something new of the same form, in the same file or in one that it added. */
  readonly mayBeRenamed: boolean;
}

type Stored = [
  name: string,
  form: Declaration['form'],
  before: string,
  after: string | null,
  mayBeRenamed?: true,
];
type StoredByPath = [path: string, changes: Stored[]][];

/** Commits are read in groups of about this many files, so that few declarations are in memory at once. */
const FILES_AT_ONCE = 8000;

/** The changes of a commit that can touch a declaration: not those that only move a file. */
export function codeChanges({ changes }: LoggedCommit): LoggedChange[] {
  const code = changes.filter(({ path }) => declaresOwnNames(path));
  const added = new Set(code.flatMap(({ before, after }) => (before.length === 0 ? [after] : [])));
  const removed = new Set(code.flatMap(({ before, after }) => (after === null ? before : [])));
  const edits = code.filter(({ before, after }) =>
    after === null ? !added.has(before[0] ?? '') : before.length > 0 || !removed.has(after),
  );
  return edits.some(({ before }) => before.length > 0) ? edits : [];
}

const idsOf = ({ before, after }: LoggedChange): readonly string[] =>
  after === null ? before : [after, ...before];

function compare(
  changes: readonly LoggedChange[],
  declarationsIn: (id: string | null) => Declaration[],
): StoredByPath {
  const gainedAnywhere = new Map<string, Declaration>();
  const files = changes.map(({ path, before, after }) => {
    const [first = [], ...others] = before.map(declarationsIn);
    const [old, now] = [new Set(first), new Set(declarationsIn(after))];
    const gained = [...now].filter((declaration) => !old.has(declaration));
    for (const declaration of gained) gainedAnywhere.set(declaration.name, declaration);
    // A merge itself removed only what all of its parents still had.
    const lost = [...old].filter((one) => !now.has(one) && others.every((parent) => parent.includes(one)));
    return { path, now, gained, lost, isNew: before.length === 0 };
  });
  const formsInNewFiles = new Set(
    files.flatMap(({ isNew, gained }) => (isNew ? gained.map(({ form }) => form) : [])),
  );
  return files.flatMap(({ path, now, gained, lost }) => {
    if (lost.length === 0) return [];
    const [kept, changed] = [groupBy(now, ({ name }) => name), groupBy(gained, ({ name }) => name)];
    const stored = lost.flatMap(({ name, form, text }): Stored[] => {
      if (kept.get(name)?.some((one) => one.text === text)) return [];
      const next = kept.has(name)
        ? changed.get(name)?.find((one) => one.form === form)
        : gainedAnywhere.get(name);
      if (next?.form === form && next.text !== text && text !== '' && next.text !== '')
        return [[name, form, text, next.text]];
      if (kept.has(name)) return [];
      const mayBeRenamed = formsInNewFiles.has(form) || gained.some((one) => one.form === form);
      return [mayBeRenamed ? [name, form, '', null, true] : [name, form, '', null]];
    });
    return stored.length > 0 ? [[path, stored] as StoredByPath[number]] : [];
  });
}

/** Asks what became of a name in the commits that a set lacks, such as those that a line's author had not seen. */
export interface NameQuestion {
  readonly name: string;
  readonly seen: CommitSet;
}

/** Which declarations each commit removed or changed. It reads only the commits that it is asked about. */
export class DeclarationHistory {
  /** The commits of which this clone lacks a source file, so that not all their changes are known. */
  readonly incomplete = new Set<LoggedCommit>();
  private readonly loaded = new Set<LoggedCommit>();
  private readonly byName = new Map<string, DeclarationChange[]>();

  constructor(
    private readonly repo: Repo,
    private readonly log: ChangeLog,
    private readonly reader: DeclarationReader,
    private readonly cache: Cache,
    private readonly pace: Pace,
  ) {}

  /** Newest first, from the commits that were loaded. */
  changesTo(name: string): readonly DeclarationChange[] {
    return this.byName.get(name) ?? [];
  }

  /** Must have run for a name before `changesTo` is asked about it. */
  async load(questions: readonly NameQuestion[]): Promise<void> {
    const sets = unique(questions.map(({ seen }) => seen));
    const commits = this.log.commits.filter((commit) => sets.some((seen) => !seen.has(commit)));
    const table = this.cache.table<StoredByPath>('declarations', this.repo.checkout.commonDir);
    const unknown: { commit: LoggedCommit; changes: LoggedChange[] }[] = [];
    await eachPaced(
      commits.filter((commit) => !this.loaded.has(commit)),
      'Reading history',
      this.pace,
      (commit) => {
        const stored = commit.sha === null ? undefined : table.get(commit.sha);
        if (stored) this.add(commit, stored);
        else unknown.push({ commit, changes: codeChanges(commit) });
      },
    );
    let fileCount = 0;
    const groups = groupBy(unknown, ({ changes }) =>
      Math.floor((fileCount += changes.length) / FILES_AT_ONCE),
    );
    for (const group of groups.values()) {
      // git stores a file as the difference to another version of it, so one file's versions are asked for together.
      const changes = group.flatMap((one) => one.changes).sort((a, b) => compareText(a.path, b.path));
      const paths = new Map(changes.flatMap((change) => idsOf(change).map((id) => [id, change.path])));
      const read = new Map<string | null, Declaration[]>();
      const unread = await readContents(this.repo, paths.keys(), (id, bytes) => {
        read.set(id, this.reader.read(paths.get(id) ?? '', bytes));
        void this.pace('Reading history', read.size, paths.size);
      });
      await eachPaced(group, 'Comparing declarations', this.pace, ({ commit, changes: all }) => {
        const lacking = all.filter((change) => idsOf(change).some((id) => unread.has(id)));
        const stored = compare(
          all.filter((change) => !lacking.includes(change)),
          (id) => read.get(id) ?? [],
        );
        this.add(commit, stored);
        if (lacking.some(({ path }) => !isData(path))) this.incomplete.add(commit);
        const isFinal = lacking.length === 0 && commit.sha !== null && !this.repo.shallowEdge.has(commit.sha);
        if (isFinal) table.set(commit.sha, stored);
      });
    }
    for (const changes of this.byName.values()) changes.sort((a, b) => a.commit.index - b.commit.index);
  }

  private add(commit: LoggedCommit, stored: StoredByPath): void {
    this.loaded.add(commit);
    for (const [path, changes] of stored) {
      if (this.repo.roles.isGenerated(path)) continue;
      for (const [name, form, before, after, mayBeRenamed = false] of changes)
        getOrAdd(this.byName, name, () => []).push({ commit, name, form, path, before, after, mayBeRenamed });
    }
  }
}
