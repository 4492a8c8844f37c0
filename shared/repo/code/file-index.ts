import { getOrAdd, groupBy } from '../../base/collections';
import { composed } from '../../base/text';

const baseName = (path: string): string => path.slice(path.lastIndexOf('/') + 1);

/** A module or a component is named after its file, whether or not the file declares that name. */
export const moduleNameOf = (path: string): string => /^[^.]*/.exec(baseName(path))?.[0] ?? '';

/** So many keys are looked for one by one, which takes about as long as to sort all the paths of a repo by their keys. */
const KEYS_BEFORE_GROUPING = 25;

/**
 * Gives a function that finds the paths with a key, which is a piece of each. One document asks a repo of
 * ten thousand files for a few names, so the paths are grouped only once many have been asked for.
 */
function pathFinder(
  paths: readonly string[],
  keyOf: (path: string) => string,
): (key: string) => readonly string[] {
  const text = `\0${paths.join('\0')}\0`;
  const found = new Map<string, string[]>();
  let groups: Map<string, string[]> | undefined;
  const search = (key: string): string[] => {
    const hits: string[] = [];
    for (let at = text.indexOf(key); at !== -1; at = text.indexOf(key, at)) {
      const start = text.lastIndexOf('\0', at) + 1;
      at = text.indexOf('\0', at) + 1;
      const path = text.slice(start, at - 1);
      if (keyOf(path) === key) hits.push(path);
    }
    return hits;
  };
  return (key) => {
    if (found.size >= KEYS_BEFORE_GROUPING || key === '' || key.includes('\0'))
      groups ??= groupBy(paths, keyOf);
    return groups ? (groups.get(key) ?? []) : getOrAdd(found, key, () => search(key));
  };
}

/**
 * A set of files and their folders, searchable in the ways that people name them. Accents match whether they are
 * composed or not, as macOS stores them decomposed. Paths come back as they were given.
 */
export class FileIndex {
  private readonly files = new Map<string, string>();
  private contents: Map<string, string[]> | undefined;
  private byModule: ((name: string) => readonly string[]) | undefined;
  private folders: Set<string> | undefined;
  private byName: ((name: string) => readonly string[]) | undefined;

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
    this.byName ??= pathFinder([...this.files.keys(), ...this.allFolders()], baseName);
    const paths = this.byName(baseName(end)).filter((path) => path === end || path.endsWith(`/${end}`));
    return paths.map((path) => this.files.get(path) ?? path);
  }

  /** The files and folders whose name is this one, up to its first dot. */
  modulesNamed(name: string): readonly string[] {
    this.byModule ??= pathFinder([...this.files.keys(), ...this.allFolders()], moduleNameOf);
    return this.byModule(name).map((path) => this.files.get(path) ?? path);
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
