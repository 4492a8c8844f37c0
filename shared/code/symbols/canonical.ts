// Users' pins hash this form, so it must not change. It is the source's tokens with a space between
// them, `;` after each statement and « » round each operation. No grammar's node names appear in it.
import type { Dialect, Piece } from './dialect';
import type { Syntax } from './syntax';

/** Formatters regroup `a && (b && c)`. */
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
  // After `[` or another comma it makes a hole in an array.
  return node.is(',') && !node.previous?.is(',', '[') && CLOSERS.has(node.next?.type ?? ')');
}

const operatorOf = (node: Syntax): string => (node.children.length === 3 && node.children[1]?.type) || '';

function continuesChain(node: Syntax): boolean {
  if (!ASSOCIATIVE.has(operatorOf(node))) return false;
  let outer = node.parent;
  while (outer?.is('parenthesized_expression', 'type')) outer = outer.parent;
  return outer !== undefined && operatorOf(outer) === operatorOf(node);
}

/** What stands inside any number of parentheses. */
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

/** `x => ...` as `(x) => ...`. */
export function withParameterList(node: Syntax, parameter: Syntax | undefined): Piece[] {
  return node.children.flatMap((child) =>
    child === parameter && child.is('identifier') ? ['(', child, ')'] : [child],
  );
}
