import type { Git } from './git';
import type { Commit } from './history';

/** Two commits to compare. A root commit has no `from`, and is compared with an empty tree. */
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

/** The last two flags keep git from starting any program that the repo's config names. */
export const DIFF_TREE = [
  'diff-tree',
  '--stdin',
  '--always',
  '--root',
  '-r',
  '--no-ext-diff',
  '--no-textconv',
];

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

/** Reads the files that each step changed, in the order of the steps, with one git process. */
export async function changesIn(
  git: Git,
  steps: readonly Step[],
  flags: readonly string[] = ['--no-renames'],
): Promise<FileChange[][]> {
  const changes: FileChange[][] = [];
  if (steps.length === 0) return changes;
  const reader = new RawDiffReader(
    () => changes.push([]),
    (change) => changes.at(-1)?.push(change),
  );
  await git.stream([...DIFF_TREE, '--raw', '-z', ...flags], asInput(steps), (fields) => {
    reader.read(fields);
    return false;
  });
  return changes;
}
