import { getOrAdd, groupBy } from '../base/collections';
import { composed } from '../base/text';

const baseName = (path: string): string => path.slice(path.lastIndexOf('/') + 1);

/**
 * A set of files and their folders, searchable in the ways that people name them. Accents match whether they are
 * composed or not, as macOS stores them decomposed. Paths come back as they were given.
 */
export class FileIndex {
  private readonly files = new Map<string, string>();
  private folders: Map<string, string[]> | undefined;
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
    return this.filesAt(path).length > 0;
  }

  /** The file itself, or the files in the folder at any depth. */
  filesAt(path: string): readonly string[] {
    const file = this.file(path);
    return file === null ? (this.byFolder().get(composed(path)) ?? []) : [file];
  }

  /** The files and folders that `cli.ts` or `core/cli.ts` may be short for. */
  endingIn(typed: string): readonly string[] {
    const end = composed(typed);
    this.byName ??= groupBy([...this.files.keys(), ...this.byFolder().keys()], baseName);
    const paths = this.byName.get(baseName(end))?.filter((path) => path === end || path.endsWith(`/${end}`));
    return paths?.map((path) => this.files.get(path) ?? path) ?? [];
  }

  private byFolder(): Map<string, string[]> {
    if (this.folders) return this.folders;
    const folders = new Map<string, string[]>();
    for (const [path, spelling] of this.files) {
      for (let end = path.indexOf('/'); end !== -1; end = path.indexOf('/', end + 1))
        getOrAdd(folders, path.slice(0, end), () => []).push(spelling);
    }
    return (this.folders = folders);
  }
}
