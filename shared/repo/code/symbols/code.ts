import { finishAtOnce } from '../../../base/pace';
import type { Steps } from '../../../base/pace';
import { compareText, lineAt } from '../../../base/text';
import { canonicalText } from './canonical';
import type { Declaration, Dialect, Scope } from './dialect';
import type { Outline, Outliner, SymbolSpan } from './outline';
import { loadParser } from './parser';
import { Syntax } from './syntax';

interface Entry extends Omit<Declaration, 'names'> {
  readonly name: string;
  readonly node: Syntax;
}

export async function codeOutliner(grammar: string, dialect: Dialect): Promise<Outliner> {
  const parse = await loadParser(grammar);
  function* inSteps(text: string): Steps<Outline> {
    const entries = collect(yield* parse(text), dialect);
    return {
      names: [...new Set(entries.map(({ name }) => name))],
      find(name) {
        const found = select(entries, name);
        return found.length > 0 ? { ...linesOf(found, text), canonical: jointText(found, dialect) } : null;
      },
    };
  }
  return Object.assign((text: string) => finishAtOnce(inSteps(text)), { inSteps });
}

function collect(root: Syntax, dialect: Dialect): Entry[] {
  const entries: Entry[] = [];
  const pending: [Syntax, Scope][] = [[root, { name: '', local: false }]];
  for (let item = pending.pop(); item; item = pending.pop()) {
    const [node, scope] = item;
    const declared = dialect.declare(node, scope);
    if (declared) {
      const secondary = declared.secondary ?? scope.local;
      for (const name of declared.names) entries.push({ ...declared, name, node, secondary });
    }
    if (node.children.length === 0) continue;
    const inner = { name: declared?.names[0] ?? scope.name, local: scope.local || dialect.hides(node) };
    for (const part of node.parts.reverse()) pending.push([part, inner]);
  }
  return entries;
}

/** Writes `Cart::total()`, `Cart#total`, `Cart.prototype.total` and Go's `(*Cart).total` all as `Cart.total`. */
function dotted(name: string): string {
  return name
    .replace(/\(\)$/, '')
    .replace(/^\(\*?(\w+)\)/, '$1')
    .replace(/^(module\.)?exports\.|^#/, '')
    .replace(/::|\.?#|\.prototype\./g, '.');
}

function select(entries: readonly Entry[], query: string): Entry[] {
  const wanted = dotted(query.trim());
  // The strictest test comes first. The last two let a private `#total` be written without its `#`.
  const tests: ((name: string) => boolean)[] = [
    (name) => name === query || (name === wanted && !query.includes('.#')),
    (name) => name.endsWith(`.${query}`),
    (name) => dotted(name) === wanted,
    (name) => dotted(name).endsWith(`.${wanted}`),
  ];
  for (const test of tests) {
    const matches = entries.filter(({ name }) => test(name));
    const primary = matches.filter(({ secondary }) => !secondary);
    if (matches.length > 0) return outermost(primary.length > 0 ? primary : matches);
  }
  return [];
}

/** Leaves out a declaration that lies inside another match, as a Java constructor lies inside its class. */
function outermost(entries: readonly Entry[]): Entry[] {
  let covered = -1;
  return entries.filter(({ node }) => {
    if (node.end <= covered) return false;
    covered = node.end;
    return true;
  });
}

/** Joins the canonical forms of several declarations. They are sorted, so that reordering overloads is no change. */
function jointText(entries: readonly Entry[], dialect: Dialect): string {
  return entries
    .map(({ name, pieces, ordered }) => {
      const text = canonicalText(pieces, dialect);
      return { name, text, rank: ordered ? '' : text };
    })
    .sort((a, b) => compareText(a.name, b.name) || compareText(a.rank, b.rank))
    .map(({ text }) => text)
    .join('\n');
}

function linesOf(entries: readonly Entry[], text: string): Omit<SymbolSpan, 'canonical'> {
  const nodes = entries.flatMap(({ pieces }) => pieces.filter((piece) => piece instanceof Syntax));
  return {
    startLine: lineAt(
      text,
      nodes.reduce((start, node) => Math.min(start, node.start), text.length),
    ),
    endLine: lineAt(
      text,
      nodes.reduce((end, node) => Math.max(end, endOf(node)), 0),
    ),
  };
}

/** A node's own end can lie past a comment, or at the `;` that opens the next statement's line. */
function endOf(node: Syntax): number {
  let last = node;
  for (let inner: Syntax | undefined = node; inner; inner = inner.without(';').at(-1)) last = inner;
  return last.end;
}
