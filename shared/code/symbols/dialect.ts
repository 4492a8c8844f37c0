import type { Syntax } from './syntax';

/** A finished token, or a node that is still to be spelled. */
export type Piece = string | Syntax;

export interface Scope {
  /** The qualified name of the enclosing symbol; empty at the top of a file. */
  readonly name: string;
  /** Inside a function, where a variable is no symbol. */
  readonly local: boolean;
}

export interface Declaration {
  /** Qualified. `const { a, b } = c` has several. */
  readonly names: readonly string[];
  readonly pieces: readonly Piece[];
  /** Counts only when nothing else has the name, as `exports.a = a` beside `function a`. */
  readonly secondary?: boolean;
  /** Its place among declarations of the same name has a meaning. */
  readonly ordered?: boolean;
}

/** What is particular to one language. */
export interface Dialect {
  declare(node: Syntax, scope: Scope): Declaration | undefined;
  /** Whether what lies below the node is local. */
  hides(node: Syntax): boolean;
  /** The one spelling of something that formatters spell in several ways; undefined for its children. */
  respell(node: Syntax): readonly Piece[] | undefined;
  /** Nodes that parentheses can regroup. Each is bracketed, so the source's own parentheses can go. */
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
