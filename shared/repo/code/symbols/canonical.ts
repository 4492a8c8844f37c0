// The canonical form of a symbol is its text with all that a formatter may change taken out. Users' pins hash it,
// so it must not change. It is the symbol's tokens with a space between them, a `;` after each statement, and « »
// around each operation: `return (a+b)` becomes `return « a + b » ;`. It holds no name of a grammar's nodes.
import type { Dialect, Piece } from './dialect';
import type { Syntax } from './syntax';

/** A formatter may write `a && (b && c)` as `a && b && c`, so a chain of one such operator gets one pair of brackets. */
const ASSOCIATIVE = new Set(['&&', '||', '??', 'and', 'or', '|']);
const CLOSERS = new Set([')', ']', '}', '>']);

export function canonicalText(pieces: readonly Piece[], dialect: Dialect): string {
  const tokens: string[] = [];
  const pending = [...pieces].reverse();
  for (let piece = pending.pop(); piece !== undefined; piece = pending.pop()) {
    if (typeof piece !== 'string')
      for (const part of [...spell(piece, dialect)].reverse()) pending.push(part);
    else if (piece) tokens.push(piece);
  }
  return tokens.join(' ');
}

function spell(node: Syntax, dialect: Dialect): readonly Piece[] {
  const pieces = dialect.respell(node) ?? usualSpelling(node);
  const bracketed = node.named && dialect.operations.has(node.type) && !continuesChain(node);
  return bracketed ? ['«', ...pieces, '»'] : pieces;
}

function usualSpelling(node: Syntax): readonly Piece[] {
  if (node.children.length === 0) return isTrailingComma(node) ? [] : [node.text.trim()];
  return node.is('parenthesized_expression') ? node.without('(', ')') : node.children;
}

function isTrailingComma(node: Syntax): boolean {
  // A comma after `[` or after another comma makes a hole in an array, so that one counts.
  return node.is(',') && !node.previous?.is(',', '[') && CLOSERS.has(node.next?.type ?? ')');
}

const operatorOf = (node: Syntax): string => (node.children.length === 3 && node.children[1]?.type) || '';

function continuesChain(node: Syntax): boolean {
  if (!ASSOCIATIVE.has(operatorOf(node))) return false;
  let outer = node.parent;
  while (outer?.is('parenthesized_expression', 'type')) outer = outer.parent;
  return outer !== undefined && operatorOf(outer) === operatorOf(node);
}

/** Gives the expression that stands inside any number of parentheses. */
export function unwrapped(node: Syntax): Syntax {
  let inner = node;
  while (inner.is('parenthesized_expression') && inner.children[1]) inner = inner.children[1];
  return inner;
}

/** The node's children with `;` after each part, whichever separators the source has or omits. */
export function terminated(node: Syntax): Piece[] {
  return node.without(';', ',', 'empty_statement').flatMap((child) => (child.named ? [child, ';'] : [child]));
}

/** Whether the node has one item and a comma, as the tuple `(1,)`. */
export function isSingleton(items: readonly Syntax[]): boolean {
  return items.at(-1)?.is(',') === true && items.filter((item) => item.is(',')).length === 1;
}

/** Spells a function's single bare parameter with parentheses around it. */
export function withParameterList(node: Syntax, parameter: Syntax | undefined): Piece[] {
  return node.children.flatMap((child) =>
    child === parameter && child.is('identifier') ? ['(', child, ')'] : [child],
  );
}
