import { groupBy } from '../base/collections';
import { tidyPath } from '../base/globs';
import type { Repo } from '../git/repo';

const baseName = (path: string): string => path.slice(path.lastIndexOf('/') + 1);

/** The repo paths that a mention may mean, most literal first. */
export function spellingsOf(mention: string, repo: Repo): string[] {
  const path = tidyPath(mention);
  const inRoot = path.startsWith(`${tidyPath(repo.root)}/`) ? path.slice(repo.root.length + 1) : path;
  const bare = inRoot.replace(/^(?:\.\.\/)+|^\/(?=.*[./])/, '');
  return bare.startsWith(`${repo.name}/`) ? [bare, bare.slice(repo.name.length + 1)] : [bare];
}

/** A set of files, searchable as people name them. */
export class PathIndex {
  private readonly files: ReadonlySet<string>;
  private folders: Map<string, string[]> | undefined;
  private byName: Map<string, string[]> | undefined;

  constructor(paths: Iterable<string>) {
    this.files = new Set(paths);
  }

  hasFile(path: string): boolean {
    return this.files.has(path);
  }

  filesIn(folder: string): readonly string[] {
    if (!this.folders) {
      this.folders = new Map();
      for (const path of this.files) {
        for (let end = path.indexOf('/'); end !== -1; end = path.indexOf('/', end + 1)) {
          const inside = this.folders.get(path.slice(0, end));
          if (inside) inside.push(path);
          else this.folders.set(path.slice(0, end), [path]);
        }
      }
    }
    return this.folders.get(folder) ?? [];
  }

  /** The files that `cli.ts` or `core/cli.ts` may be short for. */
  endingIn(tail: string): readonly string[] {
    this.byName ??= groupBy(this.files, baseName);
    return this.byName.get(baseName(tail))?.filter((path) => path.endsWith(`/${tail}`)) ?? [];
  }
}
