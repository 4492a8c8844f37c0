import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { compact, getOrAdd } from '../base/collections';
import { statOf } from '../base/paths';
import type { Repo } from '../git/repo';
import { PathIndex, spellingsOf } from './path-index';

/** The repo paths among a note's mentions. */
export interface Cited {
  readonly files: readonly string[];
  readonly folders: readonly string[];
  /** Files and folders that were deleted or moved. */
  readonly gone: readonly string[];
}

export const NOTHING_CITED: Cited = { files: [], folders: [], gone: [] };

/** What one note's baseline says about a file that is absent now. */
export interface Loss {
  /** It was there at the baseline, and was removed later. */
  readonly wasLost: (path: string) => boolean;
  /** It came after the baseline, and went again. */
  readonly cameAndWent: (path: string) => boolean;
}

interface Present {
  readonly path: string;
  readonly isFolder: boolean;
}

/** What a project is called. Such a name can look like a file's, as `chart.js` does. */
function projectNames(repo: Repo): string[] {
  const { name, root } = repo;
  const manifest = join(root, 'package.json');
  const published =
    statOf(manifest)?.isFile() && /"name":\s*"(.*?)"/.exec(readFileSync(manifest, 'utf8'))?.[1];
  return [name, published || '', ...repo.remotes().map((remote) => remote.name)].map((one) =>
    one.toLowerCase(),
  );
}

/** Tells which mentions are paths of a repo, from the code files that it has and those that it had. */
export class Citations {
  private readonly now: PathIndex;
  private former = new PathIndex([]);
  private ownNames: readonly string[] | undefined;
  private readonly exact = new Map<string, Present | null>();

  constructor(
    private readonly repo: Repo,
    paths: Iterable<string>,
    /** Off where the files on disk are not what is being judged. */
    private readonly trustsDisk: boolean,
  ) {
    this.now = new PathIndex([...paths].filter(repo.counts));
  }

  addFormer(paths: Iterable<string>): void {
    this.former = new PathIndex(
      [...paths].filter((path) => !this.now.hasFile(path) && this.repo.counts(path)),
    );
  }

  present(mention: string): Present | null {
    return getOrAdd(this.exact, mention, () => {
      const spellings = spellingsOf(mention, this.repo);
      const file = spellings.find((path) => this.now.hasFile(path));
      const path = file ?? spellings.find((folder) => this.now.filesIn(folder).length > 0);
      return path === undefined ? null : { path, isFolder: file === undefined };
    });
  }

  resolve(mentions: readonly string[], loss: Loss): Cited {
    const files: string[] = [];
    const folders: string[] = [];
    const gone: string[] = [];
    for (const mention of mentions) {
      const present = this.present(mention);
      if (present) {
        (present.isFolder ? folders : files).push(present.path);
        continue;
      }
      const spellings = spellingsOf(mention, this.repo);
      const [tail = ''] = spellings;
      const short = this.now.endingIn(tail);
      const lost =
        spellings.find((path) => this.isGone(path, loss)) ??
        (short.length === 0 ? this.onlyLost(tail, loss) : undefined);
      if (lost === undefined) {
        if (short.length === 1 && short[0]) files.push(short[0]);
      } else if (
        !this.isProjectName(mention) &&
        !(this.trustsDisk && statOf(join(this.repo.root, lost))?.isFile())
      )
        gone.push(lost);
    }
    return { files: compact(files), folders: compact(folders), gone: compact(gone) };
  }

  /** The files that a path which is gone stood for. */
  formerFiles(path: string): readonly string[] {
    return this.former.hasFile(path) ? [path] : this.former.filesIn(path);
  }

  private isProjectName(mention: string): boolean {
    return (this.ownNames ??= projectNames(this.repo)).includes(mention.toLowerCase());
  }

  private isGone(path: string, { wasLost, cameAndWent }: Loss): boolean {
    return this.formerFiles(path).some((file) => wasLost(file) || cameAndWent(file));
  }

  /** A bare file name counts only where it can have meant one file alone. */
  private onlyLost(tail: string, { wasLost }: Loss): string | undefined {
    const lost = this.former.endingIn(tail).filter(wasLost);
    return lost.length === 1 ? lost[0] : undefined;
  }
}
