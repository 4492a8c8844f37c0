import type { Syntax } from './syntax';

/** A piece of a canonical form is either a finished token, or a node that is still to be turned into tokens. */
export type Piece = string | Syntax;

export interface Scope {
  /** The qualified name of the enclosing symbol. It is empty at the top of a file. */
  readonly name: string;
  /** It is true inside a function, where a variable does not count as a symbol. */
  readonly local: boolean;
}

export interface Declaration {
  /** The qualified names that it declares. There can be several, as in `const { a, b } = c`. */
  readonly names: readonly string[];
  readonly pieces: readonly Piece[];
  /** It counts only when nothing else has the name. So `exports.a = a` is passed over beside `function a`. */
  readonly secondary?: boolean;
  /** Its place among declarations of the same name has a meaning. */
  readonly ordered?: boolean;
}

/** What is particular to one language. */
export interface Dialect {
  declare(node: Syntax, scope: Scope): Declaration | undefined;
  /** Whether what lies below the node is local. */
  hides(node: Syntax): boolean;
  /** Gives one spelling for a node that formatters spell in several ways, or undefined to spell it the usual way. */
  respell(node: Syntax): readonly Piece[] | undefined;
  /** The types of node that parentheses can regroup. Each gets brackets, so the code's own parentheses can be dropped. */
  readonly operations: ReadonlySet<string>;
}

export const qualify = (scope: string, name: string): string => (scope ? `${scope}.${name}` : name);

/** Declares each node that is the `name` of `node`, if there is one. */
export function declareNames(node: Syntax, scope: Scope, pieces: readonly Piece[]): Declaration | undefined {
  const names = node.parts.filter((part) => part.role === 'name');
  return names.length > 0 ? { names: names.map(({ text }) => qualify(scope.name, text)), pieces } : undefined;
}

/** The type around a method, given the method's qualified name. */
export const ownerOf = (scope: Scope): string => scope.name.replace(/\.?[^.]*$/, '');
