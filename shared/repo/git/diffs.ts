import { mapPaced } from '../../base/pace';
import { READING_COMMITS } from '../../base/progress';
import { CUT_OFF } from './change-store';
import type { Commit } from './history';
import type { Repo } from './repo';

/** Two commits to compare. Without `from`, it is the only parent or, for a root commit, an empty tree. */
export interface Step {
  readonly from: string | undefined;
  readonly to: string;
}

export interface FileChange {
  readonly path: string;
  /** These two are blob ids, or null on the side that has no such file. */
  readonly before: string | null;
  readonly after: string | null;
  /** The earlier path, when renames were asked for and git saw one. */
  readonly movedFrom: string | null;
  /** The ids are then those of the submodule's commits. */
  readonly isSubmodule: boolean;
}

const SUBMODULE_MODE = '160000';

/** What a commit changed, against its first parent. */
export function stepOf(commit: Commit): Step {
  return { from: commit.parents[0], to: commit.sha };
}

export const asInput = (steps: readonly Step[]): string[] =>
  steps.map(({ from, to }) => (from ? `${to} ${from}` : to));
const blobId = (id = ''): string | null => (/^0*$/.test(id) ? null : id);

/** Reads the NUL-separated fields of `--raw -z` output, in as many pieces as they come. */
export class RawDiffReader {
  private header: string[] | null = null;
  private movedFrom: string | null = null;

  constructor(
    private readonly onCommit: (line: string) => void,
    private readonly onChange: (change: FileChange) => void,
  ) {}

  read(fields: readonly string[]): void {
    for (const field of fields) {
      if (this.header) this.readPath(field, this.header);
      else if (/^\n?:/.test(field)) this.header = field.split(' ');
      else if (field !== '') this.onCommit(field);
    }
  }

  private readPath(path: string, [oldMode, newMode, before, after, status]: readonly string[]): void {
    if (status?.startsWith('R') && this.movedFrom === null) {
      this.movedFrom = path;
      return;
    }
    const isSubmodule = [oldMode, newMode].some((mode) => mode?.endsWith(SUBMODULE_MODE));
    this.onChange({
      path,
      before: blobId(before),
      after: blobId(after),
      movedFrom: this.movedFrom,
      isSubmodule,
    });
    this.header = this.movedFrom = null;
  }
}

/** The files that a commit changed against its first parent, without renames. */
export type ChangesOf = (commit: Commit) => readonly FileChange[];

/** The files that each step changed, in the order of the steps. */
export async function changesIn(repo: Repo, steps: readonly Step[]): Promise<FileChange[][]> {
  if (steps.length === 0) return [];
  const store = repo.changes;
  const keys = asInput(steps).map((key) => (repo.shallowEdge.has(key) ? key + CUT_OFF : key));
  await store.load(repo.git, keys);
  return mapPaced(keys, READING_COMMITS, repo.pace, (key) => {
    const changes: FileChange[] = [];
    store.eachRowOf(key, (row) => {
      const { path, before, after, isSubmodule } = store.changeAt(row);
      changes.push({ path, before: before[0] ?? null, after, movedFrom: null, isSubmodule });
    });
    return changes;
  });
}

export async function readCommitChanges(repo: Repo, given: Iterable<Commit>): Promise<ChangesOf> {
  const commits = [...given];
  // A commit with one parent goes by its SHA alone, as in the change log, so that the two share what was read.
  const steps = commits.map((commit) =>
    commit.parents.length > 1 ? stepOf(commit) : { from: undefined, to: commit.sha },
  );
  const changes = await changesIn(repo, steps);
  const bySha = new Map(commits.map(({ sha }, index) => [sha, changes[index]]));
  return ({ sha }) => bySha.get(sha) ?? [];
}
