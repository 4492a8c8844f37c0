import type { PathToken } from './paths';

const BRANCH = /^(.*?(?:[├└][─━-]*|[|`+]--+) *)([\w.@[(][\w.@+()[\]/-]*)(?![*<{])(?=\s|$)/gm;

export function isTreeDiagram(code: string): boolean {
  return /[├└]|^[\s|]*[|`+]-- /m.test(code);
}

/**
 * The entries of a diagram of folders, each with the folders above it. The top line is left out, since it is
 * usually the project's own name, so these paths are matched by their ends.
 */
export function findTreeEntries(code: string): PathToken[] {
  const parents: { depth: number; name: string }[] = [];
  return [...code.matchAll(BRANCH)].flatMap(({ index, 1: lines = '', 2: name = '' }) => {
    while ((parents.at(-1)?.depth ?? -1) >= lines.length) parents.pop();
    const target = [...parents.map((parent) => parent.name), name].join('/');
    parents.push({ depth: lines.length, name: name.replace(/\/$/, '') });
    const start = index + lines.length;
    return /[./]/.test(name) && !name.includes('...') ? { start, end: start + name.length, target } : [];
  });
}
