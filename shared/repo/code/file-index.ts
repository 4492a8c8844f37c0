import { getOrAdd, groupBy } from '../../base/collections';
import { composed } from '../../base/text';

const baseName = (path: string): string => path.slice(path.lastIndexOf('/') + 1);

/**
 * A set of files and their folders, searchable in the ways that people name them. Accents match whether they are
 * composed or not, as macOS stores them decomposed. Paths come back as they were given.
 */
export class FileIndex {
  private readonly files = new Map<string, string>();
  private contents: Map<string, string[]> | undefined;
  private folders: Set<string> | undefined;
  private byName: Map<string, string[]> | undefined;

  constructor(paths: Iterable<string>) {
    for (const path of paths) this.files.set(composed(path), path);
  }

  /** The file of that path as the index spells it, or null. */
  file(path: string): string | null {
    return this.files.get(composed(path)) ?? null;
  }

  /** Whether it is a file or a folder. */
  has(path: string): boolean {
    return this.file(path) !== null || this.allFolders().has(composed(path));
  }

  /** The file itself, or the files in the folder at any depth. */
  filesAt(path: string): readonly string[] {
    const file = this.file(path);
    if (file !== null) return [file];
    return this.has(path) ? (this.byFolder().get(composed(path)) ?? []) : [];
  }

  /** The files and folders that `cli.ts` or `core/cli.ts` may be short for. */
  endingIn(typed: string): readonly string[] {
    const end = composed(typed);
    this.byName ??= groupBy([...this.files.keys(), ...this.allFolders()], baseName);
    const paths = this.byName.get(baseName(end))?.filter((path) => path === end || path.endsWith(`/${end}`));
    return paths?.map((path) => this.files.get(path) ?? path) ?? [];
  }

  private allFolders(): ReadonlySet<string> {
    if (this.folders) return this.folders;
    const folders = new Set<string>();
    const addFolderOf = (path: string): void => {
      const end = path.lastIndexOf('/');
      const folder = path.slice(0, end);
      if (end === -1 || folders.has(folder)) return;
      addFolderOf(folder);
      folders.add(folder);
    };
    for (const path of this.files.keys()) addFolderOf(path);
    return (this.folders = folders);
  }

  private byFolder(): Map<string, string[]> {
    if (this.contents) return this.contents;
    const contents = new Map<string, string[]>();
    for (const [path, spelling] of this.files) {
      for (let end = path.indexOf('/'); end !== -1; end = path.indexOf('/', end + 1))
        getOrAdd(contents, path.slice(0, end), () => []).push(spelling);
    }
    return (this.contents = contents);
  }
}
