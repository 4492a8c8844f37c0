import picomatch from 'picomatch/posix';
import { getOrAdd } from '../../base/collections';
import { isGlob } from '../../base/globs';
import type { PathTest } from '../../base/globs';
import { composed } from '../../base/text';
import type { Revision } from '../../repo/git/revision';
import { EvidenceFault } from './fault';

/** A glob becomes a backtracking expression, whose worst time grows steeply with each of these. */
const MAX_WILDCARDS = 6;
const MAX_STARS_IN_A_NAME = 3;
const MAX_GLOB_LENGTH = 500;
const OWN_FOLDER = /(?:^|\/)\.obsx\//;

function compileGlob(glob: string): PathTest {
  const isCostly =
    glob.length > MAX_GLOB_LENGTH ||
    (glob.match(/\*+|\{/g) ?? []).length > MAX_WILDCARDS ||
    glob.split('/').some((name) => (name.match(/\*+/g) ?? []).length > MAX_STARS_IN_A_NAME);
  if (isCostly) throw new EvidenceFault('is too long, or has too many wildcards; split it into simpler ones');
  // Parentheses are part of many real paths, and picomatch would hand them to the expression as a group.
  const test = picomatch(composed(glob).replace(/[()+|]/g, '\\$&'), {
    dot: true,
    nonegate: true,
    noext: true,
  });
  return (path) => test(composed(path));
}

/** The files and folders of one state of a repo, apart from the guard's own. A folder ends in a slash. */
export class Listing {
  private readonly children = new Map<string, string[]>();
  private readonly matches = new Map<string, string[]>();

  constructor(private readonly revision: Revision) {
    for (const path of revision.files.keys()) if (!OWN_FOLDER.test(path)) this.add(path);
    for (const path of revision.committed.submodules?.keys() ?? []) this.add(`${path}/`);
  }

  /** What a glob matches, sorted. One that ends in a slash matches only folders. */
  match(glob: string): readonly string[] {
    return getOrAdd(this.matches, glob, () => {
      const bare = glob.replace(/\/$/, '');
      const parts = bare.split('/');
      const base = parts.slice(0, Math.max(0, parts.findIndex(isGlob))).map((part) => `${part}/`);
      const isLiteral = !isGlob(bare) || this.revision.files.has(bare) || this.children.has(`${bare}/`);
      const test = isLiteral ? (path: string): boolean => path === bare : compileGlob(bare);
      const candidates = isLiteral
        ? (this.children.get(bare.slice(0, bare.lastIndexOf('/') + 1)) ?? [])
        : this.below(base.join(''), /\*\*/.test(bare) ? Infinity : parts.length - base.length);
      return candidates
        .filter((path) =>
          path.endsWith('/')
            ? path !== base.join('') && test(path.slice(0, -1))
            : bare === glob && test(path),
        )
        .sort();
    });
  }

  /** The files that a search covers: one file, all that a folder holds, or all that a glob matches. */
  filesIn(range: string): string[] {
    const found = (range === '.' ? [''] : this.match(range)).flatMap((path) =>
      path === '' || path.endsWith('/') ? this.below(path, Infinity) : path,
    );
    return [...new Set(found)].filter((path) => !path.endsWith('/')).sort();
  }

  private below(folder: string, depth: number): string[] {
    return (this.children.get(folder) ?? []).flatMap((path) =>
      path.endsWith('/') && depth > 1 ? [path, ...this.below(path, depth - 1)] : path,
    );
  }

  private add(path: string): void {
    const parent = path.slice(0, path.lastIndexOf('/', path.length - 2) + 1);
    if (parent !== '' && !this.children.has(parent)) this.add(parent);
    getOrAdd(this.children, parent, () => []).push(path);
  }
}
