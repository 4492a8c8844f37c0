import { findPathTokens } from './tokens';
import type { PathToken } from './tokens';

/** An entry of a diagram. Its target has the folders from the lines above it, but for the top line. */
export interface TreeEntry extends PathToken {
  readonly treeTop: string;
}

const BRANCH = /^(.*?(?:[├└][─━-]*|[|`+]--+) *)([\w.@[(][\w.@+()[\]/-]*)(?![*<{])(?=\s|$)/;
/** In a diagram without lines, an entry stands further in than its folder. */
const INDENTED = /^([ \t]+)([\w.@[(][\w.@+()[\]/-]*)(?![*<{])(?=\s|$)/;
const FOLDER_WITH_ENTRY = /^([ \t]*)[\w.@/-]+\/(?:[ \t].*)?\r?\n\1[ \t]+[\w.]/m;
/** A line with two words, where the second starts no remark. */
const WORDS = /^[ \t]*(?!#|\/\/)\S+ [\w"'=|]/m;
/** A diagram with such a top line shows the reader's own project or home folder. */
const ELSEWHERE = /^(?:[~$<{%]|(?:your|my)[-_])/i;

const hasBranches = (code: string): boolean => /[├└]|^[\s|]*[|`+]-- /m.test(code);

export function isTreeDiagram(code: string): boolean {
  return hasBranches(code) || (FOLDER_WITH_ENTRY.test(code) && !WORDS.test(code));
}

/** The entries of a diagram of folders, and the paths in any other lines that are drawn beside them. */
export function findTreeEntries(code: string): { entries: TreeEntry[]; others: PathToken[] } {
  const found = { entries: [] as TreeEntry[], others: [] as PathToken[] };
  let parents: { depth: number; name: string }[] = [];
  let treeTop = '';
  const entry = hasBranches(code) ? BRANCH : INDENTED;
  for (const { index, 0: line } of code.matchAll(/^.+/gm)) {
    const [, branches = '', name] = entry.exec(line) ?? [];
    if (name !== undefined) {
      parents = parents.filter(({ depth }) => depth < branches.length);
      const target = [...parents.map((parent) => parent.name), name].join('/');
      parents.push({ depth: branches.length, name: name.replace(/\/$/, '') });
      const start = index + branches.length;
      if (/[./]/.test(name) && !name.includes('...') && !ELSEWHERE.test(treeTop))
        found.entries.push({ start, end: start + name.length, target, treeTop });
    } else if (!/^[\s│|]*#/.test(line)) {
      if (/^\s*[^\s│|├└]/.test(line)) [parents, treeTop] = [[], line.trim().split(/\s/)[0] ?? ''];
      // One word alone may be the name of the project's own folder.
      const paths = findPathTokens(line).filter(({ target }) => /\/./.test(target));
      found.others.push(
        ...paths.map((path) => ({ ...path, start: index + path.start, end: index + path.end })),
      );
    }
  }
  return found;
}
