import { isSingleton, unwrapped } from '../canonical';
import { type Declaration, declareNames, type Dialect, type Piece, qualify, type Scope } from '../dialect';
import { type Syntax, types } from '../syntax';

const ITEMS = types(`function_item function_signature_item struct_item enum_item union_item trait_item
  type_item associated_type const_item static_item mod_item macro_definition field_declaration enum_variant`);
const JUMPS = types('return_expression break_expression continue_expression');

export const dialect: Dialect = {
  declare,
  hides: (node) => node.is('block'),
  respell,
  operations: types(`binary_expression unary_expression reference_expression type_cast_expression
    range_expression assignment_expression compound_assignment_expr closure_expression
    return_expression break_expression`),
};

function declare(node: Syntax, scope: Scope): Declaration | undefined {
  const withAttributes = (): Syntax[] => [...node.leading('attribute_item'), node];
  if (ITEMS.has(node.type)) return declareNames(node, scope, withAttributes());
  if (node.is('impl_item')) {
    return { names: [qualify(scope.name, implementedType(node))], pieces: withAttributes(), secondary: true };
  }
  const name =
    node.is('let_declaration') && node.child('value')?.is('closure_expression') && node.child('pattern');
  return name ? { names: [qualify(scope.name, name.text)], pieces: withAttributes() } : undefined;
}

/** The bare name of the type that an `impl` is for. It is `Cart` for `impl<T> Display for &shop::Cart<T>`. */
function implementedType(impl: Syntax): string {
  let type = impl;
  for (
    let inner = impl.child('type');
    inner;
    inner = inner.child('type') ?? inner.child('name') ?? inner.child('trait')
  ) {
    type = inner;
  }
  return type.text.replace(/\s/g, '');
}

function respell(node: Syntax): readonly Piece[] | undefined {
  switch (node.type) {
    case 'string_literal':
    case 'raw_string_literal':
      // A backslash at the end of a line skips the indentation of the next.
      return [node.is('string_literal') ? node.text.replace(/\\\n\s*|(\\.)/g, '$1') : node.text];
    case 'integer_literal':
      return [node.text.toLowerCase()];
    case ',':
      return makesTuple(node) ? [','] : undefined;
    case 'empty_statement':
      return [];
    case 'expression_statement':
      return node.next?.is('}') && JUMPS.has(node.parts[0]?.type ?? '') ? node.parts : undefined;
    case 'match_arm':
      return [...node.without(',').map(withoutBraces), ';'];
    case 'closure_expression':
      return node.children.map(withoutBraces);
    case 'or_pattern':
      return node.children[0]?.is('|') ? node.parts : undefined;
    case 'parenthesized_expression':
      // These parentheses count, because `(a.b)()` calls a field while `a.b()` calls a method.
      return node.role === 'function' && unwrapped(node).is('field_expression') ? node.children : undefined;
    default:
      return undefined;
  }
}

/** Whether this is the comma of the tuple `(1,)`. Inside a macro, parentheses after a name are taken for a call. */
function makesTuple(comma: Syntax): boolean {
  const list = comma.parent;
  if (!list || !comma.next?.is(')')) return false;
  const isTuple = list.is('token_tree')
    ? list.parent?.is('token_tree') && !list.previous?.is('identifier', '!', '>')
    : list.is('tuple_expression', 'tuple_type', 'tuple_pattern');
  return isTuple === true && isSingleton(list.without(')'));
}

/** rustfmt adds and removes the braces round a lone expression, by the length of the line. */
function withoutBraces(node: Syntax): Syntax {
  let body = node;
  while (body.is('block')) {
    const [only, ...others] = body.parts;
    if (!only || others.length > 0) break;
    const value = only.is('expression_statement') ? only.parts[0] : only;
    if (!value || (only.has(';') && !JUMPS.has(value.type))) break;
    body = value;
  }
  return body;
}
